//! Running calls: each followed on a thread of the pool, a bounded number at once, and all of them answered.

use crate::call::{Call, ProgressReport, Settings, StopReason};
use crate::error::{Code, Error, Exit};
use crate::mcp::protocol::transport::Backlog;
use crate::mcp::tool_call::result;
use crate::mcp::tool_call::{Job, Shared};
use crate::output::Warning;
use crate::run::Outcome;
use rmcp::model::CallToolResult;
use std::future::pending;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tokio::sync::{Semaphore, SemaphorePermit, oneshot, watch};
use tokio::{select, task, time};

const MAX_RUNNING: usize = 64;
/// How long a call waits for its turn while no other call gets one.
const PATIENCE: Duration = Duration::from_secs(10);

pub(crate) struct Calls {
    pub(crate) shared: Shared,
    backlog: Arc<Backlog>,
    turns: Semaphore,
    turns_given: AtomicU64,
}

impl Calls {
    pub(crate) fn new(shared: Shared, backlog: Arc<Backlog>) -> Self {
        Self { shared, backlog, turns: Semaphore::new(MAX_RUNNING), turns_given: AtomicU64::new(0) }
    }

    /// `reports` gets the call's progress. `cancelled` ends when the client cancels the call.
    pub(crate) async fn answer(
        self: &Arc<Self>,
        job: Job,
        reports: Option<watch::Sender<ProgressReport>>,
        cancelled: impl Future<Output = ()>,
    ) -> CallToolResult {
        let started = Instant::now();
        let command = Some(job.tool.path.clone());
        let told_to_stop = async {
            select! {
                stop = self.shared.server.stopped() => stop,
                () = cancelled => StopReason::Client,
            }
        };
        self.supervise(job, reports, told_to_stop).await.unwrap_or_else(|error| {
            let call = Call::new(Settings { command, ..Settings::default() }, started);
            result::of(Outcome::Failed(error), None, &call)
        })
    }

    /// Fails if the call did not get as far as being resolved.
    async fn supervise(
        self: &Arc<Self>,
        job: Job,
        reports: Option<watch::Sender<ProgressReport>>,
        told_to_stop: impl Future<Output = StopReason>,
    ) -> Result<CallToolResult, Error> {
        let mut told_to_stop = pin!(told_to_stop);
        let _turn = select! {
            biased;
            stop = &mut told_to_stop => return Err(stop.error()),
            turn = self.turn() => turn?,
        };
        while self.backlog.is_full() {
            select! {
                stop = &mut told_to_stop => return Err(stop.error()),
                () = time::sleep(Backlog::POLL) => {}
            }
        }
        let (begun, call) = oneshot::channel();
        let (finished, mut answer) = oneshot::channel();
        let (calls, tool) = (Arc::clone(self), Arc::clone(&job.tool));
        let thread = task::spawn_blocking(move || {
            let tell_call = |call: Arc<Call>| {
                if let Some(reports) = reports {
                    call.progress.send_to(move |report| _ = reports.send(report.clone()));
                }
                begun.send(call).is_ok()
            };
            let _ = job.run(&calls.shared, tell_call).map(|outcome| finished.send(outcome));
        });
        let call = select! {
            biased;
            call = call => call.map_err(|_| lost())?,
            // Its thread may be stuck on a hung mount. If not, dropping `call` tells it not to go on.
            stop = &mut told_to_stop => return Err(stop.error()),
        };

        let timed_out = async {
            loop {
                match call.deadline() {
                    Some((Duration::ZERO, stop)) => return stop,
                    Some((time_left, _)) => time::sleep(time_left).await,
                    None => pending().await,
                }
            }
        };
        let ended = select! {
            biased;
            // Judged here, on the thread that handles signals, so that none is still on its way.
            outcome = &mut answer => Ok(outcome.map_err(|_| lost())?.unless_stopped(&call)),
            stop = told_to_stop => Err(stop),
            stop = timed_out => Err(stop),
        };
        let ended = match ended {
            // Handing it to another thread would take longer than the work.
            Ok(outcome) if outcome.is_short() => {
                return Ok(result::of(outcome, tool.output_schema.as_ref(), &call));
            }
            ended => ended,
        };
        let answering = task::spawn_blocking(move || {
            let outcome = ended.unwrap_or_else(|stop| {
                call.stop_command(stop, &mut crate::call::sleep, &|| !thread.is_finished());
                let late = answer.try_recv().ok();
                if late.is_none() {
                    let message = "the command has not returned, and may yet change things";
                    call.warn_once(Warning::new(Code::StillRunning, message));
                }
                Outcome::Stopped(stop, late.map(Box::new))
            });
            result::of(outcome, tool.output_schema.as_ref(), &call)
        });
        answering.await.map_err(|_| lost())
    }

    /// Waits for as long as the queue moves.
    async fn turn(&self) -> Result<SemaphorePermit<'_>, Error> {
        let mut turn = pin!(self.turns.acquire());
        loop {
            let given = self.turns_given.load(Relaxed);
            if let Ok(turn) = time::timeout(PATIENCE, &mut turn).await {
                self.turns_given.fetch_add(1, Relaxed);
                return turn.map_err(|_| lost());
            }
            if self.turns_given.load(Relaxed) == given {
                let seconds = PATIENCE.as_secs();
                let message =
                    format!("{MAX_RUNNING} calls are running, and none has ended in {seconds} s");
                return Err(Error::coded(Exit::Unavailable, Code::ServerBusy, &message)
                    .with_suggestion("Wait for some of them or cancel them, then call again"));
            }
        }
    }
}

fn lost() -> Error {
    Error::general("the call ended without an answer")
}
