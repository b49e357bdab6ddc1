//! The program: a command tree, and the options that apply to all of it.

use crate::args::{self, Program};
use crate::command::AgentCommand;
use crate::output::Response;
use crate::{manifest, pipeline, process};
use clap::Parser;
use std::ffi::OsString;
use std::fmt;
use std::process::ExitCode;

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
pub struct App(Program);

impl App {
    /// Creates the program, and notes the directory that it was launched from.
    pub fn new<T: Parser + AgentCommand>() -> Self {
        Self(Program::new(T::command, T::__describe, |matches| {
            Ok(Box::new(T::from_arg_matches_mut(matches)?))
        }))
    }

    /// Gives `--cwd` to every command. Without this, only those that have a rooted field or a
    /// project root take it.
    pub fn enable_cwd_flag(&mut self) -> &mut Self {
        self.0.cwd_everywhere = true;
        self
    }

    /// Adds the command `manifest`, which describes every command in one answer: its arguments, its
    /// danger and its exit codes. A command of your own with that name wins.
    pub fn enable_manifest(&mut self) -> &mut Self {
        self.0.builtins.push(&manifest::BUILTIN);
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
        self.0.builtins.push(&crate::mcp::BUILTIN);
        self
    }

    /// Caps every answer at `bytes`, unless the caller passes `--max-output`; 0 lifts the cap.
    ///
    /// A longer answer has its lists cut between items, and is saved whole in a private temporary
    /// file that `meta.full_output` names.
    pub fn max_output(&mut self, bytes: usize) -> &mut Self {
        self.0.max_output = bytes;
        self
    }

    /// The clap command with the framework's flags added, for completions and man pages.
    pub fn clap_command(&self) -> clap::Command {
        args::with_framework_flags(&self.0, &[])
    }

    /// Runs the process's command line, and answers on stdout. Return the result from `main`.
    ///
    /// This takes over the process: stdout, the stop signals and the panic hook. On a signal or a
    /// timeout it answers and ends the process without returning.
    #[must_use = "return the exit code from `main`"]
    pub fn run(&self) -> ExitCode {
        process::run(&self.0)
    }

    /// Runs one command in this process. `args` lacks the program's name.
    ///
    /// It is safe from many threads, and changes no process state. So stdout is not redirected, a
    /// timeout only sets [`cancelled`](crate::Context::cancelled) and stops children, and a `raw`
    /// command is refused with exit 2.
    pub fn call(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Response {
        pipeline::call(&self.0, args.into_iter().map(Into::into).collect())
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").field("launch", &self.0.launch).finish_non_exhaustive()
    }
}
