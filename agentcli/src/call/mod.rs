//! The state of one call, shared by the command, its threads and whatever may stop it.

mod family;
pub(crate) mod list;
mod progress;
mod secrets;
mod settings;
mod stopping;
mod warning;

pub(crate) use family::GRACE;
pub(crate) use progress::Report;
pub(crate) use secrets::Secrets;
pub use settings::Danger;
pub(crate) use settings::{Asker, Format, Settings};
pub(crate) use stopping::{Stop, sleep};
pub(crate) use warning::Warning;

use crate::json::{Deferred, Json, Remarks};
use crate::sync::{Latch, lock};
use crate::sys::{self, Blocking, Signals};
use family::Family;
use list::Listing;
use progress::Progress;
use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

/// What the command adds to its answer as it goes.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) warnings: Vec<Warning>,
    pub(crate) config_sources: Vec<PathBuf>,
    /// The caller has the data already.
    pub(crate) not_modified: bool,
    /// Variables that were rooted, with the values that children get.
    pub(crate) variables: Vec<(OsString, OsString)>,
    /// How many relative paths in results have been looked for on the disk.
    look_ups: usize,
}

pub(crate) struct Call {
    pub(crate) settings: Settings,
    pub(crate) started: Instant,
    /// Validation is over, so side effects are possible.
    pub(crate) executing: Latch,
    /// The command owns stdout, and there will be no envelope.
    pub(crate) raw: Latch,
    /// The command asks `cancelled()`, so it is worth waiting for.
    pub(crate) cooperative: Latch,
    /// A worker runs the command, and what it has printed is always worth a brief wait.
    pub(crate) has_worker: Latch,
    pub(crate) children: Family,
    pub(crate) progress: Arc<Progress>,
    pub(crate) secrets: Secrets,
    /// Set when the `run` of a list command starts.
    pub(crate) list: OnceLock<Listing>,
    /// The real stdout, while descriptor 1 leads to stderr. Children do not inherit it.
    pub(crate) stdout: OnceLock<Blocking>,
    pub(crate) is_previewing: AtomicBool,
    /// How long a person took to answer a question, or since when they have been thinking.
    thinking: Mutex<(Duration, Option<Instant>)>,
    stop: OnceLock<Stop>,
    /// Wakes async code when `stop` is set.
    #[cfg(feature = "mcp")]
    stopping: tokio::sync::Notify,
    notes: Mutex<Notes>,
}

impl Call {
    pub(crate) fn new(settings: Settings, started: Instant) -> Self {
        let secrets = Secrets::default();
        Self {
            progress: Arc::new(Progress::new(&settings, started, secrets.clone())),
            secrets,
            list: OnceLock::new(),
            stdout: OnceLock::new(),
            is_previewing: AtomicBool::new(false),
            thinking: Mutex::default(),
            settings,
            started,
            executing: Latch::default(),
            raw: Latch::default(),
            cooperative: Latch::default(),
            has_worker: Latch::default(),
            children: Family::default(),
            stop: OnceLock::new(),
            #[cfg(feature = "mcp")]
            stopping: tokio::sync::Notify::new(),
            notes: Mutex::default(),
        }
    }

    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        lock(&self.notes)
    }

    pub(crate) fn warn(&self, warning: Warning) {
        self.notes().warnings.push(warning);
    }

    /// Warns, unless a warning with that code has been given already.
    pub(crate) fn warn_once(&self, warning: Warning) {
        let warnings = &mut self.notes().warnings;
        if !warnings.iter().any(|earlier| earlier.code == warning.code) {
            warnings.push(warning);
        }
    }

    /// Starts a child that is stopped with the call.
    pub(crate) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        if self.settings.asker == Asker::McpClient {
            // The terminal is the client's, and nobody there would see a question.
            sys::deny_terminal(command);
        }
        self.children.admit(|| match self.stop() {
            // Not `Interrupted`, which callers retry.
            Some(_) => Err(io::Error::other("the call has been cancelled")),
            None => command.spawn(),
        })
    }

    pub(crate) fn base(&self) -> Option<&Path> {
        self.settings.base.as_ref().map(|base| base.path.as_path())
    }

    /// Warns of whatever serializing a value turned up, and passes the JSON on.
    pub(crate) fn accept(&self, (json, remarks): (Json, Remarks)) -> Json {
        self.warn_of(&remarks);
        json
    }

    pub(crate) fn warn_of(&self, remarks: &Remarks) {
        let mut seen = HashSet::new();
        for path in remarks.lossy.iter().filter(|path| seen.insert(path.as_os_str())) {
            self.warn(Warning::not_utf8(path));
        }
        let may_look = |_: &&PathBuf| {
            let look_ups = &mut self.notes().look_ups;
            *look_ups += 1;
            *look_ups <= Remarks::MOST_RELATIVE
        };
        let exists = |path: &Path| path.symlink_metadata().is_ok();
        // A relative path is looked for from where the process stands: the launch directory.
        let is_astray = |path: &&PathBuf| {
            exists(path) && self.base().is_some_and(|base| !exists(&base.join(path)))
        };
        if let Some(path) = remarks.relative.iter().take_while(may_look).find(is_astray) {
            self.warn_once(Warning::in_launch_dir(path));
        }
        if remarks.has_non_finite {
            let message = "JSON has no infinity or NaN, so such a number is shown as null";
            self.warn_once(Warning::new("NUMBER_NOT_FINITE", message));
        }
    }

    /// Part of an error as JSON. What cannot be serialized becomes `null`, with a warning.
    pub(crate) fn finish(&self, value: &Deferred) -> Json {
        match value.finish(self.base()) {
            Ok(encoded) => self.accept(encoded),
            Err(cause) => {
                let message = format!("part of the error could not be serialized: {cause}");
                self.warn(Warning::new("NOT_SERIALIZED", message));
                Json::default()
            }
        }
    }

    /// The time until the timeout, and the stop that it then causes.
    pub(crate) fn deadline(&self) -> Option<(Duration, Stop)> {
        let limit = self.settings.timeout?;
        let (thought, since) = *lock(&self.thinking);
        let excused = since.map_or(thought, |since| since.elapsed());
        let worked = self.started.elapsed().saturating_sub(excused);
        Some((limit.saturating_sub(worked), Stop::Timeout(limit)))
    }

    /// Runs `ask` with the timeout's clock stopped, and no progress on the screen.
    pub(crate) fn wait_for_person<T>(&self, ask: impl FnOnce() -> T) -> T {
        let since = Instant::now();
        *lock(&self.thinking) = (Duration::ZERO, Some(since));
        let answer = self.progress.quiet(ask);
        *lock(&self.thinking) = (since.elapsed(), None);
        answer
    }

    fn is_waiting_for_person(&self) -> bool {
        lock(&self.thinking).1.is_some()
    }

    /// Writes to the caller's stdout ahead of the answer.
    pub(crate) fn write_out(&self, bytes: &[u8]) -> io::Result<()> {
        self.progress.aside(|| match self.stdout.get() {
            Some(mut real) => real.write_all(bytes),
            None => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
        })
    }

    /// Makes `cancelled()` true. The first reason stands.
    pub(crate) fn cancel(&self, stop: Stop) {
        let _ = self.stop.set(stop);
        #[cfg(feature = "mcp")]
        self.stopping.notify_waiters();
    }

    /// Waits until the call is told to stop.
    #[cfg(feature = "mcp")]
    pub(crate) async fn stopped(&self) -> Stop {
        loop {
            let told = self.stopping.notified();
            match self.stop() {
                Some(stop) => return stop,
                None => told.await,
            }
        }
    }

    /// Why the call must stop, if it must. A child can die of a signal before the thread that
    /// cancels this call has woken, so the signal itself and the server are asked too.
    pub(crate) fn stop(&self) -> Option<Stop> {
        let signal = || Signals::first().filter(|_| self.children.owns_process()).map(Stop::Signal);
        self.stop.get().copied().or_else(signal).or_else(|| self.settings.server.as_ref()?.stop())
    }
}
