//! Waiting, in async code, for the server to be told to stop.

use crate::call::{Call, StopReason};
use std::sync::Arc;
use tokio::sync::Notify;

pub(crate) struct Shutdown {
    /// The call of the `mcp` command itself. When it is cancelled, so is every tool call.
    pub(crate) server_call: Arc<Call>,
    cancelled: Arc<Notify>,
}

impl Shutdown {
    pub(crate) fn new(server_call: &Arc<Call>) -> Self {
        let cancelled = Arc::new(Notify::new());
        let notifier = Arc::clone(&cancelled);
        server_call.on_cancel(move || notifier.notify_waiters());
        Self { server_call: Arc::clone(server_call), cancelled }
    }

    /// Tells the server to stop, because its client has gone.
    pub(super) fn client_left(&self) {
        self.server_call.cancel(StopReason::Client);
    }

    /// Completes once the server has been told to stop. The server goes on after that, to answer
    /// the calls that were stopped.
    pub(crate) async fn requested(&self) -> StopReason {
        loop {
            // Listening begins before the check, so that no cancellation falls between the two.
            let cancelled = self.cancelled.notified();
            match self.server_call.poll_stop_reason() {
                Some(stop) => return stop,
                None => cancelled.await,
            }
        }
    }
}
