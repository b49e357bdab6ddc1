//! Stopping a call that is still running.

use crate::call::family::{GRACE, Pause};
use crate::call::{Call, Stop};
use std::thread;
use std::time::{Duration, Instant};

/// How long a command that never asks `cancelled()` gets, to notice that its child has died.
const BRIEF_GRACE: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_millis(5);

/// Tells the command to stop, ends its children, and gives it a while to return.
pub(crate) fn wind_down(call: &Call, stop: Stop, pause: Pause<'_>, is_running: &dyn Fn() -> bool) {
    call.cancel(stop);
    call.children.stop(pause);
    let children_gone = Instant::now();
    let has_time =
        || children_gone.elapsed() < if call.cooperative.is_set() { GRACE } else { BRIEF_GRACE };
    while is_running() && has_time() && pause(POLL) {}
}

/// A pause that nothing cuts short.
pub(crate) fn sleep(time: Duration) -> bool {
    thread::sleep(time);
    true
}
