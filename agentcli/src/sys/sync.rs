//! Sharing state between threads, and making one wait.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Locks through poison: a command that panicked must still get its answer.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a deadline. On Linux each signal makes `thread::sleep` a little longer, so under a
/// flood of them it may never end.
pub(crate) fn sleep(time: Duration) {
    let unshared = Mutex::new(());
    drop(Condvar::new().wait_timeout_while(lock(&unshared), time, |()| true));
}

/// A fact that becomes true once, and that any thread may ask about.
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
