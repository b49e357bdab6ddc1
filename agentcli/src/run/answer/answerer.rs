//! Owning the process: its stdout, its panic hook and its exit hook.
//!
//! Their one purpose is that exactly one answer is given, by whichever thread gets there first.

use crate::args::Kept;
use crate::call::Call;
use crate::error::panics;
use crate::output::write_to_stderr;
use crate::run::worker::{Note, Supervisor};
use crate::run::{Outcome, Request};
use crate::sys;
use crate::sys::family::GRACE;
use crate::sys::sync::{self, lock};
use std::panic::PanicHookInfo;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::{mem, panic, thread};

/// For the hooks, which take no argument.
static OWNER: Mutex<Option<Arc<Owner>>> = Mutex::new(None);

pub(super) struct Owner {
    pub(super) call: Arc<Call>,
    /// Set in a worker.
    pub(super) supervisor: Option<Arc<Supervisor>>,
    pub(super) stage: Mutex<Stage>,
    pub(super) stage_changed: Condvar,
    /// What `setup` returned.
    pub(super) kept: Mutex<Vec<Kept>>,
    /// The answer is being cut and saved, or handed to the supervisor. That waits for no reader of stdout.
    pub(super) is_composing: AtomicBool,
    process_id: u32,
}

pub(super) enum Stage {
    Running,
    /// The watcher will answer. The command leaves its outcome here, if it returns in time.
    Stopping(Option<Outcome>),
    Answered,
    /// The watcher has answered, and `App::run` is to return this.
    Returning(ExitCode),
}

/// std has no way to read the number.
pub(crate) fn exit_number(code: ExitCode) -> u8 {
    (0..=u8::MAX).find(|number| ExitCode::from(*number) == code).unwrap_or(1)
}

impl Owner {
    /// Moves stdout out of the command's reach.
    pub(super) fn new(call: &Arc<Call>, supervisor: Option<Supervisor>) -> Self {
        if let Ok(real) = sys::divert_stdout() {
            call.stdout.real.get_or_init(|| real);
        }
        Self {
            call: Arc::clone(call),
            supervisor: supervisor.map(Arc::new),
            stage: Mutex::new(Stage::Running),
            stage_changed: Condvar::new(),
            kept: Mutex::default(),
            is_composing: false.into(),
            process_id: std::process::id(),
        }
    }

    /// Does all that needs no thread.
    pub(super) fn take_over(call: &Arc<Call>, supervisor: Option<Supervisor>) -> Arc<Self> {
        let owner = Arc::new(Self::new(call, supervisor));
        call.children.own_process();
        *lock(&OWNER) = Some(Arc::clone(&owner));
        sys::on_exit(exited_early);
        owner
    }

    pub(super) fn tell_supervisor(&self, note: &Note) {
        if let Some(supervisor) = &self.supervisor {
            supervisor.tell(note);
        }
    }

    /// The supervisor, if it is the one to answer.
    pub(super) fn captor(&self) -> Option<&Arc<Supervisor>> {
        self.supervisor.as_ref().filter(|_| self.call.settings.mode.supervisor_answers())
    }

    pub(super) fn conclude(&self, request: Request<'_>, outcome: Outcome) -> ExitCode {
        // The process is about to end, so taking the command tree apart would be wasted work.
        mem::forget(request);
        let code = self.finish(outcome);
        self.drop_kept();
        code.unwrap_or(ExitCode::FAILURE)
    }

    /// Answers, unless that is done. If the call is being stopped, leaves it to the watcher, which
    /// usually ends the process.
    fn finish(&self, outcome: Outcome) -> Option<ExitCode> {
        let mut stage = lock(&self.stage);
        match *stage {
            Stage::Answered | Stage::Returning(_) => return None,
            // Ctrl-C reaches children too, and the command may fail of that before the watcher wakes.
            Stage::Running if sys::Signals::first().is_none() => {
                *stage = Stage::Answered;
                drop(stage);
                return Some(self.answer(outcome));
            }
            Stage::Running | Stage::Stopping(_) => *stage = Stage::Stopping(Some(outcome)),
        }
        loop {
            if let Stage::Returning(code) = *stage {
                return Some(code);
            }
            stage = self.stage_changed.wait(stage).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// The last first, as with local variables.
    fn drop_kept(&self) {
        let kept = mem::take(&mut *lock(&self.kept));
        kept.into_iter().rev().for_each(drop);
    }

    /// The same, while the command has not returned. A destructor may then wait for something that
    /// the command holds, so after a grace the process ends with `code`.
    pub(super) fn drop_kept_in_haste(&self, code: u8) {
        if lock(&self.kept).is_empty() {
            return;
        }
        let _ = thread::Builder::new().spawn(move || {
            sync::sleep(GRACE);
            sys::exit_now(code)
        });
        let _ = panics::catch(|| {
            self.drop_kept();
            Ok(())
        });
    }

    /// The owner of this process; a forked copy has none.
    fn current() -> Option<Arc<Self>> {
        lock(&OWNER).clone().filter(|owner| owner.process_id == std::process::id())
    }
}

/// Call it before any of the author's code runs, which includes building clap's tree.
pub(crate) fn hook_panics() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        panics::remember(info);
        if !(panics::is_failed_print(info.payload()) && sys::stdout_reader_left()) {
            match redacted_report(info) {
                Some(report) => write_to_stderr(&report),
                None => earlier(info),
            }
        }
        // Nothing will be caught, so this is the last chance to answer.
        if cfg!(panic = "abort")
            && let Some(owner) = Owner::current()
            && let Some(code) = owner.finish(Outcome::Failed(panics::to_error(info.payload())))
        {
            sys::exit_now(exit_number(code));
        }
    }));
}

/// What to print in place of the usual report, if that would show a secret.
fn redacted_report(info: &PanicHookInfo<'_>) -> Option<String> {
    let report = format!("{info}\n");
    let mut redacted = report.clone();
    Owner::current()?.call.secrets.redact(&mut redacted);
    Some(redacted).filter(|redacted| *redacted != report)
}

/// Answers for a command that called `process::exit`. Not every system tells the `status`.
fn exited_early(status: Option<i32>) {
    let Some(owner) = Owner::current() else { return };
    if matches!(*lock(&owner.stage), Stage::Answered | Stage::Returning(_)) {
        return;
    }
    if owner.call.command_owns_stdout() {
        return owner.drop_kept_in_haste(status.and_then(|it| it.try_into().ok()).unwrap_or(1));
    }
    let has_failed = owner.finish(Outcome::of_exit(status)).is_some();
    owner.drop_kept_in_haste(has_failed.into());
    if has_failed {
        sys::exit_now(1);
    }
}
