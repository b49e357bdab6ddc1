//! How far a command has come, shown as a bar, as plain lines, or to a listener.
//!
//! The command only records. A thread that starts with the first report does the showing, so a slow
//! stderr never slows the work.

#[cfg_attr(not(feature = "indicatif"), path = "no_bar.rs")]
mod bar;

use super::Settings;
use crate::output::Secrets;
use crate::sys;
use crate::sys::sync::{self, lock};
use crate::text::printable;
use bar::Bar;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::io::Write as _;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once, OnceLock, Weak};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(100);
/// How many reports are formatted in one tick. Further ones cost a comparison.
const PER_TICK: u32 = 64;
const LINE_EVERY: Duration = Duration::from_secs(5);
const LONGEST_MESSAGE: usize = 300;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ProgressReport {
    pub(crate) done: u64,
    pub(crate) total: Option<u64>,
    pub(crate) message: String,
}

type Listener = Box<dyn Fn(&ProgressReport) + Send + Sync>;

pub(crate) struct Progress {
    started: Instant,
    heartbeat: Option<Duration>,
    secrets: Secrets,
    bar: Option<Bar>,
    listener: OnceLock<Listener>,
    ticker: Once,
    /// How many ordinary reports have been formatted in this tick.
    reports_in_tick: AtomicU32,
    /// The same for reports that begin or end a phase. They have an allowance of their own, since a
    /// long silence may follow one.
    milestones_in_tick: AtomicU32,
    /// The total of the last report that was formatted, with 0 for none.
    last_total: AtomicU64,
    state: Mutex<Shown>,
}

/// The latest report, and how far showing it has come.
#[derive(Default)]
struct Shown {
    latest: Option<ProgressReport>,
    /// The last report that the listener got.
    heard: Option<ProgressReport>,
    /// The last report that was written as a line, and how long after the start that was.
    written: Option<ProgressReport>,
    written_at: Duration,
    is_quiet: bool,
    is_over: bool,
}

impl Progress {
    pub(super) fn new(settings: &Settings, started: Instant, secrets: Secrets) -> Self {
        Self {
            started,
            heartbeat: settings.heartbeat,
            secrets,
            bar: if settings.audience.sees_bar { Bar::new() } else { None },
            listener: OnceLock::new(),
            ticker: Once::new(),
            reports_in_tick: AtomicU32::new(0),
            milestones_in_tick: AtomicU32::new(0),
            last_total: AtomicU64::new(0),
            state: Mutex::default(),
        }
    }

    /// Sends the reports to `listener` in place of stderr: the first at once, then one a tick.
    pub(crate) fn send_to(&self, listener: impl Fn(&ProgressReport) + Send + Sync + 'static) {
        let _ = self.listener.set(Box::new(listener));
    }

    #[inline]
    pub(crate) fn report(self: &Arc<Self>, done: u64, total: Option<u64>, message: &dyn Display) {
        let has_new_total = total.unwrap_or(0) != self.last_total.load(Relaxed);
        let is_milestone = done == 0 || Some(done) == total || has_new_total;
        let count = if is_milestone { &self.milestones_in_tick } else { &self.reports_in_tick };
        if count.load(Relaxed) < PER_TICK {
            count.fetch_add(1, Relaxed);
            self.record(ProgressReport { done, total, message: message.to_string() });
        }
    }

    fn record(self: &Arc<Self>, report: ProgressReport) {
        self.last_total.store(report.total.unwrap_or(0), Relaxed);
        let mut state = lock(&self.state);
        let is_first = state.latest.is_none();
        state.latest = Some(report);
        if is_first {
            self.tell_listener(&mut state);
        }
        drop(state);
        self.start_ticking();
    }

    /// Starts the heartbeat, if one was asked for.
    pub(crate) fn start(self: &Arc<Self>) {
        if self.heartbeat.is_some() {
            self.start_ticking();
        }
    }

    /// Shows nothing further, and takes the bar away.
    pub(crate) fn finish(&self) {
        let mut state = lock(&self.state);
        self.tell_listener(&mut state);
        state.is_over = true;
        drop(state);
        if let Some(bar) = &self.bar {
            bar.remove();
        }
    }

    /// Whether a report would be shown as a bar.
    pub(crate) fn has_bar(&self) -> bool {
        self.bar.is_some()
    }

    /// Keeps the bar out of the way while `write` writes to the terminal.
    pub(crate) fn without_bar<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// Shows nothing until `ask` has its answer.
    pub(super) fn silenced<T>(&self, ask: impl FnOnce() -> T) -> T {
        lock(&self.state).is_quiet = true;
        if let Some(bar) = &self.bar {
            bar.hide();
        }
        let answer = ask();
        // The reports so far are about the preview, and not about the run that follows.
        let mut state = lock(&self.state);
        state.is_quiet = false;
        state.latest = None;
        answer
    }

    /// Without a thread there is no progress to see, which is no reason to fail the command.
    fn start_ticking(self: &Arc<Self>) {
        self.ticker.call_once(|| {
            let progress = Arc::downgrade(self);
            let _ = sync::spawn_thread(move || tick_until_over(&progress));
        });
    }

    fn tell_listener(&self, state: &mut Shown) {
        let Some(listener) = self.listener.get() else { return };
        let Some(latest) = &state.latest else { return };
        if state.is_over || state.heard == state.latest {
            return;
        }
        listener(&self.fit_to_show(latest));
        state.heard.clone_from(&state.latest);
    }

    /// Shows what is due. Breaks once the call is over.
    fn tick(&self) -> ControlFlow<()> {
        self.reports_in_tick.store(0, Relaxed);
        self.milestones_in_tick.store(0, Relaxed);
        let mut guard = lock(&self.state);
        let state = &mut *guard;
        if state.is_over {
            return ControlFlow::Break(());
        }
        if state.is_quiet {
            return ControlFlow::Continue(());
        }
        self.tell_listener(state);
        let elapsed = self.started.elapsed();
        let is_line_due = self.is_line_due(state, elapsed);
        if is_line_due {
            state.written.clone_from(&state.latest);
            state.written_at = elapsed;
        }
        let report = state.latest.as_ref().map(|latest| self.fit_to_show(latest));
        // A blocked stderr must not hold up the command, or its answer.
        drop(guard);

        if let (Some(bar), Some(report)) = (&self.bar, &report) {
            bar.show(report);
        }
        if is_line_due {
            // A heartbeat needs no report, and the empty one reads "running".
            let line = format!("[{}s] {}\n", elapsed.as_secs(), report.unwrap_or_default());
            let _ = self.without_bar(|| sys::unlocked_stderr()?.write_all(line.as_bytes()));
        }
        ControlFlow::Continue(())
    }

    fn is_line_due(&self, state: &Shown, elapsed: Duration) -> bool {
        let silence = elapsed.saturating_sub(state.written_at);
        if self.heartbeat.is_some_and(|interval| silence >= interval) {
            return true;
        }
        if self.bar.is_some() || self.listener.get().is_some() {
            return false;
        }
        state.written != state.latest && silence >= LINE_EVERY
    }

    fn fit_to_show(&self, report: &ProgressReport) -> ProgressReport {
        let mut message = report.message.clone();
        self.secrets.redact(&mut message);
        let message = printable(&message.chars().take(LONGEST_MESSAGE).collect::<String>());
        ProgressReport { message, ..*report }
    }
}

fn tick_until_over(progress: &Weak<Progress>) {
    sync::sleep(TICK);
    while progress.upgrade().is_some_and(|progress| progress.tick().is_continue()) {
        sync::sleep(TICK);
    }
}

impl Display for ProgressReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.message.is_empty() { "running" } else { &self.message })?;
        match (self.done, self.total) {
            (0, None) => Ok(()),
            (done, None) => write!(f, " ({done})"),
            (done, Some(total)) => write!(f, " ({done}/{total})"),
        }
    }
}
