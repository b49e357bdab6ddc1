//! Small questions about a clap command tree.

use super::AgentFlag;
use crate::command::RouteFacts;
use clap::builder::{Resettable, StyledStr, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, Id};
use std::{iter, mem};

/// Applies one of clap's by-value builder methods in place.
pub(crate) fn edit(command: &mut Command, edit: impl FnOnce(Command) -> Command) {
    *command = edit(mem::take(command));
}

/// Finishes one level as parsing would: runs its `defer` and passes its global arguments down.
///
/// `Command::build` would also build every subcommand, which is what `defer` exists to avoid.
/// Rendering the usage builds this level alone, and an empty override leaves nothing to render.
pub(crate) fn build_level(command: &mut Command) {
    edit(command, |command| {
        let usage = command.get_overridden_usage().cloned();
        let mut command = command.override_usage("");
        let _ = command.render_usage();
        // A deferred definition may have set a usage of its own just now.
        if command.get_overridden_usage().is_some_and(|usage| *usage != StyledStr::new()) {
            return command;
        }
        command.override_usage(Resettable::from(usage))
    });
}

/// Builds each level on `route`, so that the arguments of a deferred one are there to edit.
pub(crate) fn build_route(root: &mut Command, route: &[String]) {
    build_level(root);
    if let [name, rest @ ..] = route
        && let Some(below) = root.find_subcommand_mut(name)
    {
        build_route(below, rest);
    }
}

/// A name of the framework's that the author's argument `id` has too.
pub(crate) struct TakenName {
    pub(super) name: &'static str,
    pub(super) id: Id,
}

/// The names that are the author's on any of the `levels` of a route. An `#[agent(cwd)]` flag takes
/// no name: it means what the framework's would.
pub(super) fn taken_names(levels: &[&Command], facts: &RouteFacts) -> Vec<TakenName> {
    let mut taken_names = Vec::new();
    for level in levels {
        for arg in level.get_arguments() {
            for (flag, name) in longs(arg).filter_map(AgentFlag::named) {
                if flag != AgentFlag::Cwd || !facts.is_base(arg) {
                    taken_names.push(TakenName { name, id: arg.get_id().clone() });
                }
            }
        }
    }
    taken_names
}

/// The argument with a long name that `matches`.
pub(super) fn long_arg<'a>(level: &'a Command, matches: &dyn Fn(&str) -> bool) -> Option<&'a Arg> {
    level.get_arguments().find(|arg| longs(arg).any(matches))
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

/// Whether `arg`, of the level that `matches` belongs to, was on the command line.
pub(crate) fn is_typed(matches: &ArgMatches, arg: &Arg) -> bool {
    matches.value_source(arg.get_id().as_str()) == Some(clap::parser::ValueSource::CommandLine)
}

pub(crate) fn arg<'a>(level: &'a Command, id: &str) -> Option<&'a Arg> {
    level.get_arguments().find(|arg| arg.get_id() == id)
}

/// Every name that `arg` answers to after `--`.
pub(crate) fn longs(arg: &Arg) -> impl Iterator<Item = &str> {
    arg.get_long().into_iter().chain(arg.get_all_aliases().into_iter().flatten())
}

/// Whether `arg` prints the help or the version, so that nothing runs.
pub(crate) fn only_prints(arg: &Arg) -> bool {
    use ArgAction::{Help, HelpLong, HelpShort, Version};
    matches!(arg.get_action(), Help | HelpLong | HelpShort | Version)
}

/// The flag that `arg` shows, if the framework added it.
pub(crate) fn framework_flag(arg: &Arg) -> Option<AgentFlag> {
    let long = arg.get_long().filter(|_| arg.get_id().as_str().starts_with("agentcli-"))?;
    Some(AgentFlag::named(long)?.0)
}

/// The most values that one use of a built `arg` takes.
pub(crate) fn most_values(arg: &Arg) -> usize {
    arg.get_num_args().map_or(0, |range| range.max_values())
}

/// Whether the positional `arg` takes an unknown flag as its value, with no `--` before it.
pub(crate) fn takes_hyphens(arg: &Arg) -> bool {
    arg.is_allow_hyphen_values_set() && !arg.is_last_set()
}

/// How a message refers to `arg`.
pub(crate) fn label(arg: &Arg) -> String {
    match (arg.get_long(), arg.get_short(), arg.get_value_names()) {
        (Some(long), ..) => format!("--{long}"),
        (_, Some(short), _) => format!("-{short}"),
        (.., Some([name, ..])) => format!("<{name}>"),
        _ => format!("<{}>", arg.get_id()),
    }
}

/// Whether `name` is the `help` subcommand that clap adds to `parent`.
pub(crate) fn is_automatic_help(parent: &Command, name: &str) -> bool {
    name == "help" && !parent.is_disable_help_subcommand_set()
}

/// The grammar alone: the whole tree, built, with parsers that take any value and run no code of
/// the author's.
pub(crate) fn without_parsers(mut root: Command) -> Command {
    fn strip(mut level: Command) -> Command {
        for below in level.get_subcommands_mut() {
            edit(below, strip);
        }
        if level.is_allow_external_subcommands_set() {
            level = level.external_subcommand_value_parser(ValueParser::os_string());
        }
        level.mut_args(|arg| match arg.get_action() {
            // clap reads the count back.
            ArgAction::Count => arg.value_parser(clap::value_parser!(u8)),
            _ => arg.value_parser(ValueParser::os_string()),
        })
    }
    root.build();
    strip(root)
}
