//! The command line that an adopted tool's own parser reads as exactly a call's arguments.
//!
//! No one spelling is right for every grammar. So a few are tried, plainest first, and each is read
//! back with the tool's grammar. If none gives the values that the call sent, it is refused.

use crate::args::{CommandLine, Program, tree};
use crate::error::Error;
use crate::mcp::tools::param::Use;
use crate::run::worker::Worker;
use clap::{Arg, ArgAction, ArgMatches, Command};
use std::ffi::OsString;
use std::{env, iter};

/// One command on the route, and what the call gives it.
pub(crate) struct Level<'a> {
    pub(crate) name: &'a str,
    pub(crate) given: Vec<Given<'a>>,
}

pub(crate) struct Given<'a> {
    pub(crate) arg: &'a Arg,
    /// As the client knows it.
    pub(crate) name: &'a str,
    pub(crate) used: Use,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    OptionsFirst,
    /// For an option whose list of values would swallow the positionals.
    PositionalsFirst,
    /// For positionals that look like flags or subcommands: after `--`.
    Escaped,
}

pub(crate) fn worker<'a>(
    program: &Program,
    grammar: &'a Command,
    mut levels: Vec<Level<'a>>,
) -> Result<Worker, Error> {
    let mut unset = Vec::new();
    let route: Vec<_> = levels[1..].iter().map(|level| level.name.to_owned()).collect();
    for (level, built) in levels.iter_mut().zip(tree::levels(grammar, &route)) {
        // What the call says stands, even `false` or an empty list.
        let absent = level.given.extract_if(.., |given| given.words().is_empty());
        unset.extend(absent.filter_map(|given| given.arg.get_env().map(OsString::from)));
        level.fill_gaps(built);
    }
    for layout in [Layout::OptionsFirst, Layout::PositionalsFirst, Layout::Escaped] {
        let argv = line(grammar, &levels, layout);
        if let Ok(matches) = grammar.clone().try_get_matches_from(&argv)
            && reads_back(grammar, &route, &levels, &matches)
            && let line = CommandLine::read(program, &argv)
            && !line.has_framework_flag()
        {
            let mut worker = Worker::for_envelope(&line, argv.clone());
            worker.variables.extend(unset.into_iter().map(|name| (name, None)));
            return Ok(worker);
        }
    }
    Err(refusal(&levels))
}

fn line(grammar: &Command, levels: &[Level<'_>], layout: Layout) -> Vec<OsString> {
    let mut argv = Vec::from_iter(env::args_os().next().filter(|_| !grammar.is_multicall_set()));
    for (depth, level) in levels.iter().enumerate() {
        let words = |wanted: fn(&Arg) -> bool| {
            let mut given: Vec<_> = level.given.iter().filter(|given| wanted(given.arg)).collect();
            // A later option closes the open list of an earlier one.
            given.sort_by_key(|given| (given.arg.get_index(), !given.is_open_ended()));
            given.into_iter().flat_map(Given::words).collect::<Vec<_>>()
        };
        let options = words(|arg| !arg.is_positional());
        let positionals = words(|arg| arg.is_positional() && !arg.is_last_set());
        let last = words(Arg::is_last_set);
        let escape = |is_needed: bool| Vec::from_iter(is_needed.then(|| "--".to_owned()));
        let parts = match layout {
            Layout::PositionalsFirst => [positionals, options, escape(!last.is_empty()), last],
            Layout::Escaped if depth + 1 == levels.len() => {
                [options, escape(true), positionals, last]
            }
            _ => [options, positionals, escape(!last.is_empty()), last],
        };
        argv.extend((depth > 0).then(|| level.name.into()));
        argv.extend(parts.into_iter().flatten().map(OsString::from));
    }
    argv
}

/// Whether `matches` has the route, and on it just what was given.
fn reads_back(
    grammar: &Command,
    route: &[String],
    levels: &[Level<'_>],
    matches: &ArgMatches,
) -> bool {
    let agrees = |depth: usize, built: &Command, matched: &ArgMatches| {
        // A global argument is given on the innermost command, and shows on all.
        let mut args =
            built.get_arguments().filter(|arg| !arg.is_global_set() || depth == route.len());
        args.all(|arg| {
            let given = levels[depth].given.iter().find(|given| given.arg.get_id() == arg.get_id());
            let read = || matched.get_raw(arg.get_id().as_str()).into_iter().flatten();
            tree::is_typed(matched, arg) == given.is_some()
                && given.is_none_or(|given| match given.values() {
                    [] => true,
                    values => read().eq(values.iter().map(String::as_str)),
                })
        })
    };
    let mut pairs = tree::levels(grammar, route).zip(tree::matched_levels(matches)).enumerate();
    tree::matched_levels(matches).filter_map(ArgMatches::subcommand_name).eq(route)
        && pairs.all(|(depth, (built, matched))| agrees(depth, built, matched))
}

fn refusal(levels: &[Level<'_>]) -> Error {
    let all = || levels.iter().flat_map(|level| &level.given);
    let awkward = all().find_map(|given| {
        let is_special = |value: &&String| {
            value.starts_with('-')
                || given.arg.get_value_delimiter().is_some_and(|mark| value.contains(mark))
                || given.arg.get_value_terminator().is_some_and(|end| end == value.as_str())
        };
        let is_attached = !given.arg.is_positional()
            && given.words().len() == given.values().len()
            && given.arg.get_value_delimiter().is_none();
        given
            .values()
            .iter()
            .find(is_special)
            .filter(|_| !is_attached)
            .map(|value| (given.name, value))
    });
    if let Some((name, value)) = awkward {
        return Error::argument(
            format!(
                "`{name}` cannot be {value:?}: this tool's command line would not read it as that one value"
            ),
            "Write the value another way, such as `./-name` for a file",
        );
    }
    let names: Vec<_> = all().map(|given| format!("`{}`", given.name)).collect();
    Error::argument(
        format!("this tool's command line cannot say {} as they were given", names.join(", ")),
        "Give every positional argument before the last one that you need, and none that overrides another",
    )
}

impl<'a> Level<'a> {
    /// A positional can only be given after those before it, so they get their defaults.
    fn fill_gaps(&mut self, built: &'a Command) {
        let plain = self.given.iter().filter(|given| !given.arg.is_last_set());
        let furthest = plain.filter_map(|given| given.arg.get_index()).max();
        for arg in built.get_positionals().filter(|arg| arg.get_index() < furthest) {
            let defaults =
                arg.get_default_values().iter().map(|value| value.to_string_lossy().into_owned());
            let filler =
                Given { arg, name: arg.get_id().as_str(), used: Use::Values(defaults.collect()) };
            if !filler.values().is_empty()
                && !self.given.iter().any(|given| given.arg.get_id() == arg.get_id())
            {
                self.given.push(filler);
            }
        }
    }
}

impl Given<'_> {
    fn values(&self) -> &[String] {
        if let Use::Values(values) = &self.used { values } else { &[] }
    }

    fn is_open_ended(&self) -> bool {
        self.values().len() != 1 && tree::most_values(self.arg) > self.values().len()
    }

    fn words(&self) -> Vec<String> {
        let (arg, values, most) = (self.arg, self.values(), tree::most_values(self.arg));
        let fewest = arg.get_num_args().map_or(0, |count| count.min_values());
        let terminator = |given: usize| {
            arg.get_value_terminator().filter(|_| given < most).map(ToString::to_string)
        };
        let joined =
            arg.get_value_delimiter().map(|mark| values.join(mark.encode_utf8(&mut [0; 4])));
        if arg.is_positional() {
            let one_word = joined.filter(|_| most == 1 && !values.is_empty());
            let end = terminator(values.len()).filter(|_| !values.is_empty());
            return one_word
                .map_or_else(|| values.iter().cloned().chain(end).collect(), |word| vec![word]);
        }
        let flag = tree::label(arg);
        let is_repeatable = matches!(arg.get_action(), ArgAction::Append);
        let one_use = |values: &[String]| match values {
            // Joined to its flag, a value can be anything.
            [value] if fewest <= 1 => vec![format!("{flag}={value}")],
            values => {
                iter::once(&flag).chain(values).cloned().chain(terminator(values.len())).collect()
            }
        };
        match (&self.used, joined) {
            (Use::Times(times), _) => vec![flag; (*times).into()],
            _ if values.is_empty() => Vec::from_iter((fewest == 0).then_some(flag)),
            (_, Some(joined)) if fewest <= 1 => one_use(&[joined]),
            _ if is_repeatable => values.chunks(most.max(1)).flat_map(one_use).collect(),
            _ => one_use(values),
        }
    }
}
