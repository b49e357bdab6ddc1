//! A call that runs on a thread of tokio's blocking pool, as the server's async code watches it.

use crate::call::{Call, ProgressReport, StopReason};
use crate::error::{Code, Error};
use crate::mcp::tool_call::{ServerContext, ToolCall, tool_result};
use crate::mcp::tools::Tool;
use crate::output::Warning;
use crate::run::Outcome;
use crate::sys::process_tree::uninterrupted_pause;
use rmcp::model::CallToolResult;
use std::future::pending;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{oneshot, watch};
use tokio::task::{self, JoinHandle};
use tokio::{select, time};

pub(super) struct RunningCall {
    tool: Arc<Tool>,
    call: Arc<Call>,
    thread: JoinHandle<()>,
    outcome: oneshot::Receiver<Outcome>,
}

impl RunningCall {
    /// Starts the call's thread, and waits until that has resolved the call. If this future is
    /// dropped before then, the thread starts no worker.
    pub(super) async fn start(
        tool_call: ToolCall,
        server: Arc<ServerContext>,
        progress: Option<watch::Sender<ProgressReport>>,
    ) -> Result<Self, Error> {
        let tool = Arc::clone(&tool_call.tool);
        let (call_sender, resolved_call) = oneshot::channel();
        let (outcome_sender, outcome) = oneshot::channel();

        let on_resolved = move |call: Arc<Call>| {
            if let Some(progress) = progress {
                call.progress.send_to(move |report| _ = progress.send(report.clone()));
            }
            match call_sender.send(call) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        };
        let thread = task::spawn_blocking(move || {
            if let Some(outcome) = tool_call.run(&server, on_resolved) {
                let _ = outcome_sender.send(outcome);
            }
        });

        let call = resolved_call.await.map_err(|_| call_lost())?;
        Ok(Self { tool, call, thread, outcome })
    }

    /// Waits for the call's outcome. Stops the call if it times out or a stop is requested first.
    pub(super) async fn finish(
        mut self,
        stop_requested: impl Future<Output = StopReason>,
    ) -> Result<CallToolResult, Error> {
        let stop = select! {
            biased;
            outcome = &mut self.outcome => {
                return self.answer(outcome.map_err(|_| call_lost())?).await;
            }
            stop = stop_requested => stop,
            stop = timed_out(&self.call) => stop,
        };
        task::spawn_blocking(move || self.stop_and_answer(stop)).await.map_err(|_| call_lost())
    }

    async fn answer(self, outcome: Outcome) -> Result<CallToolResult, Error> {
        // This check runs on the thread that handles signals, so no signal is still on its way.
        let outcome = outcome.or_stopped(&self.call);

        // Handing a short answer to another thread would take longer than making it.
        if outcome.is_short() {
            return Ok(self.result(outcome));
        }
        task::spawn_blocking(move || self.result(outcome)).await.map_err(|_| call_lost())
    }

    /// Blocks while the command is given time to end.
    fn stop_and_answer(mut self, stop: StopReason) -> CallToolResult {
        self.call.stop_command(stop, &mut uninterrupted_pause, &|| !self.thread.is_finished());

        let late_outcome = self.outcome.try_recv().ok();
        if late_outcome.is_none() {
            let message = "the command has not returned, and may yet change things";
            self.call.warn_once(Warning::new(Code::StillRunning, message));
        }
        self.result(Outcome::Stopped(stop, late_outcome.map(Box::new)))
    }

    fn result(&self, outcome: Outcome) -> CallToolResult {
        tool_result(outcome, self.tool.output_schema.as_ref(), &self.call)
    }
}

/// Completes when `call` has no time left. The deadline can move, so it is read after each sleep.
async fn timed_out(call: &Call) -> StopReason {
    loop {
        match call.deadline() {
            Some((Duration::ZERO, stop)) => return stop,
            Some((time_left, _)) => time::sleep(time_left).await,
            None => pending().await,
        }
    }
}

/// The error for a call whose thread has panicked, or whose server is going away.
pub(super) fn call_lost() -> Error {
    Error::general("the call ended without an answer")
}
