//! `std::process::Command`, bound to a call's base.

pub(crate) mod environment;

use crate::call::Call;
use crate::command::Context;
use crate::paths;
use environment::anchored;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{self, Child, CommandArgs, CommandEnvs, ExitStatus, Output, Stdio};
use std::sync::Arc;
use std::{env, fmt, io};

/// A child process that runs in the base, from [`Context::command`]. The methods are those of
/// [`std::process::Command`]; the defaults differ:
///
/// - The directory and `PWD` are the base, and a relative program or `PATH` entry is found from it.
/// - `GIT_DIR` and git's other repository-local variables are dropped, and under a git hook so is
///   what git said of that operation, such as the commit's author.
/// - A variable that a `#[rooted]` field was read from holds the absolute path.
/// - If its output is collected or redirected, variables that force colour are dropped.
/// - stdin is null.
/// - When nobody is there to answer, pagers, editors and credential prompts are disabled.
/// - When the call is cancelled or times out, the child and its descendants get SIGTERM, then
///   SIGKILL two seconds later, and no new child starts.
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
    inherits_git_env: bool,
    env_cleared: bool,
    stdout_set: bool,
    stderr_set: bool,
}

impl Command {
    pub(crate) fn new(cx: &Context, program: &OsStr) -> Self {
        let base = cx.cwd();

        let mut inner = if paths::has_directory(program.as_ref()) {
            process::Command::new(cx.resolve(program))
        } else {
            process::Command::new(program)
        };
        inner.current_dir(base).env("PWD", base).stdin(Stdio::null());
        inner.env(cx.call.children.marker(), "1");
        inner.envs(cx.call.notes().variables.clone());
        if !cx.call.settings.interactive {
            environment::set_unattended(&mut inner);
        }
        Self {
            inner,
            base: base.to_owned(),
            call: Arc::clone(&cx.call),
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
    pub fn inherit_git_env(&mut self) -> &mut Self {
        self.inherits_git_env = true;
        self
    }

    /// Runs the child in `dir`, taken from the base, and sets `PWD` to match.
    pub fn current_dir(&mut self, dir: impl AsRef<Path>) -> &mut Self {
        let dir = paths::attach(&self.base, dir.as_ref());
        let dir = crate::sys::canonicalize(&dir).unwrap_or(dir);
        self.inner.env("PWD", &dir).current_dir(dir);
        self
    }

    /// Sets the child's stdin.
    pub fn stdin(&mut self, stdin: impl Into<Stdio>) -> &mut Self {
        self.inner.stdin(stdin);
        self
    }

    /// Sets the child's stdout. When inherited it goes to stderr, unless the command is `raw`.
    pub fn stdout(&mut self, stdout: impl Into<Stdio>) -> &mut Self {
        self.inner.stdout(stdout);
        self.stdout_set = true;
        self
    }

    /// Sets the child's stderr.
    pub fn stderr(&mut self, stderr: impl Into<Stdio>) -> &mut Self {
        self.inner.stderr(stderr);
        self.stderr_set = true;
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
        let mut child = self.start(false)?;
        child.wait().inspect(|_| self.call.children.forget(child.id()))
    }

    /// Runs the child to its end, and collects its stdout and stderr.
    pub fn output(&mut self) -> io::Result<Output> {
        let child = self.start(true)?;
        let id = child.id();
        child.wait_with_output().inspect(|_| self.call.children.forget(id))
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
        &mut self.inner
    }

    /// The standard command, with the directory and the environment that this one would run with,
    /// for a library that starts the child itself. Variables that force colour are dropped.
    pub fn into_std(mut self) -> process::Command {
        self.settle_environment(true);
        self.inner
    }

    fn start(&mut self, collects: bool) -> io::Result<Child> {
        let stream = if collects { Stdio::piped } else { Stdio::inherit };
        if !self.stdout_set {
            self.inner.stdout(stream());
        }
        if !self.stderr_set {
            self.inner.stderr(stream());
        }
        self.settle_environment(collects || self.stdout_set || self.stderr_set);
        self.call.spawn(&mut self.inner).map_err(|cause| self.explain(&cause))
    }

    fn settle_environment(&mut self, is_captured: bool) {
        let mut dropped =
            if self.inherits_git_env { Vec::new() } else { environment::of_other_repository() };
        if is_captured {
            dropped.extend(environment::forcing_colour().map(Into::into));
        }
        for name in dropped {
            if self.own_variable(&name).is_none() {
                self.inner.env_remove(name);
            }
        }
        let inherited = env::var_os("PATH").filter(|_| !self.env_cleared);
        let search_path = self.own_variable("PATH").unwrap_or(inherited.as_deref());
        if let Some(search_path) = search_path.and_then(|entries| anchored(entries, &self.base)) {
            self.inner.env("PATH", search_path);
        }
    }

    /// `Some(None)` if the variable is removed, and `None` if it is inherited.
    #[expect(clippy::option_option, reason = "it mirrors `get_envs`")]
    fn own_variable(&self, name: impl AsRef<OsStr>) -> Option<Option<&OsStr>> {
        self.inner.get_envs().find(|(key, _)| *key == name.as_ref()).map(|(_, value)| value)
    }

    /// The system gives the same error for a missing program and a missing directory.
    fn explain(&self, cause: &io::Error) -> io::Error {
        let program = Path::new(self.get_program());
        let dir = self.get_current_dir().unwrap_or(&self.base);
        let why = match cause.kind() {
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
