//! Writing a command line that an adopted program's parser reads as exactly a call's arguments.
//!
//! No one order of words is right for every grammar. So a few are tried, the plainest first, and
//! each is parsed with the program's grammar. If none gives back the values that the call sent, the
//! call is refused.

use crate::args::{CommandLine, Program, tree};
use crate::error::Error;
use crate::mcp::tools::ArgInput;
use crate::run::worker::Worker;
use clap::{Arg, ArgAction, ArgMatches, Command};
use std::env;
use std::ffi::OsString;

/// One command on the route, and the args that the call gives it.
pub(super) struct GivenCommand<'a> {
    pub(super) name: &'a str,
    pub(super) args: Vec<GivenArg<'a>>,
}

pub(super) struct GivenArg<'a> {
    pub(super) definition: &'a Arg,
    /// The name by which a message refers to the arg.
    pub(super) name: &'a str,
    pub(super) input: ArgInput,
}

#[derive(Clone, Copy)]
enum WordOrder {
    OptionsFirst,
    /// For an option whose list of values would swallow the positionals.
    PositionalsFirst,
    /// For positionals that look like flags or subcommands: they follow a `--`.
    PositionalsEscaped,
}

const WORD_ORDERS: [WordOrder; 3] =
    [WordOrder::OptionsFirst, WordOrder::PositionalsFirst, WordOrder::PositionalsEscaped];

/// A worker whose line says exactly what `commands` hold. `commands` begins with the root, and
/// `grammar` is the program's tree without its value parsers.
pub(super) fn worker<'a>(
    program: &Program,
    grammar: &'a Command,
    mut commands: Vec<GivenCommand<'a>>,
) -> Result<Worker, Error> {
    let route: Vec<_> = commands[1..].iter().map(|command| command.name.to_owned()).collect();

    let mut unset_variables = Vec::new();
    for (command, definition) in commands.iter_mut().zip(tree::levels(grammar, &route)) {
        // `false` and an empty list have no words, but must still override the arg's variable.
        for wordless in command.args.extract_if(.., |arg| arg.words().is_empty()) {
            unset_variables.extend(wordless.definition.get_env().map(OsString::from));
        }
        command.fill_skipped_positionals(definition);
    }

    for order in WORD_ORDERS {
        let argv = write_line(grammar, &commands, order);
        if !parses_as_given(grammar, &argv, &route, &commands) {
            continue;
        }
        let line = CommandLine::read(program, &argv);
        if line.has_framework_flag() {
            continue;
        }
        let mut worker = Worker::adopted_for_capture(&line, argv.clone());
        worker.variables.extend(unset_variables.into_iter().map(|name| (name, None)));
        return Ok(worker);
    }
    Err(no_line_fits(&commands))
}

fn write_line(grammar: &Command, commands: &[GivenCommand<'_>], order: WordOrder) -> Vec<OsString> {
    let mut argv = Vec::new();
    // A multicall program takes its first word for the name of a subcommand.
    if !grammar.is_multicall_set() {
        argv.extend(env::args_os().next());
    }

    for (depth, command) in commands.iter().enumerate() {
        if depth > 0 {
            argv.push(command.name.into());
        }
        let is_innermost = depth + 1 == commands.len();
        let order = match order {
            // A `--` would turn the subcommand that follows into a value.
            WordOrder::PositionalsEscaped if !is_innermost => WordOrder::OptionsFirst,
            order => order,
        };
        argv.extend(command.words(order).into_iter().map(OsString::from));
    }
    argv
}

/// Whether clap finds `route` in `argv`, and on it just the args and values of `commands`.
fn parses_as_given(
    grammar: &Command,
    argv: &[OsString],
    route: &[String],
    commands: &[GivenCommand<'_>],
) -> bool {
    let Ok(matches) = grammar.clone().try_get_matches_from(argv) else { return false };
    if !tree::matched_levels(&matches).filter_map(ArgMatches::subcommand_name).eq(route) {
        return false;
    }

    let levels = tree::levels(grammar, route).zip(tree::matched_levels(&matches));
    for (depth, (definition, matches)) in levels.enumerate() {
        for arg in definition.get_arguments() {
            // A global arg is given on the innermost command, but shows in the matches of all.
            if arg.is_global_set() && depth < route.len() {
                continue;
            }
            if !commands[depth].agrees_with(matches, arg) {
                return false;
            }
        }
    }
    true
}

fn no_line_fits(commands: &[GivenCommand<'_>]) -> Error {
    let args: Vec<_> = commands.iter().flat_map(|command| &command.args).collect();
    for arg in &args {
        if let Some(value) = arg.misreadable_value() {
            let name = arg.name;
            return Error::argument(
                format!(
                    "`{name}` cannot be {value:?}: this tool's command line would not read it as that one value"
                ),
                "Write the value another way, such as `./-name` for a file",
            );
        }
    }

    let names: Vec<_> = args.iter().map(|arg| format!("`{}`", arg.name)).collect();
    Error::argument(
        format!("this tool's command line cannot say {} as they were given", names.join(", ")),
        "Give every positional argument before the last one that you need, and none that overrides another",
    )
}

impl<'a> GivenCommand<'a> {
    fn find(&self, arg: &Arg) -> Option<&GivenArg<'a>> {
        self.args.iter().find(|given| given.definition.get_id() == arg.get_id())
    }

    /// A positional can only be given after the earlier ones, so those are given their defaults.
    fn fill_skipped_positionals(&mut self, definition: &'a Command) {
        let before_escape = self.args.iter().filter(|arg| !arg.definition.is_last_set());
        let highest_index = before_escape.filter_map(|arg| arg.definition.get_index()).max();

        for positional in definition.get_positionals() {
            let is_skipped =
                positional.get_index() < highest_index && self.find(positional).is_none();
            let defaults = positional.get_default_values();
            if is_skipped && !defaults.is_empty() {
                let values = defaults.iter().map(|value| value.to_string_lossy().into_owned());
                self.args.push(GivenArg {
                    definition: positional,
                    name: positional.get_id().as_str(),
                    input: ArgInput::Values(values.collect()),
                });
            }
        }
    }

    /// The words for the command's args, without its name.
    fn words(&self, order: WordOrder) -> Vec<String> {
        let options = self.words_of_args(|arg| !arg.is_positional());
        let positionals = self.words_of_args(|arg| arg.is_positional() && !arg.is_last_set());
        // A positional that is declared `last` can only follow a `--`.
        let last = self.words_of_args(Arg::is_last_set);

        let escape = vec!["--".to_owned()];
        let escape_for_last = if last.is_empty() { Vec::new() } else { escape.clone() };
        let parts = match order {
            WordOrder::OptionsFirst => [options, positionals, escape_for_last, last],
            WordOrder::PositionalsFirst => [positionals, options, escape_for_last, last],
            WordOrder::PositionalsEscaped => [options, escape, positionals, last],
        };
        parts.into_iter().flatten().collect()
    }

    fn words_of_args(&self, is_wanted: fn(&Arg) -> bool) -> Vec<String> {
        let mut args: Vec<_> = self.args.iter().filter(|arg| is_wanted(arg.definition)).collect();
        // An option that could take more values goes first, so that a later option ends its list.
        args.sort_by_key(|arg| (arg.definition.get_index(), !arg.could_take_next_word()));
        args.into_iter().flat_map(GivenArg::words).collect()
    }

    /// Whether `matches` has for `arg` what the call has given it, and nothing otherwise.
    fn agrees_with(&self, matches: &ArgMatches, arg: &Arg) -> bool {
        let is_on_line = tree::is_typed(matches, arg);
        let Some(given) = self.find(arg) else { return !is_on_line };
        if !is_on_line {
            return false;
        }
        let values = given.input.values();
        if values.is_empty() {
            return true;
        }
        let parsed = matches.get_raw(arg.get_id().as_str()).into_iter().flatten();
        parsed.eq(values.iter().map(String::as_str))
    }
}

impl GivenArg<'_> {
    /// A single value does not count, since it is joined to its flag.
    fn could_take_next_word(&self) -> bool {
        let given = self.input.values().len();
        given != 1 && given < tree::most_values(self.definition)
    }

    fn words(&self) -> Vec<String> {
        if self.definition.is_positional() { self.positional_words() } else { self.option_words() }
    }

    fn positional_words(&self) -> Vec<String> {
        let values = self.input.values();
        if values.is_empty() {
            return Vec::new();
        }
        if tree::most_values(self.definition) == 1
            && let Some(word) = self.values_joined_by_delimiter()
        {
            return vec![word];
        }
        self.terminated(values)
    }

    fn option_words(&self) -> Vec<String> {
        let flag = tree::label(self.definition);
        let fewest = tree::fewest_values(self.definition);
        let values = match &self.input {
            ArgInput::Occurrences(times) => return vec![flag; usize::from(*times)],
            ArgInput::Values(values) => values,
        };

        if values.is_empty() {
            return if fewest == 0 { vec![flag] } else { Vec::new() };
        }
        if fewest <= 1
            && let Some(word) = self.values_joined_by_delimiter()
        {
            return self.occurrence(&flag, &[word]);
        }
        if matches!(self.definition.get_action(), ArgAction::Append) {
            let chunks = values.chunks(tree::most_values(self.definition).max(1));
            return chunks.flat_map(|chunk| self.occurrence(&flag, chunk)).collect();
        }
        self.occurrence(&flag, values)
    }

    /// The words for one occurrence of an option.
    fn occurrence(&self, flag: &str, values: &[String]) -> Vec<String> {
        // A value that is joined to its flag can be anything.
        if let [value] = values
            && tree::fewest_values(self.definition) <= 1
        {
            return vec![format!("{flag}={value}")];
        }
        let mut words = vec![flag.to_owned()];
        words.extend(self.terminated(values));
        words
    }

    /// `values`, and then the arg's terminator if it has one and could take more values.
    fn terminated(&self, values: &[String]) -> Vec<String> {
        let mut words = values.to_vec();
        if values.len() < tree::most_values(self.definition)
            && let Some(terminator) = self.definition.get_value_terminator()
        {
            words.push(terminator.to_string());
        }
        words
    }

    /// `None` if the arg has no delimiter.
    fn values_joined_by_delimiter(&self) -> Option<String> {
        let delimiter = self.definition.get_value_delimiter()?;
        Some(self.input.values().join(&delimiter.to_string()))
    }

    /// A value that clap may take for a flag or a terminator, or may split.
    fn misreadable_value(&self) -> Option<&String> {
        let values = self.input.values();
        let delimiter = self.definition.get_value_delimiter();
        let terminator = self.definition.get_value_terminator();

        let each_is_joined_to_flag =
            !self.definition.is_positional() && self.words().len() == values.len();
        if each_is_joined_to_flag && delimiter.is_none() {
            return None;
        }
        values.iter().find(|value| {
            let looks_like_flag = value.starts_with('-');
            let has_delimiter = delimiter.is_some_and(|delimiter| value.contains(delimiter));
            let is_terminator = terminator.is_some_and(|terminator| terminator == value.as_str());
            looks_like_flag || has_delimiter || is_terminator
        })
    }
}
