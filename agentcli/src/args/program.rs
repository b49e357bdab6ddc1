//! A program, as plain data: its command tree, and the options that apply to all of it.

use super::builtin::{self, Builtin};
use crate::command::{Cli, Describe, RouteFacts};
use clap::{ArgMatches, Command};
use std::env;
use std::panic::RefUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

type Parse = fn(&mut ArgMatches) -> Result<Box<dyn Cli>, clap::Error>;

#[derive(Clone)]
pub(crate) struct Program {
    command: Arc<dyn Fn() -> Command + Send + Sync + RefUnwindSafe>,
    describe: Describe,
    pub(super) parse: Parse,
    /// What a relative `--cwd` is taken from; `None` when the directory has been removed.
    pub(crate) launch: Option<PathBuf>,
    pub(crate) cwd_everywhere: bool,
    pub(crate) max_output: usize,
    pub(crate) builtins: Vec<&'static Builtin>,
}

impl Program {
    pub(crate) fn new(command: fn() -> Command, describe: Describe, parse: Parse) -> Self {
        Self {
            command: Arc::new(command),
            describe,
            parse,
            launch: env::current_dir().ok(),
            cwd_everywhere: false,
            max_output: 0,
            builtins: Vec::new(),
        }
    }

    /// The command tree as the author wrote it.
    pub(crate) fn own_command(&self) -> Command {
        (self.command)()
    }

    /// The same program, with its command lines read by `command`.
    #[cfg(feature = "mcp")]
    pub(crate) fn standing_in(&self, command: Command) -> Self {
        let command = std::panic::AssertUnwindSafe(command);
        let command = Arc::new(move || Command::clone(&command));
        Self { command, builtins: Vec::new(), ..self.clone() }
    }

    /// The author's tree, and the built-in commands.
    pub(crate) fn command(&self) -> Command {
        builtin::attach(self.own_command(), &self.builtins)
    }

    /// The program without its built-in commands, if they are its only subcommands.
    pub(crate) fn as_single_command(&self) -> Option<Self> {
        (!self.builtins.is_empty() && builtin::is_single_command(&self.own_command()))
            .then(|| Self { builtins: Vec::new(), ..self.clone() })
    }

    /// The built-in command that `route` names, unless the author has one of that name.
    pub(crate) fn builtin(&self, route: &[String]) -> Option<&'static Builtin> {
        let name = route.first()?;
        let builtin = self.builtins.iter().find(|builtin| builtin.name == name)?;
        self.own_command().find_subcommand(name).is_none().then_some(builtin)
    }

    pub(crate) fn facts(&self, route: &[String]) -> RouteFacts {
        match self.builtin(route) {
            Some(builtin) => RouteFacts::of_builtin(self.describe, builtin.danger, builtin.serves),
            None => RouteFacts::of(self.describe, route),
        }
    }

    pub(crate) fn takes_cwd(&self, facts: &RouteFacts) -> bool {
        self.cwd_everywhere || facts.touches_files() || facts.is_builtin
    }
}
