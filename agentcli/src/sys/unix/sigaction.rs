//! Thin wrappers of the calls that choose what a signal does to this process.
//!
//! Every function here is async-signal-safe, so a signal handler or a forked child may call it.

use libc::{c_int, sighandler_t};
use std::{mem, ptr};

/// Returns `SIG_DFL`, `SIG_IGN`, or the address of the function that handles `signal`.
pub(super) fn current_handler(signal: c_int) -> sighandler_t {
    // SAFETY: all zeroes is a valid `sigaction`, and the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &raw mut action);
        action.sa_sigaction
    }
}

/// Installs `handler`, and returns the action that it replaces.
///
/// `handler` must be `SIG_DFL`, `SIG_IGN`, or the `framework_handler()` of `signals.rs`.
pub(super) fn set_handler(signal: c_int, handler: sighandler_t) -> libc::sigaction {
    // SAFETY: all zeroes is a valid `sigaction`, and the framework's handler is async-signal-safe.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handler;
        action.sa_flags = libc::SA_RESTART | libc::SA_SIGINFO;
        let mut previous = mem::zeroed();
        libc::sigaction(signal, &raw const action, &raw mut previous);
        previous
    }
}

/// Puts back the action that [`set_handler`] has returned.
pub(super) fn restore_action(signal: c_int, previous: &libc::sigaction) {
    // SAFETY: the system itself has filled in `previous`.
    unsafe { libc::sigaction(signal, previous, ptr::null_mut()) };
}

/// Lets `signal` do to this process what it does when it is not caught.
pub(super) fn raise_with_default_action(signal: c_int) {
    set_handler(signal, libc::SIG_DFL);
    // SAFETY: `raise` has no preconditions.
    unsafe { libc::raise(signal) };
}

/// Clears the signal mask of this thread, which may have been inherited from the parent process.
pub(super) fn unblock_all_signals() {
    // SAFETY: all zeroes is a valid `sigset_t`, and both pointers are to that live local.
    unsafe {
        let mut empty_set: libc::sigset_t = mem::zeroed();
        libc::sigemptyset(&raw mut empty_set);
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const empty_set, ptr::null_mut());
    }
}
