//! Small questions about a clap command tree, and small edits to it.
//!
//! A *level* is one command on a route, and its *depth* is the number of subcommands that lead to
//! it. A level is *built* once clap has finished its definition. Until then it lacks its deferred
//! arguments, the global arguments of its parents, and the indexes of its positionals.

use super::flags::{AgentFlag, ID_PREFIX};
use clap::builder::{Resettable, StyledStr, ValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command};
use clap_lex::OsStrExt as _;
use std::ffi::OsString;
use std::{iter, mem};

/// Applies one of clap's by-value builder methods in place.
pub(super) fn edit(command: &mut Command, edit: impl FnOnce(Command) -> Command) {
    *command = edit(mem::take(command));
}

/// Builds one level as parsing would: runs its `defer` and passes its global arguments down.
///
/// `Command::build` would also build every subcommand, which is what `defer` exists to avoid.
/// Rendering the usage builds this level alone, and an empty override leaves nothing to render.
pub(super) fn build_level(command: &mut Command) {
    edit(command, |command| {
        let usage = command.get_overridden_usage().cloned();
        let mut command = command.override_usage("");
        let _ = command.render_usage();
        // A deferred definition may have set a usage just now, which must stay.
        if command.get_overridden_usage().is_some_and(|usage| *usage != StyledStr::new()) {
            return command;
        }
        command.override_usage(Resettable::from(usage))
    });
}

/// Builds each level on `route`, so that the arguments of a deferred level are there to edit.
pub(crate) fn build_route(root: &mut Command, route: &[String]) {
    build_level(root);
    if let [name, route_below @ ..] = route
        && let Some(subcommand) = root.find_subcommand_mut(name)
    {
        build_route(subcommand, route_below);
    }
}

/// The whole tree, built, with value parsers that accept anything. Parsing with the result checks
/// the grammar alone, and runs no code of the author's.
pub(crate) fn without_parsers(mut root: Command) -> Command {
    root.build();
    replace_parsers(root)
}

fn replace_parsers(mut level: Command) -> Command {
    for subcommand in level.get_subcommands_mut() {
        edit(subcommand, replace_parsers);
    }
    if level.is_allow_external_subcommands_set() {
        level = level.external_subcommand_value_parser(ValueParser::os_string());
    }
    level.mut_args(|arg| match arg.get_action() {
        // clap reads the count back as a `u8`, to add to it.
        ArgAction::Count => arg.value_parser(clap::value_parser!(u8)),
        _ => arg.value_parser(ValueParser::os_string()),
    })
}

/// `root`, then each subcommand on `route` that clap knows.
pub(crate) fn levels<'a>(root: &'a Command, route: &[String]) -> impl Iterator<Item = &'a Command> {
    let mut names = route.iter();
    iter::successors(Some(root), move |level| level.find_subcommand(names.next()?))
}

/// `root`, then the matches of each subcommand in turn.
pub(crate) fn matched_levels(root: &ArgMatches) -> impl Iterator<Item = &ArgMatches> {
    iter::successors(Some(root), |level| Some(level.subcommand()?.1))
}

/// The subcommands of a built `level`, without the `help` that clap adds.
pub(crate) fn declared_subcommands(level: &Command) -> impl Iterator<Item = &Command> {
    level.get_subcommands().filter(|subcommand| !is_automatic_help(level, subcommand.get_name()))
}

/// Whether `name` is the `help` subcommand that clap adds to `parent`.
pub(crate) fn is_automatic_help(parent: &Command, name: &str) -> bool {
    name == "help" && !parent.is_disable_help_subcommand_set()
}

/// The argument of `level` that has this `id`.
pub(crate) fn arg<'a>(level: &'a Command, id: &str) -> Option<&'a Arg> {
    level.get_arguments().find(|arg| arg.get_id() == id)
}

/// The argument of `level` that answers to `--name`.
pub(super) fn find_long<'a>(level: &'a Command, name: &str) -> Option<&'a Arg> {
    level.get_arguments().find(|arg| has_long(arg, name))
}

/// Whether `arg` answers to `--name`.
pub(crate) fn has_long(arg: &Arg, name: &str) -> bool {
    longs(arg).any(|long| long == name)
}

/// Every name that `arg` answers to after `--`.
pub(crate) fn longs(arg: &Arg) -> impl Iterator<Item = &str> {
    arg.get_long().into_iter().chain(arg.get_all_aliases().into_iter().flatten())
}

/// Whether `arg` was on the command line. `matches` are those of the argument's level.
pub(crate) fn is_typed(matches: &ArgMatches, arg: &Arg) -> bool {
    matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
}

/// Whether `arg` prints the help or the version, so that nothing runs.
pub(crate) fn only_prints(arg: &Arg) -> bool {
    use ArgAction::{Help, HelpLong, HelpShort, Version};
    matches!(arg.get_action(), Help | HelpLong | HelpShort | Version)
}

/// The flag that `arg` shows, if the framework added `arg` to the tree.
pub(crate) fn framework_flag(arg: &Arg) -> Option<AgentFlag> {
    if !arg.get_id().as_str().starts_with(ID_PREFIX) {
        return None;
    }
    let (flag, _) = AgentFlag::from_name(arg.get_long()?)?;
    Some(flag)
}

/// The most values that one use of a built `arg` takes.
pub(crate) fn most_values(arg: &Arg) -> usize {
    arg.get_num_args().map_or(0, |range| range.max_values())
}

/// Whether a built `arg` takes a value, and so is no switch.
pub(super) fn takes_value(arg: &Arg) -> bool {
    most_values(arg) > 0
}

/// Whether the positional `arg` takes an unknown flag as its value, with no `--` before it.
pub(crate) fn takes_hyphens(arg: &Arg) -> bool {
    arg.is_allow_hyphen_values_set() && !arg.is_last_set()
}

/// How a message refers to `arg`: `--long`, `-s` or `<NAME>`.
pub(crate) fn label(arg: &Arg) -> String {
    match (arg.get_long(), arg.get_short(), arg.get_value_names()) {
        (Some(long), ..) => format!("--{long}"),
        (_, Some(short), _) => format!("-{short}"),
        (.., Some([name, ..])) => format!("<{name}>"),
        _ => format!("<{}>", arg.get_id()),
    }
}

/// The fewest values that one occurrence of a built `arg` takes.
pub(crate) fn fewest_values(arg: &Arg) -> usize {
    arg.get_num_args().map_or(0, |range| range.min_values())
}

/// Every letter that `arg` answers to after `-`.
pub(crate) fn shorts(arg: &Arg) -> impl Iterator<Item = char> {
    arg.get_short().into_iter().chain(arg.get_all_short_aliases().into_iter().flatten())
}

/// What the parser of `arg` gets: the `given` values or else its defaults, split at any delimiter.
pub(crate) fn values_for_parser(arg: &Arg, mut given: Vec<OsString>) -> Vec<OsString> {
    if given.is_empty() {
        given.extend(arg.get_default_values().iter().map(OsString::from));
    }
    let Some(delimiter) = arg.get_value_delimiter().map(String::from) else { return given };
    given.iter().flat_map(|value| value.split(&delimiter)).map(OsString::from).collect()
}

/// The subcommand of `level` that `--name` enters.
pub(super) fn long_flag_subcommand<'a>(level: &'a Command, name: &str) -> Option<&'a Command> {
    level.get_subcommands().find(|subcommand| {
        subcommand.get_long_flag() == Some(name)
            || subcommand.get_all_long_flag_aliases().any(|alias| alias == name)
    })
}

/// Whether `--name` is an argument of the built `level`, or enters one of its subcommands.
pub(super) fn uses_long_name(level: &Command, name: &str) -> bool {
    find_long(level, name).is_some() || long_flag_subcommand(level, name).is_some()
}
