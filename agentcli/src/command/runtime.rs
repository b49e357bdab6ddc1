//! The tokio runtime of one call, started by its first `async` hook.

use crate::command::Context;
use crate::error::Error;
use std::sync::OnceLock;
use std::{io, panic, thread};
use tokio::runtime::{Builder, Handle, Runtime};

/// Shared by a call's hooks, so that what `before` connects still works in `run`.
#[derive(Default)]
pub(crate) struct Lazy(OnceLock<io::Result<Runtime>>);

impl Drop for Lazy {
    fn drop(&mut self) {
        // A plain drop would wait for blocked tasks, and panics inside another runtime.
        if let Some(Ok(runtime)) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

/// Runs an `async` hook. It is made on the thread that polls it, so it need not be `Send`.
pub fn block_on<T, F>(cx: &Context, hook: impl FnOnce() -> F + Send) -> Result<T, Error>
where
    T: Send,
    F: Future<Output = Result<T, Error>>,
{
    let runtime = cx.runtime.0.get_or_init(|| Builder::new_multi_thread().enable_all().build());
    let runtime = runtime
        .as_ref()
        .map_err(|cause| Error::general(format!("cannot start the async runtime: {cause}")))?;
    if Handle::try_current().is_err() {
        return runtime.block_on(hook());
    }
    // The caller is async itself, as in `#[tokio::test]`, and runtimes do not nest on one thread.
    thread::scope(|scope| scope.spawn(|| runtime.block_on(hook())).join())
        .unwrap_or_else(|payload| panic::resume_unwind(payload))
}
