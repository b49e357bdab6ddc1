//! Forwarding signals to a worker, so that its supervisor and it act like one process, on Unix.

use super::processes::send_signal;
use super::sigaction::{
    raise_with_default_action, restore_action, set_handler, unblock_all_signals,
};
use super::signals::{Signals, framework_handler};
use super::terminal::is_in_foreground;
use crate::sys::sync::lock;
use libc::c_int;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Mutex;
use std::time::Duration;

/// The highest signal number on any system. A system harmlessly refuses the numbers that it lacks.
const LAST_SIGNAL: c_int = 64;

/// The signals that the relay leaves alone.
const NOT_FORWARDED: [c_int; 11] = [
    // These cannot be caught.
    libc::SIGKILL,
    libc::SIGSTOP,
    // These report a fault of this process.
    libc::SIGSEGV,
    libc::SIGBUS,
    libc::SIGILL,
    libc::SIGFPE,
    libc::SIGTRAP,
    libc::SIGSYS,
    libc::SIGPIPE,
    // A terminal sends these to a whole background job that tries to use it.
    libc::SIGTTIN,
    libc::SIGTTOU,
];

/// A terminal sends these signals to the whole foreground job, which includes the worker.
const TERMINAL_SIGNALS: [c_int; 4] = [libc::SIGINT, libc::SIGQUIT, libc::SIGTSTP, libc::SIGWINCH];

/// The action that each signal had before the relay caught it.
static PREVIOUS_ACTIONS: Mutex<Vec<(c_int, libc::sigaction)>> = Mutex::new(Vec::new());

/// Forwards signals to a worker, and suspends this process whenever the worker is suspended.
pub(crate) struct Relay {
    signals: Signals,
}

impl Relay {
    /// Starts catching signals. Call this before spawning `command`, so that no signal is lost.
    pub(crate) fn prepare(command: &mut Command) -> io::Result<Self> {
        let signals = Signals::new(None)?;

        let mut previous_actions = lock(&PREVIOUS_ACTIONS);
        let mut ignored_signals = Vec::new();
        for signal in (1..=LAST_SIGNAL).filter(|signal| !NOT_FORWARDED.contains(signal)) {
            let previous = set_handler(signal, framework_handler());
            if previous.sa_sigaction == libc::SIG_IGN {
                ignored_signals.push(signal);
            }
            previous_actions.push((signal, previous));
        }

        // The worker would have inherited the ignoring of these signals, had they not been caught.
        if !ignored_signals.is_empty() {
            ignore_in_child(command, ignored_signals);
        }
        Ok(Self { signals })
    }

    /// Gives each signal its previous action, for a `main` that goes on after the worker has ended.
    pub(crate) fn restore_handlers() {
        for (signal, action) in lock(&PREVIOUS_ACTIONS).drain(..) {
            restore_action(signal, &action);
        }
    }

    /// Waits for one signal and deals with it. Returns the status of `worker` if it has ended, and
    /// otherwise `None`, at the latest after the `timeout`.
    pub(crate) fn wait(
        &self,
        worker: &mut Child,
        timeout: Option<Duration>,
    ) -> io::Result<Option<ExitStatus>> {
        unblock_all_signals();
        let Some(caught) = self.signals.wait_for_any(timeout) else { return Ok(None) };
        if caught.number == libc::SIGCHLD {
            return handle_state_change(worker);
        }

        let worker_knows = match caught.sender_pid {
            Some(sender_pid) => sender_pid == worker.id(),
            None => TERMINAL_SIGNALS.contains(&caught.number),
        };
        if !worker_knows && !self.signals.is_repeat(&caught) {
            send_signal(worker.id(), caught.number);
        }
        Ok(None)
    }
}

fn ignore_in_child(command: &mut Command, signals: Vec<c_int>) {
    let ignore_signals = move || {
        for signal in &signals {
            set_handler(*signal, libc::SIG_IGN);
        }
        Ok(())
    };
    // SAFETY: the closure only makes async-signal-safe calls.
    unsafe { command.pre_exec(ignore_signals) };
}

/// Returns the status of `worker` if it has ended. If it is suspended, suspends this process too.
fn handle_state_change(worker: &Child) -> io::Result<Option<ExitStatus>> {
    let pid = worker.id().cast_signed();
    let mut raw_status = 0;
    // SAFETY: the pointer is to a live local.
    let result =
        unsafe { libc::waitpid(pid, &raw mut raw_status, libc::WNOHANG | libc::WUNTRACED) };
    if result < 0 {
        return Err(io::Error::last_os_error());
    }
    let is_still_running = result == 0;
    if is_still_running {
        return Ok(None);
    }

    let status = ExitStatus::from_raw(raw_status);
    match status.stopped_signal() {
        Some(signal) => {
            suspend_like_worker(signal);
            Ok(None)
        }
        None => Ok(Some(status)),
    }
}

/// Suspends this process with the `signal` that has suspended the worker, because a shell sees the
/// job stop only when this process does. Returns when this process is continued.
fn suspend_like_worker(signal: c_int) {
    // Whoever sent SIGSTOP will continue only the worker, and no shell would continue this process.
    if signal == libc::SIGSTOP && !is_in_foreground() {
        return;
    }
    raise_with_default_action(signal);
    if !NOT_FORWARDED.contains(&signal) {
        set_handler(signal, framework_handler());
    }
}
