//! The program: a command tree, and the options that apply to all of it.

use crate::args::builtin::{self, Builtin};
use crate::command::dispatch::Cli;
use crate::command::route::{Describe, Shape};
use crate::{AgentCommand, Response, args, manifest, pipeline, process};
use clap::{ArgMatches, Parser};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fmt};
#[cfg(feature = "mcp")]
use std::{panic::AssertUnwindSafe, sync::Arc};

/// A program built from a clap [`Parser`].
///
/// ```
/// # use agentcli::{AgentCommand, App, Context, Result};
/// #[derive(clap::Parser, AgentCommand)]
/// struct Here;
///
/// #[agentcli::command]
/// impl Here {
///     fn run(&self, cx: &Context) -> Result<Vec<std::path::PathBuf>> {
///         Ok(vec![cx.resolve("notes.txt")])
///     }
/// }
///
/// let mut app = App::new::<Here>();
/// app.enable_cwd_flag().max_output(1 << 20);
/// // `main` would end in `app.run()`.
/// # #[cfg(unix)]
/// assert_eq!(app.call(["--cwd", "/"]).json()["data"][0], "/notes.txt");
/// ```
#[derive(Clone)]
pub struct App {
    command: fn() -> clap::Command,
    describe: Describe,
    pub(crate) parse: fn(&mut ArgMatches) -> Result<Box<dyn Cli>, clap::Error>,
    /// `None` when the directory has been removed.
    pub(crate) launch: Option<PathBuf>,
    cwd_everywhere: bool,
    pub(crate) max_output: usize,
    builtins: Vec<&'static Builtin>,
    /// Replaces the author's tree for one MCP call. The wrapper keeps the feature from taking an
    /// auto trait away from `App`.
    #[cfg(feature = "mcp")]
    stand_in: Option<Arc<AssertUnwindSafe<clap::Command>>>,
}

impl App {
    /// Creates the program, and notes the directory that it was launched from.
    pub fn new<T: Parser + AgentCommand>() -> Self {
        Self {
            command: T::command,
            describe: T::__describe,
            parse: |matches| Ok(Box::new(T::from_arg_matches_mut(matches)?)),
            launch: env::current_dir().ok(),
            cwd_everywhere: false,
            max_output: 0,
            builtins: Vec::new(),
            #[cfg(feature = "mcp")]
            stand_in: None,
        }
    }

    /// Gives `--cwd` to every command. Without this, only those that have a rooted field or a
    /// project root take it.
    pub fn enable_cwd_flag(&mut self) -> &mut Self {
        self.cwd_everywhere = true;
        self
    }

    /// Adds the command `manifest`, which describes every command in one answer: its arguments, its
    /// danger and its exit codes. A command of your own with that name wins.
    #[inline]
    pub fn enable_manifest(&mut self) -> &mut Self {
        self.builtins.push(&manifest::BUILTIN);
        self
    }

    /// Adds the command `mcp`, a server on stdio that offers each command that is not `raw` as a
    /// tool. A command of your own with that name wins.
    ///
    /// Calls run at the same time, each in the directory that its `cwd` argument names, so a
    /// command must not end the process or rely on being the only one in it.
    #[cfg(feature = "mcp")]
    #[cfg_attr(docsrs, doc(cfg(feature = "mcp")))]
    pub fn enable_mcp(&mut self) -> &mut Self {
        self.builtins.push(&crate::mcp::BUILTIN);
        self
    }

    /// Caps every answer at `bytes`, unless the caller passes `--max-output`; 0 lifts the cap.
    ///
    /// A longer answer has its lists cut between items, and is saved whole in a private temporary
    /// file that `meta.full_output` names.
    pub fn max_output(&mut self, bytes: usize) -> &mut Self {
        self.max_output = bytes;
        self
    }

    /// The clap command with the framework's flags added, for completions and man pages.
    pub fn clap_command(&self) -> clap::Command {
        args::with_framework_flags(self, &[])
    }

    /// Runs the process's command line, and answers on stdout. Return the result from `main`.
    ///
    /// This takes over the process: stdout, the stop signals and the panic hook. On a signal or a
    /// timeout it answers and ends the process without returning.
    #[must_use = "return the exit code from `main`"]
    pub fn run(&self) -> ExitCode {
        process::run(self)
    }

    /// Runs one command in this process. `args` lacks the program's name.
    ///
    /// It is safe from many threads, and changes no process state. So stdout is not redirected, a
    /// timeout only sets [`cancelled`](crate::Context::cancelled) and stops children, and a `raw`
    /// command is refused with exit 2.
    pub fn call(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Response {
        pipeline::call(self, args.into_iter().map(Into::into).collect())
    }

    /// The command tree as the author wrote it.
    pub(crate) fn own_command(&self) -> clap::Command {
        #[cfg(feature = "mcp")]
        if let Some(stand_in) = &self.stand_in {
            return stand_in.0.clone();
        }
        (self.command)()
    }

    /// The same program, with its command lines read by `command`.
    #[cfg(feature = "mcp")]
    pub(crate) fn standing_in(&self, command: clap::Command) -> Self {
        let stand_in = Some(Arc::new(AssertUnwindSafe(command)));
        Self { stand_in, builtins: Vec::new(), ..self.clone() }
    }

    /// The author's tree, and the built-in commands.
    pub(crate) fn command(&self) -> clap::Command {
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

    pub(crate) fn shape(&self, route: &[String]) -> Shape {
        match self.builtin(route) {
            Some(builtin) => Shape::of_builtin(self.describe, builtin),
            None => Shape::of(self.describe, route),
        }
    }

    pub(crate) fn takes_cwd(&self, shape: &Shape) -> bool {
        self.cwd_everywhere || shape.touches_files() || shape.builtin.is_some()
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").field("launch", &self.launch).finish_non_exhaustive()
    }
}
