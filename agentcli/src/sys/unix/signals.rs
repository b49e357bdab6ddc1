//! Signals to this process, on Unix.

use super::poll;
use crate::sys::Signal;
use libc::c_int;
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsRawFd, IntoRawFd};
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;
use std::{mem, ptr};

/// SIGINT, SIGTERM and SIGHUP, which a handler passes on through a pipe.
pub(crate) struct Signals(PipeReader);

static SIGNAL_PIPE: AtomicI32 = AtomicI32::new(-1);
static FIRST_SIGNAL: AtomicI32 = AtomicI32::new(0);

impl Signals {
    pub(crate) fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        SIGNAL_PIPE.store(writer.into_raw_fd(), SeqCst);
        Ok(Self(reader))
    }

    pub(crate) fn catch() {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            // A handler that `main` installed stays, and so does `nohup`'s choice. But a shell ignores
            // SIGINT in every background job unasked, and a harness must be able to cancel those.
            let current = current_handler(signal);
            if current != libc::SIG_DFL && (current != libc::SIG_IGN || signal == libc::SIGHUP) {
                continue;
            }
            // SAFETY: all zeroes is a valid `sigaction`, and the handler is async-signal-safe.
            unsafe {
                let mut action: libc::sigaction = mem::zeroed();
                action.sa_sigaction = handler_address();
                action.sa_flags = libc::SA_RESTART;
                libc::sigaction(signal, &raw const action, ptr::null_mut());
            }
        }
    }

    /// The first to arrive. It is known before any thread has woken to it.
    pub(crate) fn first() -> Option<Signal> {
        stop_signal(FIRST_SIGNAL.load(SeqCst))
    }

    /// The next signal. `None` when `time` has passed, and sometimes sooner.
    pub(crate) fn wait(&self, time: Option<Duration>) -> Option<Signal> {
        let mut number = [0];
        if poll(self.0.as_raw_fd(), libc::POLLIN, time) == 0
            || (&self.0).read_exact(&mut number).is_err()
        {
            return None;
        }
        stop_signal(number[0].into())
    }
}

fn stop_signal(number: c_int) -> Option<Signal> {
    match number {
        libc::SIGINT => Some(Signal::Interrupt),
        libc::SIGTERM => Some(Signal::Terminate),
        libc::SIGHUP => Some(Signal::HangUp),
        _ => None,
    }
}

fn current_handler(signal: c_int) -> libc::sighandler_t {
    // SAFETY: all zeroes is a valid `sigaction`, and the call, which is async-signal-safe, only
    // fills it in.
    unsafe {
        let mut current: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &raw mut current);
        current.sa_sigaction
    }
}

fn handler_address() -> libc::sighandler_t {
    (on_signal as extern "C" fn(c_int)) as libc::sighandler_t
}

extern "C" fn on_signal(signal: c_int) {
    // A command that has installed its own handler owns the signal, even if that handler chains to
    // this one, as tokio's does.
    if current_handler(signal) == handler_address() {
        let _ = FIRST_SIGNAL.compare_exchange(0, signal, SeqCst, SeqCst);
        let number = u8::try_from(signal).unwrap_or_default();
        // SAFETY: `write` is async-signal-safe, and reads one byte of a live local.
        unsafe { libc::write(SIGNAL_PIPE.load(SeqCst), (&raw const number).cast(), 1) };
    }
}
