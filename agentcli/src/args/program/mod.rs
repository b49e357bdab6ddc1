//! The author's program, as plain data: its command tree, and the choices that apply to all of it.

mod adopted;
mod builtin;
mod declarations;
mod declare;
mod flag_scope;

pub(crate) use adopted::{Adopted, CargoWord, cargo_subcommand};
pub(crate) use builtin::{Builtin, BuiltinLine};
pub(crate) use declarations::{CommandDeclarations, DeclaredOption};
pub(crate) use declare::Declaration;
pub(super) use flag_scope::{TakenName, taken_names};

use crate::call::Settings;
use crate::command::{DescribeRoute, ParsedCommand, Reply, RouteFacts, RunFacts};
use crate::error::{Error, Failure};
use clap::{ArgMatches, Command};
use std::env;
use std::panic::{AssertUnwindSafe, RefUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Makes the author's command type from clap's matches.
type ParseCommand = fn(&mut ArgMatches) -> Result<Box<dyn ParsedCommand>, clap::Error>;
/// Answers `--schema` for a route.
type Describer = fn(&Program, &[String]) -> Result<Reply, Error>;
/// A function that was given to `App::setup`.
type SetupFn = Arc<dyn Fn(&Path) -> Result<SetupGuard, Failure> + Send + Sync + RefUnwindSafe>;
/// What a setup function returned. It is kept until the answer has been written, and then dropped.
pub(crate) type SetupGuard = Box<dyn Send>;

#[derive(Clone)]
pub(crate) struct Program {
    /// Makes a fresh copy of the author's command tree.
    make_command: Arc<dyn Fn() -> Command + Send + Sync + RefUnwindSafe>,
    pub(crate) kind: ProgramKind,
    /// The launch directory, where a relative `--cwd` starts. `None` if it has been removed.
    pub(crate) launch_dir: Option<PathBuf>,
    /// Every command takes `--cwd`, even one that declares no paths.
    pub(crate) cwd_everywhere: bool,
    /// The default for `--max-output`; 0 for no cap.
    pub(crate) max_output: usize,
    pub(crate) text_by_default: bool,
    /// A person is asked y/N about a destructive call that is not confirmed.
    pub(crate) prompts: bool,
    pub(crate) builtins: Vec<&'static Builtin>,
    /// A pointer, so that a program without `--schema` does not link the manifest.
    pub(crate) describer: Option<Describer>,
    /// The author's part of the skill.
    pub(crate) skill_notes: String,
    pub(crate) workers: Workers,
    pub(crate) setups: Vec<SetupFn>,
    pub(crate) protection: WriteProtection,
}

#[derive(Clone)]
pub(crate) enum ProgramKind {
    /// The commands derive `AgentCommand`, and the framework parses and runs them.
    Derived { describe: DescribeRoute, parse: ParseCommand },
    /// A plain clap tool, which parses its line and runs by itself.
    Adopted(Adopted),
    /// A program with only built-in commands, which are about this other program. It answers an
    /// adopted tool's `--mcp` and `--skill`.
    BuiltinsFor(Arc<Program>),
}

/// Which calls on the command line run in a worker.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Workers {
    WhenNeeded,
    Always,
    Never,
}

/// Whether the system stops writes by calls that should change nothing, and the exceptions.
#[derive(Clone, Default)]
pub(crate) struct WriteProtection {
    pub(crate) is_enabled: bool,
    /// Files or directories that stay writable, as the author wrote them.
    pub(crate) writable: Vec<PathBuf>,
    /// Further writable paths, which are known to be files.
    pub(crate) writable_files: Vec<PathBuf>,
    /// A `--read-only` server makes no exception for a file that a call names for its output.
    pub(crate) denies_outputs: bool,
}

impl Program {
    pub(crate) fn new(
        make_command: impl Fn() -> Command + Send + Sync + RefUnwindSafe + 'static,
        kind: ProgramKind,
    ) -> Self {
        let is_adopted = matches!(kind, ProgramKind::Adopted(_));
        Self {
            make_command: Arc::new(make_command),
            kind,
            launch_dir: env::current_dir().ok(),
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

    /// A program whose command tree has been made already.
    pub(crate) fn from_tree(tree: Command, kind: ProgramKind) -> Self {
        let tree = AssertUnwindSafe(tree);
        Self::new(move || Command::clone(&tree), kind)
    }

    /// The same program, as if it had been launched in `dir`.
    pub(crate) fn launched_in(&self, dir: Option<PathBuf>) -> Self {
        Self { launch_dir: dir, ..self.clone() }
    }

    /// The same program with another command tree, and without built-in commands or `--schema`.
    /// An MCP call is read with such a tree.
    pub(crate) fn with_command_tree(
        &self,
        make_command: impl Fn() -> Command + Send + Sync + 'static,
    ) -> Self {
        let make_command = AssertUnwindSafe(make_command);
        Self {
            make_command: Arc::new(move || (*make_command)()),
            builtins: Vec::new(),
            describer: None,
            ..self.clone()
        }
    }

    /// The same program without its built-in commands, if they are its only subcommands.
    pub(super) fn as_single_command(&self) -> Option<Self> {
        if self.builtins.is_empty() || !builtin::is_single_command(&self.authors_command()) {
            return None;
        }
        Some(Self { builtins: Vec::new(), ..self.clone() })
    }

    pub(crate) fn adopted(&self) -> Option<&Adopted> {
        match &self.kind {
            ProgramKind::Adopted(tool) => Some(tool),
            _ => None,
        }
    }

    pub(super) fn is_adopted(&self) -> bool {
        self.adopted().is_some()
    }

    /// The program that this program's built-in commands are about.
    pub(crate) fn subject(&self) -> &Self {
        match &self.kind {
            ProgramKind::BuiltinsFor(subject) => subject,
            _ => self,
        }
    }

    /// A fresh copy of the command tree as the author wrote it.
    pub(crate) fn authors_command(&self) -> Command {
        (self.make_command)()
    }

    /// A fresh copy of the author's tree, with the built-in commands added.
    pub(crate) fn command(&self) -> Command {
        builtin::attach(self.authors_command(), &self.builtins)
    }

    /// The index of the first word that the caller chose. The program's name comes before it, and
    /// so does the `x` of `cargo-x x` if clap reads that word.
    pub(super) fn first_caller_word(&self) -> usize {
        match self.adopted() {
            Some(tool) if tool.cargo_word == CargoWord::InGrammar => 2,
            _ => 1,
        }
    }

    /// The built-in command that `route` names, unless the author has a command of that name.
    pub(super) fn builtin(&self, route: &[String]) -> Option<&'static Builtin> {
        let (name, route_below) = route.split_first()?;
        let top = self.builtins.iter().find(|builtin| builtin.name == name)?;
        let builtin = top.descendant(route_below)?;
        // This check comes last, since it makes a command tree.
        if self.authors_command().find_subcommand(name).is_some() {
            return None;
        }
        Some(builtin)
    }

    /// What is declared about the command at `route`.
    pub(crate) fn facts(&self, route: &[String]) -> RouteFacts {
        let describe = match &self.kind {
            ProgramKind::Adopted(tool) => return tool.facts(route),
            ProgramKind::Derived { describe, .. } => *describe,
            ProgramKind::BuiltinsFor(_) => |_: &mut RouteFacts, _: &[String]| false,
        };
        match self.builtin(route) {
            Some(builtin) => {
                let runner = RunFacts::plain(builtin.is_raw);
                RouteFacts::for_route(describe, &[]).into_builtin(
                    builtin.danger,
                    runner,
                    builtin.mode,
                )
            }
            None => RouteFacts::for_route(describe, route),
        }
    }

    /// What an adopted tool's author declared about the command at `route`, if anything.
    pub(crate) fn declarations(&self, route: &[String]) -> Option<&CommandDeclarations> {
        self.adopted()?.command_declarations(route)
    }

    /// Fails if an adopted tool's declarations name something that the tool does not have.
    pub(crate) fn check_declarations(&self) -> Result<(), Error> {
        if let Some(tool) = self.adopted()
            && let Some(error) = &tool.declaration_error
        {
            return Err(error.clone());
        }
        Ok(())
    }

    /// Whether the command that `facts` describe takes `--cwd`.
    pub(crate) fn takes_cwd(&self, facts: &RouteFacts) -> bool {
        self.cwd_everywhere || facts.touches_files() || facts.is_builtin()
    }

    /// Whether the raw command that `facts` describe gives an envelope when JSON is asked for.
    pub(crate) fn has_envelope_for_raw(&self, facts: &RouteFacts) -> bool {
        if facts.is_builtin() {
            return !facts.is_server();
        }
        // Only a worker's output can be captured.
        self.workers != Workers::Never
    }

    /// Whether write protection applies to a call with these `settings`.
    pub(crate) fn is_write_protected(&self, settings: &Settings) -> bool {
        self.protection.is_enabled && !settings.may_change_things()
    }
}
