//! Commands that the framework supplies, such as `manifest`.
//!
//! One is reached only through the function pointers that its `enable_` method stores, so a program
//! that does not call that method links none of it.

use crate::args::{CommandLine, tree};
use crate::call::Danger;
use crate::command::Cli;

use clap::{Arg, ArgMatches, Command};
use std::ffi::OsString;

type Parse = fn(&CommandLine<'_>, &ArgMatches) -> Result<Box<dyn Cli>, clap::Error>;

#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) danger: Danger,
    /// It is a server. So it is raw, `--timeout` is meant for its calls, and it refuses the
    /// program's own options, which would not reach them.
    pub(crate) serves: bool,
    pub(crate) option: fn() -> Arg,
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
            let option = builtin.option_under(&root);
            root = root.subcommand(Command::new(builtin.name).about(builtin.about).arg(option));
        }
    }
    root
}

/// Whether the author's `root` has no subcommands.
pub(crate) fn is_single_command(root: &Command) -> bool {
    !root.has_subcommands() && !root.is_subcommand_required_set()
}

impl Builtin {
    /// With the id of a global argument of the same name, clap keeps that one out instead of
    /// letting the two clash.
    fn option_under(&self, root: &Command) -> Arg {
        let option = (self.option)();
        let clashes = |arg: &&Arg| {
            arg.is_global_set() && tree::longs(arg).any(|long| Some(long) == option.get_long())
        };
        match root.get_arguments().find(clashes) {
            Some(global) => option.id(global.get_id().clone()),
            None => option,
        }
    }

    /// The values given for `option`.
    pub(crate) fn values(
        &self,
        line: &CommandLine<'_>,
        matches: &ArgMatches,
    ) -> Result<Vec<OsString>, clap::Error> {
        let root = &line.command;

        let option = self.option_under(root);
        let id = option.get_id().as_str();
        let is_stray = |arg: &&Arg| {
            arg.get_id() != id && !line.facts.is_base(arg) && tree::is_typed(matches, arg)
        };
        if let Some(stray) = root.get_arguments().find(is_stray).filter(|_| self.serves) {
            let (label, name) = (tree::label(stray), self.name);
            let message = format!("`{name}` does not take {label}: give it in each call instead\n");
            return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message));
        }
        let own =
            matches.subcommand().map(|(_, own)| own).filter(|own| tree::is_typed(own, &option));
        Ok(own.and_then(|own| own.get_raw(id)).into_iter().flatten().map(Into::into).collect())
    }
}
