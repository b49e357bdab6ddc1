//! `App::run`: the pipeline, owning the process.
//!
//! This takes over stdout, the signal handlers, the panic hook and the exit hook.
//! Their one purpose is that exactly one answer is given, by whichever thread gets there first.

mod answer;
mod audience;
mod watch;

pub(crate) use audience::usual_settings;

use crate::args::{CommandLine, Program};
use crate::call::{Call, Destination, Format};
use crate::error::{Error, panics};
use crate::pipeline::{Outcome, Request};
use crate::sync::lock;
use crate::sys::{self, Blocking};
use crate::worker::{Supervisor, Worker};
use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::{env, mem, panic, thread};

/// For the hooks, which take no argument.
static OWNER: Mutex<Option<Arc<Owner>>> = Mutex::new(None);

struct Owner {
    call: Arc<Call>,
    /// Set in a worker.
    supervisor: Option<Arc<dyn Supervisor>>,
    stage: Mutex<Stage>,
    /// The answer is being cut and saved, or handed to the supervisor. That waits for no reader of stdout.
    is_composing: AtomicBool,
    process_id: u32,
}

enum Stage {
    Running,
    /// The watcher will answer. The command leaves its outcome here, if it returns in time.
    Stopping(Option<Outcome>),
    Answered,
}

pub(crate) fn run(program: &Program) -> ExitCode {
    run_line(program, &env::args_os().collect::<Vec<_>>())
}

pub(crate) fn run_line(program: &Program, argv: &[OsString]) -> ExitCode {
    // Before stdout is diverted, while it still tells who is reading.
    let settings = usual_settings();
    own(None, || Request::read(program, argv, settings), Request::run)
}

/// Takes over the process, and gives one answer to the request that `read` makes and `run` runs.
pub(crate) fn own<'a>(
    supervisor: Option<Arc<dyn Supervisor>>,
    read: impl FnOnce() -> Request<'a>,
    run: impl FnOnce(&mut Request<'a>, &dyn Fn()) -> Outcome,
) -> ExitCode {
    let stdout = sys::divert_stdout().ok();
    hook_panics();

    let mut request = read();
    let owner = Arc::new(Owner::new(&request.call, stdout, supervisor));
    owner.call.children.own_process();
    if let Some(supervisor) = &owner.supervisor {
        owner.call.children.share_marker(supervisor.marker().to_owned());
    }
    *lock(&OWNER) = Some(Arc::clone(&owner));
    sys::on_exit(exited_early);
    watch::start(&owner);
    if let Some(supervisor) = owner.captor().cloned() {
        owner.call.progress.send_to(move |report| supervisor.pass_on(report));
    }
    owner.call.progress.start();

    let outcome = run(&mut request, &|| {
        owner.supervisor.iter().for_each(|supervisor| supervisor.announce_answer());
        owner.restore_stdout();
    });
    // The process is about to end, so taking the command tree apart would be wasted work.
    mem::forget(request);
    owner.finish(outcome).unwrap_or(ExitCode::FAILURE)
}

/// Has `worker` run the request with the caller's own streams, and answers only if it does not.
pub(crate) fn relay(request: &Request<'_>, worker: Result<Worker, Error>) -> ExitCode {
    let call = &request.call;
    let outcome = worker.and_then(|worker| worker.relay(call)).unwrap_or_else(Outcome::Failed);
    if call.settings.format != Format::Json {
        call.stdout.is_commands.set();
    }
    Owner::new(call, sys::divert_stdout().ok(), None).answer(outcome)
}

/// Answers the request with what the worker that `capture` starts has printed.
pub(crate) fn supervise<'a>(
    request: Request<'a>,
    capture: impl FnOnce(&CommandLine<'a>, &Call) -> Result<Outcome, Error>,
) -> ExitCode {
    sys::Signals::take_from_main();
    own(
        None,
        || request,
        |request, _| {
            request
                .line()
                .and_then(|line| capture(line, &request.call))
                .unwrap_or_else(Outcome::Failed)
        },
    )
}

/// std has no way to read the number.
pub(crate) fn exit_number(code: ExitCode) -> u8 {
    (0..=u8::MAX).find(|number| ExitCode::from(*number) == code).unwrap_or(1)
}

impl Owner {
    fn new(
        call: &Arc<Call>,
        stdout: Option<Blocking>,
        supervisor: Option<Arc<dyn Supervisor>>,
    ) -> Self {
        let (call, stage) = (Arc::clone(call), Mutex::new(Stage::Running));
        if let Some(real) = stdout {
            call.stdout.real.get_or_init(|| real);
        }
        Self { call, supervisor, stage, is_composing: false.into(), process_id: std::process::id() }
    }

    /// The supervisor, if it is the one to answer.
    fn captor(&self) -> Option<&Arc<dyn Supervisor>> {
        let is_captured = self.call.settings.destination == Destination::Supervisor;
        self.supervisor.as_ref().filter(|_| is_captured)
    }

    /// Answers, unless that is done. If the call is being stopped, leaves it to the watcher, which
    /// ends the process.
    fn finish(&self, outcome: Outcome) -> Option<ExitCode> {
        let mut stage = lock(&self.stage);
        match *stage {
            Stage::Answered => None,
            // Ctrl-C reaches children too, and the command may fail of that before the watcher wakes.
            Stage::Running if sys::Signals::first().is_none() => {
                *stage = Stage::Answered;
                drop(stage);
                Some(self.answer(outcome))
            }
            Stage::Running | Stage::Stopping(_) => {
                *stage = Stage::Stopping(Some(outcome));
                drop(stage);
                loop {
                    thread::park();
                }
            }
        }
    }

    /// The owner of this process; a forked copy has none.
    fn current() -> Option<Arc<Self>> {
        lock(&OWNER).clone().filter(|owner| owner.process_id == std::process::id())
    }
}

fn hook_panics() {
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        panics::remember(info);
        if !(panics::is_failed_print(info.payload()) && sys::stdout_reader_left()) {
            earlier(info);
        }
        // Nothing will be caught, so this is the last chance to answer.
        if cfg!(panic = "abort")
            && let Some(owner) = Owner::current()
            && let Some(code) = owner.finish(Outcome::Failed(panics::error(info.payload())))
        {
            sys::exit_now(exit_number(code));
        }
    }));
}

/// Answers for a command that called `process::exit`. Not every system tells the `status`.
fn exited_early(status: Option<i32>) {
    let Some(owner) = Owner::current() else { return };
    if owner.call.is_raw() || matches!(*lock(&owner.stage), Stage::Answered) {
        return;
    }
    let outcome = Outcome::of_exit(status, &owner.call);
    if owner.finish(outcome).is_some_and(|code| code != ExitCode::SUCCESS) {
        sys::exit_now(1);
    }
}
