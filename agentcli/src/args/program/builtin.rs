//! Commands that the framework supplies, such as `manifest`.
//!
//! A built-in command's code is reached only through the function pointers that its `enable_`
//! method stores. So a program that does not call that method links none of the code.

use super::Program;
use crate::args::flags::Options;
use crate::args::tree;
use crate::call::{Danger, Mode};
use crate::command::{ParsedCommand, RouteFacts};
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command};
use std::ffi::OsString;

type ParseBuiltin = fn(&BuiltinLine<'_>) -> Result<Box<dyn ParsedCommand>, clap::Error>;

#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) danger: Danger,
    /// The command prints for itself. Unless it is a server, it still gives an envelope when JSON
    /// is asked for.
    pub(crate) is_raw: bool,
    pub(crate) mode: Mode,
    pub(crate) options: &'static [fn() -> Arg],
    pub(crate) subcommands: &'static [Builtin],
    pub(crate) parse: ParseBuiltin,
}

/// A parsed line that names a built-in command.
pub(crate) struct BuiltinLine<'a> {
    pub(crate) program: &'a Program,
    pub(crate) argv: &'a [OsString],
    /// The root of clap's tree.
    pub(crate) root: &'a Command,
    pub(crate) facts: &'a RouteFacts,
    /// The values of the framework's flags.
    pub(crate) options: &'a Options,
    /// The caller has chosen the base.
    pub(crate) names_base: bool,
    pub(crate) matches: &'a ArgMatches,
}

impl Builtin {
    /// The command that `route` leads to from this command.
    pub(super) fn descendant(&'static self, route: &[String]) -> Option<&'static Self> {
        let mut command = self;
        for name in route {
            command = command.subcommands.iter().find(|subcommand| subcommand.name == name)?;
        }
        Some(command)
    }

    /// The clap command, fit to be added beneath the author's `root`.
    fn clap_command(&self, root: &Command) -> Command {
        let mut command = Command::new(self.name).about(self.about);
        for option in self.options {
            command = command.arg(avoid_clash(root, option()));
        }
        for builtin in self.subcommands {
            command = command.subcommand(builtin.clap_command(root));
        }
        command
    }
}

/// `root` with those of `builtins` whose names the author has left free.
pub(super) fn attach(mut root: Command, builtins: &[&Builtin]) -> Command {
    if builtins.is_empty() {
        return root;
    }
    if is_single_command(&root) {
        // `help`, and every word after the first, stay values of the author's arguments.
        root = root.disable_help_subcommand(true).args_conflicts_with_subcommands(true);
    }
    for builtin in builtins {
        if root.find_subcommand(builtin.name).is_none() {
            let command = builtin.clap_command(&root);
            root = root.subcommand(command);
        }
    }
    root
}

/// Whether the author's `root` has no subcommands.
pub(super) fn is_single_command(root: &Command) -> bool {
    !root.has_subcommands() && !root.is_subcommand_required_set()
}

/// Gives a built-in command's `option` the id of any global argument of the same name. clap does
/// not pass a global argument down to a command that has its id, so the two names never meet.
fn avoid_clash(root: &Command, option: Arg) -> Arg {
    let Some(name) = option.get_long() else { return option };
    match root.get_arguments().find(|arg| arg.is_global_set() && tree::has_long(arg, name)) {
        Some(global) => option.id(global.get_id().clone()),
        None => option,
    }
}

impl BuiltinLine<'_> {
    /// The values typed for an `option` of the built-in command. A switch that was
    /// typed has one value.
    pub(crate) fn values(&self, option: Arg) -> Vec<OsString> {
        let option = avoid_clash(self.root, option);
        let innermost = tree::matched_levels(self.matches).last().unwrap_or(self.matches);
        if !tree::is_typed(innermost, &option) {
            return Vec::new();
        }
        innermost.get_raw(option.get_id().as_str()).into_iter().flatten().map(Into::into).collect()
    }

    /// Refuses an option of the author's before `server`, since it would not reach the server's calls.
    pub(crate) fn check_no_stray_option(&self, server: &Builtin) -> Result<(), clap::Error> {
        let root = self.root;
        let server_options: Vec<_> =
            server.options.iter().map(|option| avoid_clash(root, option())).collect();

        for arg in root.get_arguments() {
            let is_server_option =
                server_options.iter().any(|option| option.get_id() == arg.get_id());
            if is_server_option || self.facts.is_base_argument(arg) {
                continue;
            }
            if tree::is_typed(self.matches, arg) {
                let message = format!(
                    "`{}` does not take {}: give it in each call instead\n",
                    server.name,
                    tree::label(arg)
                );
                return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
            }
        }
        Ok(())
    }
}
