//! The console's events. Ctrl-C stands for SIGINT, and the others for SIGTERM.

use super::stop_event;
use crate::sys::Signal;
use crate::sys::sync::lock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;
use std::{io, thread};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

pub(crate) struct Signals(Receiver<Signal>);

static SIGNAL_SENDER: Mutex<Option<Sender<Signal>>> = Mutex::new(None);
static FIRST_SIGNAL: OnceLock<Signal> = OnceLock::new();

impl Signals {
    pub(crate) fn new(supervisor: Option<u32>) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        *lock(&SIGNAL_SENDER) = Some(sender);
        if supervisor.is_some() {
            stop_event::listen(|| _ = deliver(Signal::Terminate))?;
        }
        Ok(Self(receiver))
    }

    pub(crate) fn catch() {
        // SAFETY: the function lives as long as the process.
        unsafe { SetConsoleCtrlHandler(Some(on_event), 1) };
    }

    /// The handler that was added last comes first, so there is nothing to take.
    pub(crate) fn take_from_main() {}

    pub(crate) fn first() -> Option<Signal> {
        FIRST_SIGNAL.get().copied()
    }

    pub(crate) fn wait(&self, time: Option<Duration>) -> Option<Signal> {
        self.0.recv_timeout(time.unwrap_or(Duration::MAX)).ok()
    }
}

/// It runs on an ordinary thread of its own.
extern "system" fn on_event(event: u32) -> i32 {
    let signal = if event == CTRL_C_EVENT { Signal::Interrupt } else { Signal::Terminate };
    let is_delivered = deliver(signal);
    if !is_delivered || matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
        return is_delivered.into();
    }
    // The console is closing, or the session. The system would end this process as soon as this
    // returned, and otherwise allows some seconds, in which the process answers and ends by itself.
    loop {
        thread::park();
    }
}

/// False if nobody waits for signals.
fn deliver(signal: Signal) -> bool {
    FIRST_SIGNAL.get_or_init(|| signal);
    lock(&SIGNAL_SENDER).as_ref().is_some_and(|sender| sender.send(signal).is_ok())
}

/// Windows has only exit codes.
pub(crate) fn die_of(_: Signal) {}
