//! Waiting, in async code, for the server to be told to stop.

use crate::call::{Call, StopReason};
use std::sync::Arc;
use tokio::sync::Notify;

pub(crate) struct Halt {
    /// The `mcp` command's own call. When that stops, all do.
    pub(crate) call: Arc<Call>,
    told: Arc<Notify>,
}

impl Halt {
    pub(crate) fn of(call: &Arc<Call>) -> Arc<Self> {
        let told = Arc::new(Notify::new());
        let teller = Arc::clone(&told);
        call.on_cancel(move || teller.notify_waiters());
        Arc::new(Self { call: Arc::clone(call), told })
    }

    /// The server then still answers the calls that were stopped, so it is worth waiting for.
    pub(crate) async fn stopped(&self) -> StopReason {
        loop {
            let told = self.told.notified();
            match self.call.poll_stop_reason() {
                Some(stop) => return stop,
                None => told.await,
            }
        }
    }
}
