//! Receiving console events as signals, on Windows. Ctrl-C stands for SIGINT, and every other event
//! for SIGTERM.

use super::stop_event;
use crate::sys::signal::Signal;
use crate::sys::sync::lock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;
use std::{io, thread};
use windows_sys::Win32::Foundation::{FALSE, TRUE};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

static SIGNAL_SENDER: Mutex<Option<Sender<Signal>>> = Mutex::new(None);
static FIRST_SIGNAL: OnceLock<Signal> = OnceLock::new();

/// The receiver of the signals that this process catches.
pub(crate) struct Signals {
    receiver: Receiver<Signal>,
}

impl Signals {
    /// Creates the receiver. In a worker, the supervisor's request to stop arrives as SIGTERM.
    pub(crate) fn new(supervisor_pid: Option<u32>) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        *lock(&SIGNAL_SENDER) = Some(sender);
        if supervisor_pid.is_some() {
            stop_event::listen(|| {
                deliver(Signal::Terminate);
            })?;
        }
        Ok(Self { receiver })
    }

    /// Catches the console's events.
    pub(crate) fn catch() {
        // SAFETY: a function lives as long as the process.
        unsafe { SetConsoleCtrlHandler(Some(handle_console_event), TRUE) };
    }

    /// Does nothing, because Windows calls the framework's handler before those that `main` has
    /// installed earlier.
    pub(crate) fn remove_handlers_of_main() {}

    /// The first signal that has arrived, even if no thread has received it yet.
    pub(crate) fn first_received() -> Option<Signal> {
        FIRST_SIGNAL.get().copied()
    }

    /// Waits for the next signal. Returns `None` after the `timeout`.
    pub(crate) fn wait(&self, timeout: Option<Duration>) -> Option<Signal> {
        self.receiver.recv_timeout(timeout.unwrap_or(Duration::MAX)).ok()
    }
}

/// Windows calls this on a new, ordinary thread. Returning `FALSE` passes the event on to the next
/// handler.
extern "system" fn handle_console_event(event: u32) -> i32 {
    let signal = if event == CTRL_C_EVENT { Signal::Interrupt } else { Signal::Terminate };
    if !deliver(signal) {
        return FALSE;
    }
    if matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
        return TRUE;
    }
    // The console or the session is closing, and Windows would end this process as soon as the
    // handler returned. Otherwise it allows some seconds, in which the process answers and exits.
    loop {
        thread::park();
    }
}

/// Sends `signal` to the receiver. Returns false if there is no receiver.
fn deliver(signal: Signal) -> bool {
    FIRST_SIGNAL.get_or_init(|| signal);
    match &*lock(&SIGNAL_SENDER) {
        Some(sender) => sender.send(signal).is_ok(),
        None => false,
    }
}

/// Does nothing, because a process on Windows can only end with an exit code.
pub(crate) fn exit_by_signal(_signal: Signal) {}
