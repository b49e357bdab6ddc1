//! Waiting, in async code, for the server to be told to stop, and for its calls to be answered.

use crate::call::{Call, StopReason};
use std::sync::Arc;
use tokio::sync::{Notify, watch};

pub(crate) struct Shutdown {
    /// The call of the `mcp` command itself. When it is cancelled, so is every tool call.
    pub(crate) server_call: Arc<Call>,
    cancelled: Arc<Notify>,
    /// Each call that has no answer yet holds a receiver of this. Nothing is ever sent.
    pending_calls: watch::Sender<()>,
}

/// Keeps the session open until it is dropped.
pub(crate) type PendingCall = watch::Receiver<()>;

impl Shutdown {
    pub(crate) fn new(server_call: &Arc<Call>) -> Self {
        let cancelled = Arc::new(Notify::new());
        let notifier = Arc::clone(&cancelled);
        server_call.on_cancel(move || notifier.notify_waiters());
        Self {
            server_call: Arc::clone(server_call),
            cancelled,
            pending_calls: watch::Sender::new(()),
        }
    }

    pub(crate) fn add_pending_call(&self) -> PendingCall {
        self.pending_calls.subscribe()
    }

    /// Completes once no call is pending.
    pub(super) async fn calls_answered(&self) {
        self.pending_calls.closed().await;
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
