//! The `Context` that each hook gets, which stands in for the process's current directory.

#[cfg(feature = "tokio")]
use super::runtime::LazyRuntime;
use crate::call::{Call, Settings};
use crate::error::{Code, ErrorType};
use crate::output::Warning;
use crate::{paths, sys};
use std::any::Any;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// What a context needs of the parsed command line.
pub(crate) trait CommandsOnRoute: Send + Sync {
    /// The author's values, from the root to the command that runs.
    fn commands(&self) -> Vec<&dyn Any>;
}

/// Where a command works, and how it reaches the framework. Clones share the same call.
///
/// ```
/// # #[cfg(unix)] {
/// let cx = agentcli::Context::new("/");
/// assert_eq!(cx.resolve("./etc/hosts"), std::path::Path::new("/etc/hosts"));
/// assert_eq!(cx.command("pwd").output()?.stdout, b"/\n");
/// # }
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone)]
pub struct Context {
    base: PathBuf,
    pub(crate) call: Arc<Call>,
    /// `None` in a context that was made without a command line, as for a unit test.
    parsed: Option<Arc<dyn CommandsOnRoute>>,
    /// The types that `#[agent(errors = ..)]` names anywhere on the route.
    pub(crate) error_types: Vec<ErrorType>,
    #[cfg(feature = "tokio")]
    pub(super) runtime: Arc<LazyRuntime>,
}

impl Context {
    /// A context based in `dir`, for calling a hook directly in a unit test. It has no project
    /// root and no parsed command line.
    pub fn new(dir: impl AsRef<Path>) -> Self {
        let dir = dir.as_ref();
        let base = match sys::canonicalize(dir) {
            Ok(physical) => physical,
            // A test may name a directory that does not exist.
            Err(_) => std::path::absolute(dir).unwrap_or_else(|_| dir.to_owned()),
        };
        let call = Arc::new(Call::new(Settings::default(), Instant::now()));
        Self::for_call(base, call, None)
    }

    /// A new context for a unit test, with the same base and with `root` as its
    /// [project root](Self::project_root). A relative `root` starts at the base.
    #[must_use]
    pub fn with_project_root(self, root: impl AsRef<Path>) -> Self {
        let root = paths::join_lexically(&self.base, root.as_ref());
        let project_root = Some(sys::canonicalize(&root).unwrap_or(root));
        let settings = Settings { project_root, ..Settings::default() };
        Self { call: Arc::new(Call::new(settings, Instant::now())), ..self }
    }

    pub(crate) fn for_call(
        base: PathBuf,
        call: Arc<Call>,
        parsed: Option<Arc<dyn CommandsOnRoute>>,
    ) -> Self {
        Self {
            base,
            call,
            parsed,
            error_types: Vec::new(),
            #[cfg(feature = "tokio")]
            runtime: Arc::default(),
        }
    }

    /// The base: `--cwd`, or else the launch directory. It is absolute and holds no symlink.
    pub fn cwd(&self) -> &Path {
        &self.base
    }

    /// Joins `path` to the base, unless it is absolute. It does not touch the disk.
    ///
    /// An empty path stays empty, and the system refuses it, so a name that was left out never means
    /// the whole base. Write `"."` or call [`cwd`](Self::cwd) when the base is meant.
    pub fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        paths::join_unless_empty(&self.base, path.as_ref())
    }

    /// The nearest directory, at or above the base, that holds a marker named by
    /// `#[agent(project_root = [..])]`.
    ///
    /// This search, and that for [config](Self::config), skips what does not belong to the project:
    ///
    /// - From a git worktree or a jj workspace inside another checkout, it skips that checkout. So it
    ///   does from a `.git` file that leads nowhere. The warning `OTHER_CHECKOUT` names a match there.
    /// - Above the base, it skips another user's file in a directory that anyone may write to. The
    ///   warning `OTHER_OWNER` names it. Windows has no such check.
    /// - It skips an empty `.git` directory inside a real repository, or in a directory that anyone may
    ///   write to. Some sandboxes leave them behind.
    ///
    /// If one of the first 256 absolute arguments lies under a different root, the answer warns
    /// `OTHER_PROJECT`. The caller has probably named the wrong base.
    pub fn project_root(&self) -> Option<&Path> {
        self.call.settings.project_root.as_deref()
    }

    /// The invoked command, or a command above it, that has the type `T`. Its paths are already
    /// absolute. This is how a subcommand reads the options of its parent.
    pub fn cli<T: 'static>(&self) -> Option<&T> {
        self.parsed.as_ref()?.commands().into_iter().find_map(|command| command.downcast_ref())
    }

    /// The command whose `run` the call is for, if it is a `T`.
    pub(crate) fn running_command<T: 'static>(&self) -> Option<&T> {
        self.parsed.as_ref()?.commands().pop()?.downcast_ref()
    }

    /// Says how far the work has come. Call it as often as you like, from any thread.
    ///
    /// A terminal gets a bar under feature `indicatif`, an MCP client that asked gets notifications,
    /// and anyone else gets a line on stderr every five seconds at most. `message` is formatted only
    /// when it may be shown, so pass `format_args!(..)` or `path.display()` and not a `String`.
    ///
    /// An MCP client gets the first notification at once, and then up to ten a second. There is no bar
    /// for a `raw` command, or while items go into a pipe. Your own `eprintln!` leaves a copy of the bar
    /// on the screen, so put such news in `message`, or in a [warning](Self::warn).
    #[inline]
    pub fn progress(&self, done: u64, total: Option<u64>, message: impl fmt::Display) {
        self.call.progress.report(done, total, &message);
    }

    /// Whether a person is there to answer a question.
    ///
    /// It is false when stdin or stdout is no terminal, when JSON was asked for, and when `CI` is set.
    /// Some agents give their commands a terminal, so it is also false for a **known agent**. That is
    /// one that sets any of these variables:
    ///
    /// `AI_AGENT`, `ANTIGRAVITY_AGENT`, `CLAUDE_CODE_CHILD_SESSION`, `CLINE_ACTIVE`, `CODEX_THREAD_ID`,
    /// `COPILOT_CLI`, `CURSOR_AGENT`, `GEMINI_CLI`, `ROO_ACTIVE`, or `OPENCODE` without
    /// `OPENCODE_TERMINAL`. A variable that is empty, `0` or `false` does not count.
    ///
    /// The choice between text and JSON follows the same rule, but ignores stdin. So `cat list | tool`
    /// on a terminal still shows text.
    pub fn is_interactive(&self) -> bool {
        self.call.settings.audience.can_be_asked
    }

    /// Whether this is `preview`, or `render` laying out a preview.
    pub fn is_preview(&self) -> bool {
        self.call.is_previewing.load(Relaxed)
    }

    /// Adds a warning to the answer. `code` is put in `UPPER_SNAKE_CASE`.
    pub fn warn(&self, code: impl AsRef<str>, message: impl fmt::Display) {
        self.call.warn(Warning::new(Code::from_author(code.as_ref()), message.to_string()));
    }

    /// The config files read so far, in order: what `meta.config_sources` will list.
    pub fn config_sources(&self) -> Vec<PathBuf> {
        self.call.notes().config_sources.clone()
    }

    /// Whether a signal, a timeout or the client has asked the command to stop.
    ///
    /// A stop goes like this:
    ///
    /// 1. This becomes true, and no new child starts.
    /// 2. The call's children and their descendants get SIGTERM, and SIGKILL two seconds later. After
    ///    SIGINT or SIGHUP, they first get that signal, and two seconds to act on it.
    /// 3. A command that has ever called this method gets two seconds to return. Any other gets 200 ms.
    ///    What it returns is kept as `data.result`, and its error as `error.cause`.
    /// 4. The answer is written, and the process ends. This step has no time limit, as long as the
    ///    caller keeps reading. `data.partial` is true, unless `data` is a page of a list.
    ///
    /// A second signal skips the waiting. The same signal twice within 100 ms counts as one.
    ///
    /// The tool signals only processes that it started. As process 1 of a container, it stops only what
    /// came from [`command`](Self::command). If it cannot see or stop them all, the answer warns
    /// `STILL_RUNNING`. A signal to the whole process group may reach a child twice.
    ///
    /// On Unixes other than Linux, a descendant whose parent has exited is not stopped. Where the system
    /// will not list processes, only direct children are. Except on macOS, a later process with a
    /// child's id is taken for that child. On Windows, children are ended at once.
    pub fn cancelled(&self) -> bool {
        self.call.poll_stop_reason().is_some()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("cwd", &self.base).finish_non_exhaustive()
    }
}
