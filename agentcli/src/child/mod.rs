//! Child processes: `std::process::Command`, bound to a call's base.
//!
//! This file has the public builder. [`finalize`] completes the standard command inside it, and
//! [`run`] starts the child and waits for it.

pub(crate) mod environment;
mod finalize;
mod git_settings;
pub(crate) mod git_variables;
mod run;
mod stderr_mirror;
mod tee;
mod transcript;

pub use transcript::Transcript;

use crate::call::Call;
use crate::command::Context;
use crate::error::Code;
use crate::output::{Format, Warning};
use crate::{paths, sys};
use finalize::{ForcedColour, PendingStdio};
use run::DefaultOutput;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{self, Child, CommandArgs, CommandEnvs, ExitStatus, Output, Stdio};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};
use stderr_mirror::StderrMirror;
use tee::TeeStream;

/// A child process that runs in the base, from [`Context::command`]. The methods are those of
/// [`std::process::Command`]; the defaults differ:
///
/// - The directory and `PWD` are the base, and a relative program or `PATH` entry is found from it.
/// - `GIT_DIR` and git's other variables for one repository are dropped, since they override the
///   directory. [`inherit_git_env`](Self::inherit_git_env) keeps them.
/// - Under a git hook or alias, so is what git said of that operation, such as the commit's author.
///   That includes an author which you exported yourself, and the `user`, `author` and `committer`
///   settings from `git -c`. Other settings stay.
/// - A variable that a `#[rooted]` field was read from holds the absolute path.
/// - If its output is collected or redirected, variables that force colour are dropped.
/// - stdin is null, and the child of an MCP call cannot open `/dev/tty`.
/// - When nobody is there to answer, pagers, editors and credential prompts are disabled.
/// - When the call [is stopped](Context::cancelled), so are the child and its descendants. A variable
///   `AGENTCLI_CALL_*` is set, by which they are found.
/// - On Windows `PATHEXT` applies, so `npm` finds `npm.cmd`. A batch file cannot have a UNC path as
///   its directory, so a drive that is mapped to the share is used. Without one it fails, unless the
///   registry has `DisableUNCCheck`. [`into_std`](Self::into_std) gives no such help.
///
/// It adds [`timeout`](Self::timeout) and [`tee`](Self::tee).
///
/// ```no_run
/// # let cx = agentcli::Context::new("/project");
/// let status = cx.command("git").args(["status", "--porcelain"]).output()?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[expect(clippy::struct_excessive_bools, reason = "independent facts that std does not expose")]
pub struct Command {
    inner: process::Command,
    base: PathBuf,
    call: Arc<Call>,
    timeout: Option<Duration>,
    pending_stdio: PendingStdio,
    /// `inner` has been lent or started. It may have settings that cannot be read back, so it can
    /// no longer be replaced.
    is_program_final: bool,
    inherits_git_env: bool,
    is_env_cleared: bool,
    is_stdout_redirected: bool,
    is_stderr_redirected: bool,
}

impl Context {
    /// Prepares a child process that runs in the base.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        Command::new(self, program.as_ref())
    }
}

impl Command {
    fn new(cx: &Context, program: &OsStr) -> Self {
        let base = cx.cwd();

        let mut inner = if paths::has_directory_part(program.as_ref()) {
            process::Command::new(cx.resolve(program))
        } else {
            process::Command::new(program)
        };
        inner.current_dir(base).env("PWD", base).stdin(Stdio::null());
        // The marker lets the call find and stop the child's descendants.
        inner.env(cx.call.children.marker(), "1");
        inner.envs(cx.call.notes().variables.clone());
        if !cx.call.settings.audience.can_be_asked {
            environment::set_unattended(&mut inner);
        }

        Self {
            inner,
            base: base.to_owned(),
            call: Arc::clone(&cx.call),
            timeout: None,
            pending_stdio: PendingStdio::default(),
            is_program_final: false,
            inherits_git_env: false,
            is_env_cleared: false,
            is_stdout_redirected: false,
            is_stderr_redirected: false,
        }
    }

    /// Adds an argument.
    pub fn arg(&mut self, arg: impl AsRef<OsStr>) -> &mut Self {
        self.inner.arg(arg);
        self
    }

    /// Adds arguments.
    pub fn args(&mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> &mut Self {
        self.inner.args(args);
        self
    }

    /// Sets a variable. This wins over the framework's defaults.
    pub fn env(&mut self, key: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> &mut Self {
        self.inner.env(key, value);
        self
    }

    /// Sets variables.
    pub fn envs(
        &mut self,
        vars: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) -> &mut Self {
        self.inner.envs(vars);
        self
    }

    /// Removes a variable.
    pub fn env_remove(&mut self, key: impl AsRef<OsStr>) -> &mut Self {
        self.inner.env_remove(key);
        self
    }

    /// Removes every variable, the framework's included.
    pub fn env_clear(&mut self) -> &mut Self {
        self.inner.env_clear();
        self.is_env_cleared = true;
        self
    }

    /// Keeps `GIT_DIR`, `GIT_INDEX_FILE` and the like, as a program that runs as a git hook must.
    /// Relative paths in them are made absolute.
    ///
    /// ```no_run
    /// # let cx = agentcli::Context::new("/project");
    /// let mut git = cx.command("git");
    /// let staged = git.args(["diff", "--cached", "--name-only"]).inherit_git_env().output()?;
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn inherit_git_env(&mut self) -> &mut Self {
        self.inherits_git_env = true;
        self
    }

    /// Runs the child in `dir`, taken from the base, and sets `PWD` to match.
    pub fn current_dir(&mut self, dir: impl AsRef<Path>) -> &mut Self {
        let dir = paths::join_unless_empty(&self.base, dir.as_ref());
        let dir = sys::canonicalize(&dir).unwrap_or(dir);
        self.inner.env("PWD", &dir).current_dir(dir);
        self
    }

    /// Sets the child's stdin.
    pub fn stdin(&mut self, stdin: impl Into<Stdio>) -> &mut Self {
        self.pending_stdio.stdin = Some(stdin.into());
        self
    }

    /// Sets the child's stdout. When inherited it goes to stderr, unless the command is `raw`.
    pub fn stdout(&mut self, stdout: impl Into<Stdio>) -> &mut Self {
        self.pending_stdio.stdout = Some(stdout.into());
        self.is_stdout_redirected = true;
        self
    }

    /// Sets the child's stderr.
    pub fn stderr(&mut self, stderr: impl Into<Stdio>) -> &mut Self {
        self.pending_stdio.stderr = Some(stderr.into());
        self.is_stderr_redirected = true;
        self
    }

    /// Limits how long the child may run. After that it and its descendants, and no other process,
    /// get SIGTERM, and SIGKILL two seconds later.
    ///
    /// [`status`](Self::status) and [`output`](Self::output) then fail with
    /// [`io::ErrorKind::TimedOut`], while [`tee`](Self::tee) keeps the output. It has no effect on
    /// [`spawn`](Self::spawn).
    ///
    /// A process that the child leaves behind may still hold its output. With a limit, `output`
    /// waits for that as [`tee`](Self::tee) does, and so not for ever.
    pub fn timeout(&mut self, limit: Duration) -> &mut Self {
        self.timeout = Some(limit);
        self
    }

    /// Starts the child.
    ///
    /// # Errors
    ///
    /// The message says by name whether the program or the directory is missing.
    pub fn spawn(&mut self) -> io::Result<Child> {
        self.start(DefaultOutput::Inherit)
    }

    /// Runs the child to its end.
    pub fn status(&mut self) -> io::Result<ExitStatus> {
        let exit = self.run_to_exit(DefaultOutput::Inherit, &mut |_| (), &mut |_| ())?;
        self.status_unless_timed_out(exit)
    }

    /// Runs the child to its end, and collects its stdout and stderr.
    pub fn output(&mut self) -> io::Result<Output> {
        let output = self.collect_output()?;
        self.call.warn_of_denial_in(&output.stderr);
        Ok(output)
    }

    /// Runs the child to its end, shows its output on stderr as it comes, and keeps the last 64 KiB
    /// of each stream. A stream that you have redirected is neither shown nor kept.
    ///
    /// A process that the child leaves behind is waited for until it closes the output, or has been
    /// silent for 2 s, and for 10 s at most. One that still holds it then is left running, and the
    /// call gets the warning `OUTPUT_STILL_OPEN`.
    ///
    /// A [`timeout`](Self::timeout) holds even if nobody reads stderr. What could not be shown by
    /// then is only kept, and a JSON answer has the warning `OUTPUT_NOT_SHOWN`.
    ///
    /// ```no_run
    /// # use std::time::Duration;
    /// # let cx = agentcli::Context::new("/project");
    /// let run = cx.command("cargo").arg("test").timeout(Duration::from_secs(600)).tee()?;
    /// if run.timed_out() || !run.status().success() {
    ///     let reason = String::from_utf8_lossy(run.stdout());
    /// }
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn tee(&mut self) -> io::Result<Transcript> {
        let mirror = StderrMirror::new(&self.call.progress, self.timeout)?;
        let mut stdout = TeeStream::new(&mirror);
        let mut stderr = TeeStream::new(&mirror);
        let mut on_stdout = |bytes: &[u8]| stdout.push(bytes);
        let mut on_stderr = |bytes: &[u8]| stderr.push(bytes);
        let exit = self.run_to_exit(DefaultOutput::Pipe, &mut on_stdout, &mut on_stderr)?;
        let transcript = Transcript {
            status: exit.status,
            timed_out: exit.timed_out,
            stdout: stdout.finish(),
            stderr: stderr.finish(),
        };

        self.call.warn_of_denial_in(transcript.stderr());
        // With a text answer, the warning would go to the stderr that nobody is reading.
        if mirror.has_given_up() && self.call.settings.format == Format::Json {
            let program = self.get_program().display();
            let message = format!("stderr was not read in time, so it lacks output of `{program}`");
            self.call.warn_once(Warning::new(Code::OutputNotShown, message));
        }
        Ok(transcript)
    }

    /// The program; absolute if it was given as a path.
    pub fn get_program(&self) -> &OsStr {
        self.inner.get_program()
    }

    /// The arguments.
    pub fn get_args(&self) -> CommandArgs<'_> {
        self.inner.get_args()
    }

    /// The variables that are set or removed so far.
    pub fn get_envs(&self) -> CommandEnvs<'_> {
        self.inner.get_envs()
    }

    /// The directory that the child will run in.
    pub fn get_current_dir(&self) -> Option<&Path> {
        self.inner.get_current_dir()
    }

    /// The standard command inside, for the platform's extension traits. Set the streams and start
    /// the child through this type's own methods, or else use [`into_std`](Self::into_std).
    pub fn as_std_mut(&mut self) -> &mut process::Command {
        self.finalize_program_and_stdio();
        &mut self.inner
    }

    /// The standard command, with the directory and the environment that this one would run with,
    /// for a library that starts the child itself. Variables that force colour are dropped.
    pub fn into_std(mut self) -> process::Command {
        self.finalize_program_and_stdio();
        self.finalize_environment(ForcedColour::Drop);
        self.inner
    }
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entry(&self.get_program()).entries(self.get_args()).finish()
    }
}
