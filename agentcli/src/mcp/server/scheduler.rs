//! Deciding when a call may start. Every call gets an answer, even if it never starts.

use super::running_call::{RunningCall, call_lost};
use crate::call::{Call, ProgressReport, Settings, StopReason};
use crate::error::{Code, Error, Exit};
use crate::mcp::protocol::Backlog;
use crate::mcp::tool_call::{ServerContext, ToolCall, tool_result};
use crate::run::Outcome;
use rmcp::model::CallToolResult;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tokio::sync::{Semaphore, SemaphorePermit, watch};
use tokio::{select, time};

const MAX_RUNNING: usize = 64;
/// How long a call waits for a slot while no other call gets one.
const STALLED_QUEUE_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Scheduler {
    server: Arc<ServerContext>,
    backlog: Arc<Backlog>,
    /// Each running call holds one slot.
    slots: Semaphore,
    /// How many slots have ever been granted, which shows a waiting call whether the queue moves.
    slots_granted: AtomicU64,
}

impl Scheduler {
    pub(super) fn new(server: ServerContext, backlog: Arc<Backlog>) -> Self {
        Self {
            server: Arc::new(server),
            backlog,
            slots: Semaphore::new(MAX_RUNNING),
            slots_granted: AtomicU64::new(0),
        }
    }

    /// Runs `tool_call` when its turn comes, and sends its reports to `progress`. `cancelled`
    /// completes if the client cancels the call.
    pub(super) async fn run(
        &self,
        tool_call: ToolCall,
        progress: Option<watch::Sender<ProgressReport>>,
        cancelled: impl Future<Output = ()>,
    ) -> CallToolResult {
        let _pending = self.server.shutdown.add_pending_call();
        let started = Instant::now();
        let command = Some(tool_call.tool.command_name.clone());
        let stop_requested = async {
            select! {
                stop = self.server.shutdown.requested() => stop,
                () = cancelled => StopReason::Client,
            }
        };

        match self.try_run(tool_call, progress, stop_requested).await {
            Ok(result) => result,
            Err(error) => {
                let call = Call::new(Settings { command, ..Settings::default() }, started);
                tool_result(Outcome::Failed(error), None, &call)
            }
        }
    }

    /// Fails if there is no resolved call to answer for, as when it is stopped while it waits.
    async fn try_run(
        &self,
        tool_call: ToolCall,
        progress: Option<watch::Sender<ProgressReport>>,
        stop_requested: impl Future<Output = StopReason>,
    ) -> Result<CallToolResult, Error> {
        let mut stop_requested = pin!(stop_requested);

        let _slot = select! {
            biased;
            stop = &mut stop_requested => return Err(stop.error()),
            slot = self.wait_for_slot() => slot?,
        };
        while self.backlog.is_full() {
            select! {
                stop = &mut stop_requested => return Err(stop.error()),
                () = time::sleep(Backlog::POLL_INTERVAL) => {}
            }
        }

        let running = select! {
            biased;
            running = RunningCall::start(tool_call, Arc::clone(&self.server), progress) => running?,
            // The call's thread is not waited for, since it may be stuck on a hung mount.
            stop = &mut stop_requested => return Err(stop.error()),
        };
        running.finish(stop_requested).await
    }

    /// Waits for as long as the queue moves.
    async fn wait_for_slot(&self) -> Result<SemaphorePermit<'_>, Error> {
        let mut acquiring = pin!(self.slots.acquire());
        loop {
            let granted_before = self.slots_granted.load(Relaxed);
            if let Ok(slot) = time::timeout(STALLED_QUEUE_TIMEOUT, &mut acquiring).await {
                self.slots_granted.fetch_add(1, Relaxed);
                return slot.map_err(|_| call_lost());
            }
            if self.slots_granted.load(Relaxed) == granted_before {
                return Err(server_busy());
            }
        }
    }
}

fn server_busy() -> Error {
    let seconds = STALLED_QUEUE_TIMEOUT.as_secs();
    let message = format!("{MAX_RUNNING} calls are running, and none has ended in {seconds} s");
    Error::coded(Exit::Unavailable, Code::ServerBusy, &message)
        .with_suggestion("Wait for some of them or cancel them, then call again")
}
