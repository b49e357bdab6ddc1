//! [`App`]: a program that is built with the derive, and the ways to run it.

use super::launch;
use crate::args::{self, Program, ProgramKind, Workers};
use crate::command::AgentCommand;
use crate::error::{Error, Result};
use crate::output::Response;
use crate::run;
use clap::Parser;
use std::ffi::OsString;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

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
    pub(super) program: Program,
    /// The name of a method that was called and needs workers, which `in_process` would deny.
    pub(super) needs_workers: Option<&'static str>,
}

impl App {
    /// Creates the program, and notes the directory that it was launched from.
    pub fn new<T: Parser + AgentCommand>() -> Self {
        let kind = ProgramKind::Derived {
            describe: T::__describe,
            parse: |matches| Ok(Box::new(T::from_arg_matches_mut(matches)?)),
        };
        Self { program: Program::new(T::command, kind), needs_workers: None }
    }

    /// Gives `--cwd` to every command. Without this, only those that have a rooted field or a
    /// project root take it.
    pub fn enable_cwd_flag(&mut self) -> &mut Self {
        self.program.cwd_everywhere = true;
        self
    }

    /// Runs `setup` once for each call, in the process that runs the command.
    ///
    /// A call for another directory runs in a worker: a second process of this program, which is
    /// born in the base. So all that `main` does around [`run`](Self::run) can happen twice. Put here
    /// whatever should happen once, such as starting to log, taking a lock or reading stdin.
    ///
    /// ```no_run
    /// # use agentcli::{AgentCommand, App, Context, Result};
    /// # #[derive(clap::Parser, AgentCommand)]
    /// # struct Tool;
    /// # #[agentcli::command]
    /// # impl Tool { fn run(&self, _: &Context) -> Result<()> { Ok(()) } }
    /// # fn start_logging(_: &std::path::Path) -> std::io::Result<std::fs::File> { todo!() }
    /// fn main() -> std::process::ExitCode {
    ///     App::new::<Tool>()
    ///         .enable_cwd_flag()
    ///         .setup(|base| Ok(start_logging(&base.join("tool.log"))?))
    ///         .run()
    /// }
    /// ```
    ///
    /// It is given the base. It runs before clap parses, so a variable that it sets reaches
    /// `#[arg(env)]`, and before agentcli starts a thread. What it returns is dropped once the answer
    /// is written, after a signal or a timeout too. Its error is an ordinary failure of the call.
    ///
    /// `--help`, the built-in commands, the MCP server itself and [`call`](Self::call) do not run it. If you
    /// give several, they run in order.
    pub fn setup<G: Send + 'static>(
        &mut self,
        setup: impl Fn(&Path) -> Result<G> + Send + Sync + 'static,
    ) -> &mut Self {
        let setup = AssertUnwindSafe(setup);
        self.program.setups.push(Arc::new(move |base| Ok(Box::new((*setup)(base)?))));
        self
    }

    /// Runs every call in a worker, even one for the directory that the program was launched in.
    /// Then a crash always gets an answer, for the price of a second process.
    ///
    /// [`call`](Self::call) stays in this process.
    pub fn enable_isolation(&mut self) -> &mut Self {
        self.needs_workers = Some("enable_isolation");
        if self.program.workers == Workers::WhenNeeded {
            self.program.workers = Workers::Always;
        }
        self
    }

    /// Runs every call on the command line in this process, for a program that cannot start itself
    /// again. MCP calls still have workers.
    ///
    /// `--cwd` then holds only for `#[rooted]` fields and what goes through the
    /// [`Context`](crate::Context). Any other relative path starts at the launch directory. A `raw`
    /// command refuses to answer in JSON.
    ///
    /// With [isolation](Self::enable_isolation) or write protection, every call fails.
    pub fn in_process(&mut self) -> &mut Self {
        self.program.workers = Workers::Never;
        self
    }

    /// Answers in text unless a flag asks for JSON, even into a pipe. This suits a tool that people
    /// use as `tool list | grep ..`. Agents then have to pass `--json`.
    pub fn text_by_default(&mut self) -> &mut Self {
        self.program.text_by_default = true;
        self
    }

    /// Shows a person the preview of a destructive command, and asks whether to go ahead. No is
    /// exit 4, `DECLINED`. If the preview has changed by the time of a yes, they are asked again.
    /// Any other caller still needs `--confirm-destructive`.
    pub fn enable_prompts(&mut self) -> &mut Self {
        self.program.prompts = true;
        self
    }

    /// Caps every answer at `bytes`, unless the caller passes `--max-output`; 0 lifts the cap.
    ///
    /// A longer answer has its lists cut between items, and is saved whole in a private temporary
    /// file that `meta.full_output` names.
    pub fn max_output(&mut self, bytes: usize) -> &mut Self {
        self.program.max_output = bytes;
        self
    }

    /// The clap command with the framework's flags added, for completions and man pages.
    pub fn clap_command(&self) -> clap::Command {
        args::with_framework_flags(&self.program)
    }

    /// Runs the process's command line, and answers on stdout. Return the result from `main`.
    ///
    /// If `--cwd` names another directory, the command runs in a worker: this program, started again
    /// there. Put what must happen only once in [`setup`](Self::setup).
    ///
    /// This takes over the process: stdout, the stop signals and the panic hook. On a signal or a
    /// timeout, the process that runs the command answers and ends without returning.
    #[must_use = "return the exit code from `main`"]
    pub fn run(&self) -> ExitCode {
        launch::run(&self.program, self.contradiction())
    }

    fn contradiction(&self) -> Option<Error> {
        if self.program.workers != Workers::Never {
            return None;
        }
        let method = self.needs_workers?;
        let message = format!("this program calls `in_process`, but `{method}` needs a worker");
        let advice = "This is for the program's author: remove one of the two";
        Some(Error::general(message).with_suggestion(advice))
    }

    /// Runs one command in this process. `args` lacks the program's name.
    ///
    /// It is safe from many threads, and changes no process state. So stdout is not redirected, a
    /// timeout only sets [`cancelled`](crate::Context::cancelled) and stops children, and a `raw`
    /// command is refused with exit 2. There is no worker and no [`setup`](Self::setup), so `--cwd`
    /// holds only as it does [`in_process`](Self::in_process). To test the whole program, use
    /// [`Binary`](crate::Binary).
    pub fn call(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Response {
        run::call(&self.program, args.into_iter().map(Into::into).collect())
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").field("launch", &self.program.launch_dir).finish_non_exhaustive()
    }
}
