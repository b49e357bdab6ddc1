//! A program, as plain data: its command tree, and the options that apply to all of it.

pub(super) mod declarations;

use super::builtin::{self, Builtin};
use super::{Adopted, CargoWord};
use crate::call::Settings;
use crate::command::{Cli, Describe, Reply, RouteFacts, Runner};
use crate::error::{Error, Failure};
use clap::{ArgMatches, Command};
use std::env;
use std::panic::{AssertUnwindSafe, RefUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

type Parse = fn(&mut ArgMatches) -> Result<Box<dyn Cli>, clap::Error>;
type Describer = fn(&Program, &[String]) -> Result<Reply, Error>;
/// What `App::setup` was given.
type Setup = Arc<dyn Fn(&Path) -> Result<Kept, Failure> + Send + Sync + RefUnwindSafe>;
/// What it returned. All that is done with it is to drop it.
pub(crate) type Kept = Box<dyn Send>;

#[derive(Clone)]
pub(crate) struct Program {
    command: Arc<dyn Fn() -> Command + Send + Sync + RefUnwindSafe>,
    pub(crate) kind: ProgramKind,
    /// What a relative `--cwd` is taken from; `None` when the directory has been removed.
    pub(crate) launch: Option<PathBuf>,
    pub(crate) cwd_everywhere: bool,
    pub(crate) max_output: usize,
    pub(crate) text_by_default: bool,
    /// A person is asked y/N about a destructive call that is not confirmed.
    pub(crate) prompts: bool,
    pub(crate) builtins: Vec<&'static Builtin>,
    /// Answers `--schema` for a route. A pointer, as for the built-in commands.
    pub(crate) describer: Option<Describer>,
    /// The author's own part of the skill.
    pub(crate) skill_notes: String,
    pub(crate) workers: Workers,
    pub(crate) setups: Vec<Setup>,
    pub(crate) protection: WriteProtection,
}

/// Which calls on the command line have a worker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Workers {
    WhenNeeded,
    Always,
    Never,
}

#[derive(Clone, Default)]
pub(crate) struct WriteProtection {
    pub(crate) is_enabled: bool,
    /// The exceptions, as the author wrote them: files or directories, and those that are files.
    pub(crate) writable: Vec<PathBuf>,
    pub(crate) writable_files: Vec<PathBuf>,
    /// A `--read-only` server makes no exception for a file that a call names for its output.
    pub(crate) denies_outputs: bool,
}

#[derive(Clone)]
pub(crate) enum ProgramKind {
    Derived {
        describe: Describe,
        parse: Parse,
    },
    Adopted(Adopted),
    /// It has only built-in commands, which are about this other program.
    BuiltinsFor(Arc<Program>),
}

impl Program {
    pub(crate) fn new(
        command: impl Fn() -> Command + Send + Sync + RefUnwindSafe + 'static,
        origin: ProgramKind,
    ) -> Self {
        let is_adopted = matches!(origin, ProgramKind::Adopted(_));
        Self {
            command: Arc::new(command),
            kind: origin,
            launch: env::current_dir().ok(),
            cwd_everywhere: is_adopted,
            max_output: 0,
            text_by_default: false,
            prompts: false,
            builtins: Vec::new(),
            describer: None,
            skill_notes: String::new(),
            workers: if is_adopted { Workers::Always } else { Workers::WhenNeeded },
            setups: Vec::new(),
            protection: WriteProtection::default(),
        }
    }

    pub(crate) fn of_tree(tree: Command, origin: ProgramKind) -> Self {
        let tree = AssertUnwindSafe(tree);
        Self::new(move || Command::clone(&tree), origin)
    }

    pub(crate) fn adopted(&self) -> Option<&Adopted> {
        if let ProgramKind::Adopted(adopted) = &self.kind { Some(adopted) } else { None }
    }

    /// The program that a built-in command is about.
    pub(crate) fn subject(&self) -> &Self {
        if let ProgramKind::BuiltinsFor(subject) = &self.kind { subject } else { self }
    }

    /// Where the caller's own words begin: after the program's name, and any word of cargo's.
    pub(crate) fn first_word(&self) -> usize {
        1 + usize::from(self.adopted().is_some_and(|tool| tool.cargo_word == CargoWord::InGrammar))
    }

    /// Whether the raw command that `facts` describe gives an envelope when JSON is asked for.
    pub(crate) fn has_envelope_for_raw(&self, facts: &RouteFacts) -> bool {
        if facts.is_builtin() { !facts.is_server() } else { self.workers != Workers::Never }
    }

    /// Whether write protection keeps a call with these `settings` from all changes.
    pub(crate) fn holds_read_only(&self, settings: &Settings) -> bool {
        self.protection.is_enabled && !settings.may_change_things()
    }

    /// Fails if the author's declarations name something that the program does not have.
    pub(crate) fn check_marks(&self) -> Result<(), Error> {
        self.adopted().and_then(|tool| tool.fault.clone()).map_or(Ok(()), Err)
    }

    /// The command tree as the author wrote it.
    pub(crate) fn own_command(&self) -> Command {
        (self.command)()
    }

    /// The same program, as if it had been launched in `dir`.
    pub(crate) fn launched_in(&self, dir: Option<PathBuf>) -> Self {
        Self { launch: dir, ..self.clone() }
    }

    /// The same program, with its command lines read by what `command` builds.
    pub(crate) fn standing_in(
        &self,
        command: impl Fn() -> Command + Send + Sync + 'static,
    ) -> Self {
        let command = AssertUnwindSafe(command);
        let command = Arc::new(move || (*command)());
        Self { command, builtins: Vec::new(), describer: None, ..self.clone() }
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
        let (name, rest) = route.split_first()?;
        let builtin = self.builtins.iter().find(|builtin| builtin.name == name)?;
        builtin.below(rest).filter(|_| self.own_command().find_subcommand(name).is_none())
    }

    pub(crate) fn facts(&self, route: &[String]) -> RouteFacts {
        let describe = match &self.kind {
            ProgramKind::Adopted(tool) => return tool.facts(route),
            ProgramKind::Derived { describe, .. } => *describe,
            ProgramKind::BuiltinsFor(_) => |_: &mut RouteFacts, _: &[String]| false,
        };
        match self.builtin(route) {
            Some(builtin) => {
                let runner = Runner::plain(builtin.is_raw);
                RouteFacts::of(describe, &[]).into_builtin(builtin.danger, runner, builtin.mode)
            }
            None => RouteFacts::of(describe, route),
        }
    }

    pub(crate) fn takes_cwd(&self, facts: &RouteFacts) -> bool {
        self.cwd_everywhere || facts.touches_files() || facts.is_builtin()
    }
}
