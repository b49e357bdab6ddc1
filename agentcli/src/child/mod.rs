//! `std::process::Command`, bound to a call's base.

pub(crate) mod environment;
mod finalize;
mod git_settings;
pub(crate) mod git_variables;
mod stderr_mirror;
mod transcript;

pub use transcript::Transcript;

use crate::call::Call;
use crate::command::Context;
use crate::error::Code;
use crate::output::{Format, Warning};
use crate::sys::family::{Family, FirstSignal, Waiter};
use crate::sys::follower::{Drained, Follower, Sink};
use crate::{paths, sys};
use stderr_mirror::Mirror;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{self, Child, CommandArgs, CommandEnvs, ExitStatus, Output, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fmt, io};
use transcript::{Echo, End};

/// A child process that runs in the base, from [`Context::command`]. The methods are those of
/// [`std::process::Command`]; the defaults differ:
///
/// - The directory and `PWD` are the base, and a relative program or `PATH` entry is found from it.
/// - `GIT_DIR` and git's other repository-local variables are dropped, and under a git hook so is
///   what git said of that operation, such as the commit's author. Other settings from `git -c` stay.
/// - A variable that a `#[rooted]` field was read from holds the absolute path.
/// - If its output is collected or redirected, variables that force colour are dropped.
/// - stdin is null.
/// - On Windows `PATHEXT` applies, so `npm` finds `npm.cmd`.
/// - When nobody is there to answer, pagers, editors and credential prompts are disabled.
/// - When the call is cancelled or times out, the child and its descendants get SIGTERM, then
///   SIGKILL two seconds later, and no new child starts. After SIGINT or SIGHUP they first get that
///   signal, and two seconds to act on it.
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
    /// stdin, stdout and stderr, until `inner` is final.
    streams: [Option<Stdio>; 3],
    /// `inner` may have settings that cannot be read back, so it cannot be replaced.
    is_final: bool,
    inherits_git_env: bool,
    env_cleared: bool,
    stdout_set: bool,
    stderr_set: bool,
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

        let mut inner = if paths::has_directory(program.as_ref()) {
            process::Command::new(cx.resolve(program))
        } else {
            process::Command::new(program)
        };
        inner.current_dir(base).env("PWD", base).stdin(Stdio::null());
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
            streams: [None, None, None],
            is_final: false,
            inherits_git_env: false,
            env_cleared: false,
            stdout_set: false,
            stderr_set: false,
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
        self.env_cleared = true;
        self
    }

    /// Keeps `GIT_DIR`, `GIT_INDEX_FILE` and the like, as a program that runs as a git hook must.
    /// Relative paths in them are made absolute.
    pub fn inherit_git_env(&mut self) -> &mut Self {
        self.inherits_git_env = true;
        self
    }

    /// Runs the child in `dir`, taken from the base, and sets `PWD` to match.
    pub fn current_dir(&mut self, dir: impl AsRef<Path>) -> &mut Self {
        let dir = paths::resolve(&self.base, dir.as_ref());
        let dir = sys::canonicalize(&dir).unwrap_or(dir);
        self.inner.env("PWD", &dir).current_dir(dir);
        self
    }

    /// Sets the child's stdin.
    pub fn stdin(&mut self, stdin: impl Into<Stdio>) -> &mut Self {
        self.streams[0] = Some(stdin.into());
        self
    }

    /// Sets the child's stdout. When inherited it goes to stderr, unless the command is `raw`.
    pub fn stdout(&mut self, stdout: impl Into<Stdio>) -> &mut Self {
        self.streams[1] = Some(stdout.into());
        self.stdout_set = true;
        self
    }

    /// Sets the child's stderr.
    pub fn stderr(&mut self, stderr: impl Into<Stdio>) -> &mut Self {
        self.streams[2] = Some(stderr.into());
        self.stderr_set = true;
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
        self.start(false)
    }

    /// Runs the child to its end.
    pub fn status(&mut self) -> io::Result<ExitStatus> {
        self.run(false, [&mut |_| (), &mut |_| ()]).and_then(|end| self.in_time(end))
    }

    /// Runs the child to its end, and collects its stdout and stderr.
    pub fn output(&mut self) -> io::Result<Output> {
        let output = self.collect_output()?;
        self.call.warn_of_denial_in(&output.stderr);
        Ok(output)
    }

    fn collect_output(&mut self) -> io::Result<Output> {
        if self.timeout.is_none() {
            let child = self.start(true)?;
            let id = child.id();
            return child.wait_with_output().inspect(|_| self.call.children.forget(id));
        }
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let end = self.run(true, [&mut |it| stdout.extend(it), &mut |it| stderr.extend(it)])?;
        Ok(Output { status: self.in_time(end)?, stdout, stderr })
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
        let mirror = Mirror::new(&self.call.progress, self.timeout)?;
        let mut stdout = Echo::new(&mirror);
        let mut stderr = Echo::new(&mirror);
        let end = self.run(true, [&mut |it| stdout.push(it), &mut |it| stderr.push(it)])?;
        let transcript = Transcript { end, stdout: stdout.finish(), stderr: stderr.finish() };
        self.call.warn_of_denial_in(transcript.stderr());
        // In text, the warning would go to that same stderr.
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
        self.settle_program();
        &mut self.inner
    }

    /// The standard command, with the directory and the environment that this one would run with,
    /// for a library that starts the child itself. Variables that force colour are dropped.
    pub fn into_std(mut self) -> process::Command {
        self.settle_program();
        self.settle_environment(true);
        self.inner
    }

    /// Starts the child, with its stdout and stderr going to `sinks`.
    pub(crate) fn follow<'a>(&mut self, sinks: [Sink<'a>; 2]) -> io::Result<Follower<'a>> {
        Ok(Follower::of_output(self.start(true)?, sinks))
    }

    fn run(&mut self, collects: bool, sinks: [Sink<'_>; 2]) -> io::Result<End> {
        let (family, started) = (Family::default(), Instant::now());
        let child = match self.timeout {
            Some(_) => {
                family.admit(Waiter::Anyone, || self.start_marked(collects, family.marker()))?
            }
            None => self.start(collects)?,
        };
        let mut follower = Follower::of_output(child, sinks);
        let is_overdue = || self.timeout.is_some_and(|limit| started.elapsed() >= limit);
        let timed_out = self.timeout.is_some() && follower.wait_unless(&is_overdue)?.is_none();
        if timed_out {
            family.stop(FirstSignal::None, &mut |time| {
                follower.pause(time);
                true
            });
            self.call.warn_of_survivors(&family);
        }
        let status = follower.wait()?;
        self.call.children.forget(follower.child.id());
        if follower.drain(&|| is_overdue() || self.call.stop_reason().is_some())
            == Drained::StillOpen
        {
            let program = format!("`{}`", self.get_program().display());
            self.call.warn_once(Warning::output_still_open(&program));
        }
        Ok(End { status, timed_out })
    }

    /// Lets the orphans of this one child be told from the call's others.
    fn start_marked(&mut self, collects: bool, marker: &str) -> io::Result<Child> {
        if !self.env_cleared {
            self.inner.env(marker, "1");
        }
        let child = self.start(collects);
        self.inner.env_remove(marker);
        child
    }

    fn in_time(&self, end: End) -> io::Result<ExitStatus> {
        let Some(limit) = self.timeout.filter(|_| end.timed_out) else { return Ok(end.status) };
        let program = self.get_program().display();
        let message = format!("`{program}` was stopped, as it did not finish within {limit:?}");
        Err(io::Error::new(io::ErrorKind::TimedOut, message))
    }

    fn start(&mut self, collects: bool) -> io::Result<Child> {
        self.settle_program();
        #[cfg(windows)]
        sys::keep_cmd_in_directory(&mut self.inner)?;
        let stream = if collects { Stdio::piped } else { Stdio::inherit };
        if !self.stdout_set {
            self.inner.stdout(stream());
        }
        if !self.stderr_set {
            self.inner.stderr(stream());
        }
        self.settle_environment(collects || self.stdout_set || self.stderr_set);
        self.call.spawn(Waiter::Anyone, || self.inner.spawn()).map_err(|cause| self.explain(&cause))
    }

    /// The system gives the same error for a missing program and a missing directory.
    fn explain(&self, cause: &io::Error) -> io::Error {
        let program = Path::new(self.get_program());
        let dir = self.get_current_dir().unwrap_or(&self.base);
        let why = match cause.kind() {
            _ if dir.as_os_str().is_empty() => "the name of its directory is empty".to_owned(),
            _ if !dir.exists() => format!("the directory {} does not exist", dir.display()),
            _ if !dir.is_dir() => format!("{} is not a directory", dir.display()),
            io::ErrorKind::NotFound if !program.is_absolute() => {
                "the program was not found on PATH".to_owned()
            }
            io::ErrorKind::NotFound if program.exists() => {
                "the interpreter that it names does not exist".to_owned()
            }
            io::ErrorKind::NotFound => "the program does not exist".to_owned(),
            _ => cause.to_string(),
        };
        io::Error::new(cause.kind(), format!("cannot run `{}`: {why}", program.display()))
    }
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entry(&self.get_program()).entries(self.get_args()).finish()
    }
}
