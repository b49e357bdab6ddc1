//! Seeing that a process gives exactly one answer, from whichever thread gets there first.

use super::write::AnswerWriter;
use crate::args::SetupGuard;
use crate::call::Call;
use crate::error::panics;
use crate::run::worker::Supervisor;
use crate::run::{Outcome, Request};
use crate::sys;
use crate::sys::process_tree::GRACE_PERIOD;
use crate::sys::sync::{self, lock};
use std::mem;
use std::process::ExitCode;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

/// The command's thread, the watcher's thread, the panic hook and the exit hook all share this.
pub(super) struct Answerer {
    pub(super) writer: AnswerWriter,
    state: Mutex<AnswerState>,
    state_changed: Condvar,
    /// What `setup` returned, which is dropped once the answer is written.
    setup_guards: Mutex<Vec<SetupGuard>>,
}

enum AnswerState {
    Running,
    /// The watcher will answer. The command leaves its outcome here, if it returns in time.
    Stopping(Option<Outcome>),
    /// The answer has been begun.
    Answered,
    /// The watcher has answered, and `App::run` is to return this.
    Returning(ExitCode),
}

impl Answerer {
    pub(super) fn new(call: &Arc<Call>, supervisor: Option<Supervisor>) -> Self {
        Self {
            writer: AnswerWriter::new(call, supervisor),
            state: Mutex::new(AnswerState::Running),
            state_changed: Condvar::new(),
            setup_guards: Mutex::default(),
        }
    }

    pub(super) fn call(&self) -> &Arc<Call> {
        &self.writer.call
    }

    pub(super) fn has_answered(&self) -> bool {
        matches!(*lock(&self.state), AnswerState::Answered | AnswerState::Returning(_))
    }

    /// Answers for a command that has returned, and clears up.
    pub(super) fn conclude(&self, request: Request<'_>, outcome: Outcome) -> ExitCode {
        // The process is about to end, so taking the command tree apart would be wasted work.
        mem::forget(request);
        let code = self.answer_once(outcome);
        self.drop_setup_guards();
        code.unwrap_or(ExitCode::FAILURE)
    }

    /// Answers, or returns `None` if that has been done. If the call is being stopped, this leaves
    /// the answer to the watcher, which usually ends the process.
    pub(super) fn answer_once(&self, outcome: Outcome) -> Option<ExitCode> {
        let mut state = lock(&self.state);
        match *state {
            AnswerState::Answered | AnswerState::Returning(_) => return None,
            // Ctrl-C reaches children too, and the command may fail of that before the watcher wakes.
            AnswerState::Running if sys::Signals::first_received().is_none() => {
                *state = AnswerState::Answered;
                drop(state);
                return Some(self.writer.write(outcome));
            }
            AnswerState::Running | AnswerState::Stopping(_) => {
                *state = AnswerState::Stopping(Some(outcome));
            }
        }
        loop {
            if let AnswerState::Returning(code) = *state {
                return Some(code);
            }
            state = self.state_changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

/// For the watcher.
impl Answerer {
    /// Takes over the duty to answer. Returns false if the answer has been begun.
    pub(super) fn begin_stopping(&self) -> bool {
        let mut state = lock(&self.state);
        if let AnswerState::Running = *state {
            *state = AnswerState::Stopping(None);
        }
        !matches!(*state, AnswerState::Answered)
    }

    /// Whether the command has been told to stop, and has not returned.
    pub(super) fn awaits_command(&self) -> bool {
        matches!(*lock(&self.state), AnswerState::Stopping(None))
    }

    /// What the command returned after it was told to stop.
    pub(super) fn take_late_outcome(&self) -> Option<Outcome> {
        match &mut *lock(&self.state) {
            AnswerState::Stopping(outcome) => outcome.take(),
            _ => None,
        }
    }

    /// Lets the command's thread return from `App::run`.
    pub(super) fn let_main_return(&self, code: ExitCode) {
        *lock(&self.state) = AnswerState::Returning(code);
        self.state_changed.notify_all();
    }
}

/// What `setup` returned.
impl Answerer {
    pub(super) fn keep_setup_guard(&self, guard: SetupGuard) {
        lock(&self.setup_guards).push(guard);
    }

    /// The last is dropped first, as with local variables.
    fn drop_setup_guards(&self) {
        let mut guards = mem::take(&mut *lock(&self.setup_guards));
        while let Some(guard) = guards.pop() {
            drop(guard);
        }
    }

    /// For when the command has not returned. A destructor may then wait for something that the
    /// command holds, so after a grace the process ends with `code`.
    pub(super) fn drop_setup_guards_or_exit(&self, code: u8) {
        if lock(&self.setup_guards).is_empty() {
            return;
        }
        let _ = sync::spawn_thread(move || {
            sync::sleep(GRACE_PERIOD);
            sys::exit_now(code)
        });
        let _ = panics::catch(|| {
            self.drop_setup_guards();
            Ok(())
        });
    }
}
