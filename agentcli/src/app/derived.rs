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
    ///
    /// The directory that a call works in is its **base**: `--cwd DIR`, or else the launch directory.
    /// `--root` is another name for the flag.
    ///
    /// - The flag may stand before, between or after subcommands. After `--` it is an ordinary value.
    /// - A relative `DIR` starts at the launch directory. An absolute one works even if the launch
    ///   directory has been removed.
    /// - Symlinks in `DIR` are followed, as with `git -C`, and `$PWD` is ignored. If that gives a
    ///   different path, `meta.cwd_arg` shows what was passed.
    /// - It is exit 2 if `DIR` is empty, is missing, is not a directory or cannot be entered. So is
    ///   naming two different directories.
    /// - A base in `.claude/worktrees/NAME` or `.worktrees/NAME` of a checkout is `STALE_WORKTREE`,
    ///   unless it lies in a checkout of its own there, or holds one.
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
    /// - It is given the base. If you give several, they run in order.
    /// - It runs before clap parses, so a variable that it sets reaches `#[arg(env)]`. It cannot
    ///   change the base, or a `default_value_t`, since those are settled earlier.
    /// - agentcli has started no thread yet, so it may change the environment.
    /// - What it returns is dropped once the answer is written, after a signal or a timeout too.
    ///   After `process::exit` it is dropped on Unix only.
    /// - To hand the command what it has read, put that in a `static` `OnceLock`.
    /// - Its error is an ordinary failure of the call.
    /// - A signal that comes while it runs ends that process at once, and no guard is dropped.
    /// - `--help`, `--version`, the built-in commands, the MCP server itself and
    ///   [`call`](Self::call) do not run it.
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
    /// again. That is one without `/proc`, one that is started through `ld.so`, or a library that
    /// another program has loaded. MCP calls still have workers.
    ///
    /// `--cwd` then holds only for `#[rooted]` fields and what goes through the
    /// [`Context`](crate::Context). Any other relative path starts at the launch directory, so rewrite
    /// these:
    ///
    /// | Before | After |
    /// |---|---|
    /// | `Path::new(".")`, `env::current_dir()` | `cx.cwd()` |
    /// | `Path::new("out.tar")`, or a `String` used as a path | `cx.resolve(..)` |
    /// | `Command::new(..)` | `cx.command(..)` |
    /// | A value parser that looks at the disk | `#[rooted(exists)]`, or `validate` |
    /// | A library that reads the directory itself | Tell it the base |
    ///
    /// [`#[agentcli::command(strict)]`](macro@crate::command) makes the compiler list many of them.
    /// At run time, a call fails with `PATH_IN_LAUNCH_DIR` if one of the first 32 relative paths in
    /// its result exists only in the launch directory.
    ///
    /// A `raw` command refuses to answer in JSON, and a timeout does not cover
    /// [`setup`](Self::setup). With [isolation](Self::enable_isolation) or write protection as well,
    /// every call fails.
    pub fn in_process(&mut self) -> &mut Self {
        self.program.workers = Workers::Never;
        self
    }

    /// Answers in text unless a flag asks for JSON, even into a pipe. This suits a tool that people
    /// use as `tool list | grep ..`. Agents then have to pass `--json`.
    ///
    /// `--help` then goes to stdout too. Without this option, it goes to stderr wherever the answer is
    /// JSON, and stdout gets an envelope.
    pub fn text_by_default(&mut self) -> &mut Self {
        self.program.text_by_default = true;
        self
    }

    /// Shows a person the preview of a destructive command, and asks whether to go ahead. Any other
    /// caller still needs `--confirm-destructive`, which also skips the question.
    ///
    /// - `y` or `yes` runs the command. Any other answer is exit 4, `DECLINED`.
    /// - If the preview has changed by the time of a yes, the person is asked again. A second change
    ///   is `PREVIEW_CHANGED`.
    /// - Anything typed before the question is discarded.
    /// - The time that the person takes does not count towards a timeout.
    /// - There is no question if an argument names stdin as the command's input.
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
    ///
    /// A `build.rs` that `include!`s your argument types gets their derive too, and that needs a
    /// `run`. Add agentcli to `[build-dependencies]`, and write an empty `run` in the script.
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
    ///
    /// A stdout that was closed from the start, as by `>&-`, acts like `/dev/null`.
    ///
    /// # With a worker
    ///
    /// The worker has the same terminal, stdin and open descriptors. Its `PWD` is the base, and it
    /// gets the rest of the environment that the tool was launched with. Signals are passed on, and
    /// Ctrl-Z and `fg` work. The launched process ends with the worker's exit code or signal, and its
    /// destructors run unless a signal ends it. If it is killed, so is the worker, unless that has
    /// changed its user.
    ///
    /// - A `main` that ends before this method in the worker, or closes descriptors, gives
    ///   `WORKER_NOT_STARTED`. So does one that takes 10 s to get here.
    /// - A `main` may turn into another program with `exec`, which then answers. If that fails, or its
    ///   output is captured, the error is `WORKER_NOT_STARTED`. `libc::_exit` looks the same.
    /// - On Unix, a stdin with nothing left is replaced by a pipe that ends only at this method. So a
    ///   `main` that has used up the input waits in the worker, and the call fails after 10 s.
    /// - A worker that makes a process group of its own loses the terminal, and with it Ctrl-C.
    ///   SIGSTOP cannot be passed on, so send it to the whole job.
    /// - In a git hook, a worker keeps `GIT_DIR` and the like only if its base is in the launch
    ///   directory's checkout or bare repository. Their paths are then made absolute, and
    ///   `GIT_WORK_TREE` is added where git would mistake the top of the work tree.
    /// - On Windows, a worker's `argv[0]` is its full path. A crash has its `NTSTATUS` as
    ///   `context.signal`.
    ///
    /// # Signals
    ///
    /// SIGTERM, SIGINT and SIGHUP [stop the command](crate::Context::cancelled).
    ///
    /// - If your program installs its own handler for a signal, agentcli leaves that signal alone.
    /// - A SIGHUP that was ignored at launch stays ignored, so `nohup` works. SIGINT is caught all the
    ///   same, so that a script's background job can be cancelled.
    /// - On a terminal, the tool finally dies of the signal. So Ctrl-C also ends a shell loop.
    /// - On Unixes other than Linux, a signal from another session is taken for the keyboard's while
    ///   the tool is in the foreground. It is then not passed on to a worker.
    /// - On Windows, Ctrl-C is exit 130, and other console events are 143. When the console closes,
    ///   the call answers in the few seconds that Windows allows.
    ///
    /// # Colour
    ///
    /// During a call, stdout leads to stderr, so that a stray `println!` cannot spoil the answer. So
    /// inside a hook, `stdout().is_terminal()` describes stderr. Decide on colour before this method:
    ///
    /// ```no_run
    /// # use agentcli::{AgentCommand, App, Context, Result};
    /// # #[derive(clap::Parser, AgentCommand)]
    /// # struct Tool;
    /// # #[agentcli::command]
    /// # impl Tool { fn run(&self, _: &Context) -> Result<()> { Ok(()) } }
    /// use anstream::{AutoStream, ColorChoice};
    /// use std::{io, process::ExitCode, sync::LazyLock};
    ///
    /// /// For `render` to read. It follows `NO_COLOR` and `CLICOLOR_FORCE` too.
    /// static HAS_COLOUR: LazyLock<bool> =
    ///     LazyLock::new(|| AutoStream::choice(&io::stdout()) != ColorChoice::Never);
    ///
    /// fn main() -> ExitCode {
    ///     LazyLock::force(&HAS_COLOUR);
    ///     App::new::<Tool>().run()
    /// }
    /// ```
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

    /// Runs one command in this process. `args` lacks the program's name. To test the whole program,
    /// use [`Binary`](crate::Binary).
    ///
    /// It is safe from many threads, and changes no process state. So it differs from
    /// [`run`](Self::run) in these ways:
    ///
    /// | | Here |
    /// |---|---|
    /// | `--cwd` | Holds only as it does [`in_process`](Self::in_process), since there is no worker |
    /// | [`setup`](Self::setup), write protection | Do not apply |
    /// | The format | Is always JSON. The text of `--help` is not returned |
    /// | A `println!` in the command | Goes to stdout |
    /// | A timeout | Sets [`cancelled`](crate::Context::cancelled) and stops the call's children. It then waits for as long as the command runs |
    /// | A panic | Is the error `PANIC`, but without the file and line |
    /// | A `raw` command, or `--stream` | Is exit 2 |
    /// | The caller | Counts as an agent. There is no prompt, and `require_cwd` and `requires_person` apply |
    pub fn call(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Response {
        run::call(&self.program, args.into_iter().map(Into::into).collect())
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").field("launch", &self.program.launch_dir).finish_non_exhaustive()
    }
}
