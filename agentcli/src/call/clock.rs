//! A call's time, which does not run out while a person is thinking or the answer is being made.

use super::Call;
use super::stop_reason::StopReason;
use crate::sys::sync::lock;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

/// How long the answer of a worker whose command is over may take. Only a hang needs this much.
const LONGEST_ANSWERING: Duration = Duration::from_secs(60);

pub(crate) struct Clock {
    pub(crate) started: Instant,
    questions: Mutex<Questions>,
    answering_since: OnceLock<Instant>,
}

/// The time that a person takes over questions, which does not count against the timeout.
#[derive(Default)]
struct Questions {
    time_on_answered: Duration,
    open_since: Option<Instant>,
}

impl Clock {
    pub(super) fn new(started: Instant) -> Self {
        Self { started, questions: Mutex::default(), answering_since: OnceLock::new() }
    }

    /// Notes that the worker's command is over, and only the answer is left to make.
    pub(crate) fn start_answering(&self) {
        self.answering_since.get_or_init(Instant::now);
    }

    /// How much longer that answer is waited for. Zero if it has not been begun.
    pub(super) fn time_left_to_answer(&self) -> Duration {
        match self.answering_since.get() {
            Some(since) => LONGEST_ANSWERING.saturating_sub(since.elapsed()),
            None => Duration::ZERO,
        }
    }

    pub(super) fn is_waiting_for_person(&self) -> bool {
        lock(&self.questions).open_since.is_some()
    }

    fn time_worked(&self) -> Duration {
        let questions = lock(&self.questions);
        let mut waited = questions.time_on_answered;
        if let Some(since) = questions.open_since {
            waited += since.elapsed();
        }
        self.started.elapsed().saturating_sub(waited)
    }
}

impl Call {
    /// The time until the timeout, and the reason to stop with then.
    pub(crate) fn deadline(&self) -> Option<(Duration, StopReason)> {
        let limit = self.settings.timeout?;
        let left = limit.saturating_sub(self.clock.time_worked());
        Some((left.max(self.clock.time_left_to_answer()), StopReason::Timeout(limit)))
    }

    /// Runs `ask` with the timeout's clock stopped, and no progress on the screen.
    pub(crate) fn wait_for_person<T>(&self, ask: impl FnOnce() -> T) -> T {
        let since = Instant::now();
        lock(&self.clock.questions).open_since = Some(since);
        let answer = self.progress.silenced(ask);
        let mut questions = lock(&self.clock.questions);
        questions.time_on_answered += since.elapsed();
        questions.open_since = None;
        answer
    }
}
