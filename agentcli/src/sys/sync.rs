//! Starting a thread, locking, sleeping, and a flag that threads share.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Runs `work` on a new thread.
pub(crate) fn spawn_thread(work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    spawn_boxed(Box::new(work))
}

/// This is not generic, so that a program holds the code that starts a thread only once.
fn spawn_boxed(work: Box<dyn FnOnce() + Send>) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().spawn(work)
}

/// Locks `mutex` even if it is poisoned, because a call must be answered after its command panics.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Like `thread::sleep`, but ends on time however many signals arrive.
///
/// On Linux each signal makes `thread::sleep` a little longer, so under a flood of signals it may
/// never return. A wait on a condition variable has a fixed deadline.
pub(crate) fn sleep(duration: Duration) {
    let mutex = Mutex::new(());
    let never_notified = Condvar::new();
    drop(never_notified.wait_timeout_while(lock(&mutex), duration, |()| true));
}

/// A flag that any thread can set or read, and that is never cleared.
#[derive(Default)]
pub(crate) struct Latch(AtomicBool);

impl Latch {
    pub(crate) fn set(&self) {
        self.0.store(true, SeqCst);
    }

    pub(crate) fn is_set(&self) -> bool {
        self.0.load(SeqCst)
    }
}
