//! A call's time, which does not run out while a person is thinking or the answer is being made.

use super::{Call, StopReason};
use crate::sys::sync::lock;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

/// How long the answer of a worker that has finished may take. Only a hang needs this much.
const LONGEST_CONCLUSION: Duration = Duration::from_secs(60);

pub(crate) struct Clock {
    pub(crate) started: Instant,
    /// How long a person took over the questions so far, and since when one has been open.
    thinking: Mutex<(Duration, Option<Instant>)>,
    concluding: OnceLock<Instant>,
}

impl Clock {
    pub(super) fn since(started: Instant) -> Self {
        Self { started, thinking: Mutex::default(), concluding: OnceLock::new() }
    }

    /// Notes that the worker's command is over, and only the answer is left to make.
    pub(crate) fn start_answering(&self) {
        self.concluding.get_or_init(Instant::now);
    }

    /// How much longer that answer is waited for. Zero if it has not been begun.
    pub(super) fn time_left_to_answer(&self) -> Duration {
        let left = |since: &Instant| LONGEST_CONCLUSION.saturating_sub(since.elapsed());
        self.concluding.get().map(left).unwrap_or_default()
    }

    pub(super) fn is_waiting_for_person(&self) -> bool {
        lock(&self.thinking).1.is_some()
    }
}

impl Call {
    /// The time until the timeout, and the stop that it then causes.
    pub(crate) fn deadline(&self) -> Option<(Duration, StopReason)> {
        let limit = self.settings.timeout?;
        let (thought, since) = *lock(&self.clock.thinking);
        let excused = thought + since.map_or(Duration::ZERO, |since| since.elapsed());
        let worked = self.clock.started.elapsed().saturating_sub(excused);
        let left = limit.saturating_sub(worked).max(self.clock.time_left_to_answer());
        Some((left, StopReason::Timeout(limit)))
    }

    /// Runs `ask` with the timeout's clock stopped, and no progress on the screen.
    pub(crate) fn wait_for_person<T>(&self, ask: impl FnOnce() -> T) -> T {
        let since = Instant::now();
        lock(&self.clock.thinking).1 = Some(since);
        let answer = self.progress.quiet(ask);
        let mut thinking = lock(&self.clock.thinking);
        *thinking = (thinking.0 + since.elapsed(), None);
        answer
    }
}
