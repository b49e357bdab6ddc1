//! Commands that the framework supplies, such as `manifest`.
//!
//! One is reached only through the function pointers that its `enable_` method stores, so a program
//! that does not call that method links none of it.

use crate::args::{CommandLine, tree};
use crate::call::{Danger, Mode};
use crate::command::Cli;
use clap::{Arg, ArgMatches, Command};
use std::ffi::OsString;

type Parse = fn(&CommandLine<'_>, &ArgMatches) -> Result<Box<dyn Cli>, clap::Error>;

#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) danger: Danger,
    /// It prints for itself. Unless it is a server, it still has an envelope if JSON is asked for.
    pub(crate) is_raw: bool,
    pub(crate) mode: Mode,
    pub(crate) options: &'static [fn() -> Arg],
    pub(crate) subcommands: &'static [Builtin],
    pub(crate) parse: Parse,
}

/// `root` with those of `builtins` whose names the author has left free.
pub(crate) fn attach(mut root: Command, builtins: &[&Builtin]) -> Command {
    if builtins.is_empty() {
        return root;
    }
    if is_single_command(&root) {
        // `help`, and every word after the first, stay values of the author's arguments.
        root = root.disable_help_subcommand(true).args_conflicts_with_subcommands(true);
    }
    for builtin in builtins {
        if root.find_subcommand(builtin.name).is_none() {
            let command = builtin.command_under(&root);
            root = root.subcommand(command);
        }
    }
    root
}

/// Whether the author's `root` has no subcommands.
pub(crate) fn is_single_command(root: &Command) -> bool {
    !root.has_subcommands() && !root.is_subcommand_required_set()
}

impl Builtin {
    /// The command that `route` leads to from this one.
    pub(crate) fn below(&'static self, route: &[String]) -> Option<&'static Self> {
        route.iter().try_fold(self, |parent, name| {
            parent.subcommands.iter().find(|builtin| builtin.name == name)
        })
    }

    fn command_under(&self, root: &Command) -> Command {
        let mut command = Command::new(self.name).about(self.about);
        for option in self.options {
            command = command.arg(option_under(root, option()));
        }
        for builtin in self.subcommands {
            command = command.subcommand(builtin.command_under(root));
        }
        command
    }
}

/// With the id of a global argument of the same name, clap keeps that one out instead of letting
/// the two clash.
fn option_under(root: &Command, option: Arg) -> Arg {
    let clashes = |arg: &&Arg| {
        arg.is_global_set() && tree::longs(arg).any(|long| Some(long) == option.get_long())
    };
    match root.get_arguments().find(clashes) {
        Some(global) => option.id(global.get_id().clone()),
        None => option,
    }
}

/// The values typed for an `option` of the built-in command that `line` names. A switch has one.
pub(crate) fn values(line: &CommandLine<'_>, matches: &ArgMatches, option: Arg) -> Vec<OsString> {
    let option = option_under(&line.command, option);
    let own = tree::matched_levels(matches).last().filter(|own| tree::is_typed(own, &option));
    let values = own.and_then(|own| own.get_raw(option.get_id().as_str()));
    values.into_iter().flatten().map(Into::into).collect()
}

/// Refuses the program's own options before `server`, since they would not reach its calls.
pub(crate) fn check_no_stray_option(
    line: &CommandLine<'_>,
    matches: &ArgMatches,
    server: &Builtin,
) -> Result<(), clap::Error> {
    let root = &line.command;
    let own: Vec<_> = server.options.iter().map(|option| option_under(root, option())).collect();
    let is_stray = |arg: &&Arg| {
        own.iter().all(|option| option.get_id() != arg.get_id())
            && !line.facts.is_base(arg)
            && tree::is_typed(matches, arg)
    };
    let Some(stray) = root.get_arguments().find(is_stray) else { return Ok(()) };
    let (label, name) = (tree::label(stray), server.name);
    let message = format!("`{name}` does not take {label}: give it in each call instead\n");
    Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message))
}
