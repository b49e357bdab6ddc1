//! Standing in for a worker, on Unix.

use super::has_keyboard;
use super::processes::send;
use super::signals::{
    Signals, own_handler, raise_uncaught, restore_action, set_handler, unblock_all,
};
use crate::sys::sync::lock;
use libc::c_int;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::Mutex;
use std::time::Duration;

/// What each signal did before the relay caught it.
static EARLIER: Mutex<Vec<(c_int, libc::sigaction)>> = Mutex::new(Vec::new());

/// Passes signals on to a worker, and stops whenever the worker does.
pub(crate) struct Relay(Signals);

impl Relay {
    /// Those that cannot be caught, that report this process's own faults, or that a terminal
    /// sends to the whole job for touching it from the background.
    const KEPT: [c_int; 11] = [
        libc::SIGKILL,
        libc::SIGSTOP,
        libc::SIGSEGV,
        libc::SIGBUS,
        libc::SIGILL,
        libc::SIGFPE,
        libc::SIGTRAP,
        libc::SIGSYS,
        libc::SIGPIPE,
        libc::SIGTTIN,
        libc::SIGTTOU,
    ];
    /// A terminal sends these to the whole job, so the worker has them already.
    const FROM_TERMINAL: [c_int; 4] = [libc::SIGINT, libc::SIGQUIT, libc::SIGTSTP, libc::SIGWINCH];

    /// Starts catching, so that no signal is lost while `command` starts.
    pub(crate) fn before(command: &mut Command) -> io::Result<Self> {
        let signals = Signals::new(None)?;
        let mut earlier = lock(&EARLIER);
        let mut ignored = Vec::new();
        // Numbers that the system lacks are refused, harmlessly.
        for signal in (1..=64).filter(|signal| !Self::KEPT.contains(signal)) {
            let action = set_handler(signal, own_handler());
            if action.sa_sigaction == libc::SIG_IGN {
                ignored.push(signal);
            }
            earlier.push((signal, action));
        }
        if !ignored.is_empty() {
            let ignore_again = move || {
                for signal in &ignored {
                    set_handler(*signal, libc::SIG_IGN);
                }
                Ok(())
            };
            // SAFETY: the closure only makes async-signal-safe calls.
            unsafe { command.pre_exec(ignore_again) };
        }
        Ok(Self(signals))
    }

    /// Gives the signals back to `main`, which goes on.
    pub(crate) fn end() {
        for (signal, action) in lock(&EARLIER).drain(..) {
            restore_action(signal, &action);
        }
    }

    /// How `worker` ended. `None` when `time` has passed, and sometimes sooner.
    pub(crate) fn wait(
        &self,
        worker: &mut Child,
        time: Option<Duration>,
    ) -> io::Result<Option<ExitStatus>> {
        unblock_all();
        let Some(arrival) = self.0.next(time) else { return Ok(None) };
        if arrival.number == libc::SIGCHLD {
            return Self::follow(worker);
        }
        let has_it = match arrival.sender {
            Some(sender) => sender == worker.id(),
            None => Self::FROM_TERMINAL.contains(&arrival.number),
        };
        if !has_it && !self.0.is_repeat(&arrival) {
            send(worker.id(), arrival.number);
        }
        Ok(None)
    }

    fn follow(worker: &Child) -> io::Result<Option<ExitStatus>> {
        let (id, mut status) = (worker.id().cast_signed(), 0);
        // SAFETY: the pointer is to a live local.
        match unsafe { libc::waitpid(id, &raw mut status, libc::WNOHANG | libc::WUNTRACED) } {
            ..0 => return Err(io::Error::last_os_error()),
            0 => return Ok(None),
            1.. => {}
        }
        let status = ExitStatus::from_raw(status);
        let Some(signal) = status.stopped_signal() else { return Ok(Some(status)) };
        // No shell would continue this process when whoever stopped the worker continues that.
        if signal == libc::SIGSTOP && !has_keyboard() {
            return Ok(None);
        }
        // A shell sees the job stop only when this process does.
        raise_uncaught(signal);
        if !Self::KEPT.contains(&signal) {
            set_handler(signal, own_handler());
        }
        Ok(None)
    }
}
