//! The tokio runtime of one call.

use crate::error::Error;
use std::sync::OnceLock;
use std::{io, panic, thread};
use tokio::runtime::{Builder, Handle, Runtime};

/// A runtime that the call's first `async` hook starts. All the call's hooks share it, so that a
/// connection that `before` opens still works in `run`.
#[derive(Default)]
pub(super) struct LazyRuntime(OnceLock<io::Result<Runtime>>);

impl LazyRuntime {
    /// Runs the future that `hook` makes to its end.
    pub(super) fn block_on<T, F>(&self, hook: impl FnOnce() -> F + Send) -> Result<T, Error>
    where
        T: Send,
        F: Future<Output = Result<T, Error>>,
    {
        let runtime = self.get_or_start()?;
        if Handle::try_current().is_err() {
            return runtime.block_on(hook());
        }

        // This thread is in a runtime already, as in `#[tokio::test]`, and runtimes do not nest.
        match thread::scope(|scope| scope.spawn(|| runtime.block_on(hook())).join()) {
            Ok(result) => result,
            Err(payload) => panic::resume_unwind(payload),
        }
    }

    fn get_or_start(&self) -> Result<&Runtime, Error> {
        match self.0.get_or_init(|| Builder::new_multi_thread().enable_all().build()) {
            Ok(runtime) => Ok(runtime),
            Err(cause) => Err(Error::general(format!("cannot start the async runtime: {cause}"))),
        }
    }
}

impl Drop for LazyRuntime {
    fn drop(&mut self) {
        // A plain drop would wait for blocked tasks, and would panic inside another runtime.
        if let Some(Ok(runtime)) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}
