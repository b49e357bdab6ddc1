//! Receiving signals, on Unix.
//!
//! A signal handler can safely do very little. So the handler only writes a message to a pipe, and
//! an ordinary thread reads the pipe through [`Signals`].

use super::flavor;
use super::poll::poll;
use super::sigaction::{current_handler, raise_with_default_action, set_handler};
use crate::sys::signal::Signal;
use libc::{c_int, c_void, sighandler_t};
use std::cell::Cell;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::AsRawFd;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU8, AtomicU32, Ordering::SeqCst};
use std::time::Duration;
use std::{mem, process};

/// The signals that stop a call.
const STOP_SIGNALS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
/// The most messages that the pipe holds for any one signal. The limit keeps the pipe from filling.
/// The pipe is never closed either, so the handler's write neither blocks nor changes `errno`.
const MOST_PENDING: u8 = 4;
/// A stop signal that comes again within this time counts only once. `timeout`, for instance,
/// signals a process and then its group.
const REPEAT_WINDOW_MILLIS: c_int = 100;

static PIPE: OnceLock<(PipeReader, PipeWriter)> = OnceLock::new();
/// For each signal number, how many messages are in the pipe.
static PENDING_COUNTS: [AtomicU8; 65] = [const { AtomicU8::new(0) }; 65];
/// The process that reads the pipe. A fork of that process has the handler too, but no reader.
static READER_PID: AtomicU32 = AtomicU32::new(0);
/// The number of the first stop signal that has arrived, or 0.
static FIRST_STOP_SIGNAL: AtomicI32 = AtomicI32::new(0);
/// Whether a SIGINT has come from the terminal.
static WAS_CTRL_C_PRESSED: AtomicBool = AtomicBool::new(false);

/// The receiver of the signals that this process catches.
pub(crate) struct Signals {
    pipe: &'static PipeReader,
    /// `None` unless this process is a worker.
    supervisor_pid: Option<u32>,
    /// The number of stop signals from the supervisor, minus the number from other senders.
    forwarded_minus_direct: Cell<i32>,
    /// The last stop signal that was not a repeat.
    last_stop_signal: Cell<Option<CaughtSignal>>,
}

/// A message from the handler.
#[derive(Clone, Copy)]
pub(super) struct CaughtSignal {
    pub(super) number: c_int,
    /// `None` if the system sent the signal, as it does for a key on the terminal.
    pub(super) sender_pid: Option<u32>,
    /// When the signal arrived, by [`now_in_millis`].
    time: c_int,
}

impl Signals {
    /// Creates the receiver. Nothing arrives until [`catch`](Self::catch) installs the handler.
    pub(crate) fn new(supervisor_pid: Option<u32>) -> io::Result<Self> {
        let new_pipe = io::pipe()?;
        let (reader, _) = PIPE.get_or_init(|| new_pipe);
        READER_PID.store(process::id(), SeqCst);
        Ok(Self {
            pipe: reader,
            supervisor_pid,
            forwarded_minus_direct: Cell::new(0),
            last_stop_signal: Cell::new(None),
        })
    }

    /// Catches the stop signals, and keeps SIGXFSZ and SIGCHLD from costing the caller its answer.
    pub(crate) fn catch() {
        // When SIGXFSZ is caught, a write past `ulimit -f` fails and does not kill the process.
        if current_handler(libc::SIGXFSZ) == libc::SIG_DFL {
            set_handler(libc::SIGXFSZ, framework_handler());
        }
        // The parent may have left SIGCHLD ignored, and then no child could be waited for.
        if current_handler(libc::SIGCHLD) == libc::SIG_IGN {
            set_handler(libc::SIGCHLD, libc::SIG_DFL);
        }

        for signal in STOP_SIGNALS {
            let should_catch = match current_handler(signal) {
                libc::SIG_DFL => true,
                // `nohup` ignores SIGHUP on purpose. But a shell ignores SIGINT in every background
                // job without being asked, and a host must be able to cancel such a job.
                libc::SIG_IGN => signal != libc::SIGHUP,
                // The author's `main` has installed a handler.
                _ => false,
            };
            if should_catch {
                set_handler(signal, framework_handler());
            }
        }
    }

    /// In a supervisor, removes the handlers that `main` has installed. They are meant for the
    /// worker, which runs `main` again.
    pub(crate) fn remove_handlers_of_main() {
        for signal in STOP_SIGNALS {
            if current_handler(signal) != libc::SIG_IGN {
                set_handler(signal, libc::SIG_DFL);
            }
        }
        set_handler(libc::SIGPIPE, libc::SIG_IGN);
    }

    /// The first stop signal that has arrived, even if no thread has read it from the pipe yet.
    pub(crate) fn first_received() -> Option<Signal> {
        stop_signal(FIRST_STOP_SIGNAL.load(SeqCst))
    }

    /// Waits for the next stop signal. Returns `None` after the `timeout`, and sometimes sooner.
    pub(crate) fn wait(&self, timeout: Option<Duration>) -> Option<Signal> {
        let caught = self.wait_for_any(timeout)?;
        let signal = stop_signal(caught.number)?;
        if caught.number == libc::SIGINT && caught.sender_pid.is_none() {
            WAS_CTRL_C_PRESSED.store(true, SeqCst);
        }

        if self.is_second_of_pair(&caught) || self.is_repeat(&caught) {
            return None;
        }
        Some(signal)
    }

    /// Waits for the next message from the handler, whichever signal it is about.
    pub(super) fn wait_for_any(&self, timeout: Option<Duration>) -> Option<CaughtSignal> {
        let mut pipe = self.pipe;
        if poll(pipe.as_raw_fd(), libc::POLLIN, timeout) == 0 {
            return None;
        }
        let mut message = [[0; size_of::<c_int>()]; 4];
        pipe.read_exact(message.as_flattened_mut()).ok()?;
        let [number, si_pid, si_code, time] = message.map(c_int::from_ne_bytes);
        pending_count(number)?.fetch_sub(1, SeqCst);

        let sender_pid = flavor::signal_sender(si_pid.cast_unsigned(), si_code);
        Some(CaughtSignal { number, sender_pid, time })
    }

    /// Counts `caught`, and returns whether it is the second copy of a signal to the whole group.
    ///
    /// A worker gets such a signal twice, in either order: directly, and forwarded by its
    /// supervisor.
    fn is_second_of_pair(&self, caught: &CaughtSignal) -> bool {
        let Some(supervisor_pid) = self.supervisor_pid else { return false };
        let balance = self.forwarded_minus_direct.get();
        if caught.sender_pid == Some(supervisor_pid) {
            self.forwarded_minus_direct.set(balance + 1);
            balance < 0
        } else {
            self.forwarded_minus_direct.set(balance - 1);
            balance > 0
        }
    }

    /// Whether `caught` repeats a stop signal that came a moment ago. A stop signal that is not a
    /// repeat is remembered for the next call.
    pub(super) fn is_repeat(&self, caught: &CaughtSignal) -> bool {
        if !STOP_SIGNALS.contains(&caught.number) {
            return false;
        }
        if let Some(last) = self.last_stop_signal.get() {
            let millis_since_last = caught.time.wrapping_sub(last.time);
            let is_soon = (0..REPEAT_WINDOW_MILLIS).contains(&millis_since_last);
            if last.number == caught.number && is_soon {
                return true;
            }
        }
        self.last_stop_signal.set(Some(*caught));
        false
    }
}

/// Ends this process with `signal`. A shell would go on with its loop or script after a mere exit
/// code.
///
/// For SIGHUP this returns, because the exit code must then be 143 and not the signal's 129.
pub(crate) fn exit_by_signal(signal: Signal) {
    if !matches!(signal, Signal::HangUp) {
        raise_with_default_action(signal_number(signal));
    }
}

/// Whether `signal` came from the terminal, which sends it to the whole process group.
pub(super) fn was_sent_by_terminal(signal: Signal) -> bool {
    matches!(signal, Signal::Interrupt) && WAS_CTRL_C_PRESSED.load(SeqCst)
}

pub(super) fn signal_number(signal: Signal) -> c_int {
    match signal {
        Signal::Interrupt => libc::SIGINT,
        Signal::Terminate => libc::SIGTERM,
        Signal::HangUp => libc::SIGHUP,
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

// Everything below runs in the signal handler, so it must not allocate, lock or panic.

/// [`handle_signal`], in the form that `sigaction` takes.
pub(super) fn framework_handler() -> sighandler_t {
    let handler: extern "C" fn(c_int, *const libc::siginfo_t, *mut c_void) = handle_signal;
    handler as sighandler_t
}

extern "C" fn handle_signal(signal: c_int, info: *const libc::siginfo_t, _context: *mut c_void) {
    // If a command has installed a handler, the signal is the command's to deal with. That holds
    // even if its handler goes on to call this one, as tokio's does.
    if current_handler(signal) != framework_handler() {
        return;
    }
    let is_forked_child = READER_PID.load(SeqCst) != process::id();
    if is_forked_child {
        raise_with_default_action(signal);
        return;
    }
    if STOP_SIGNALS.contains(&signal) {
        let _ = FIRST_STOP_SIGNAL.compare_exchange(0, signal, SeqCst, SeqCst);
    }

    let Some((_, writer)) = PIPE.get() else { return };
    if !reserve_room_in_pipe(signal) {
        return;
    }
    // SAFETY: under `SA_SIGINFO` the system passes a valid `info`. `write` is async-signal-safe,
    // and reads a live local.
    unsafe {
        let message = [signal, (*info).si_pid(), (*info).si_code, now_in_millis()];
        libc::write(writer.as_raw_fd(), message.as_ptr().cast(), size_of_val(&message));
    }
}

/// Counts one more pending message for `signal`. Returns false if there are too many already.
fn reserve_room_in_pipe(signal: c_int) -> bool {
    let Some(pending) = pending_count(signal) else { return false };
    let increment = |count| if count < MOST_PENDING { Some(count + 1) } else { None };
    pending.fetch_update(SeqCst, SeqCst, increment).is_ok()
}

fn pending_count(signal: c_int) -> Option<&'static AtomicU8> {
    PENDING_COUNTS.get(usize::try_from(signal).ok()?)
}

/// Reads a monotonic clock, whose value wraps around.
#[expect(clippy::cast_possible_truncation, reason = "only short differences matter")]
fn now_in_millis() -> c_int {
    // SAFETY: all zeroes is a valid `timespec`, and the call only fills it in.
    let now = unsafe {
        let mut now: libc::timespec = mem::zeroed();
        libc::clock_gettime(libc::CLOCK_MONOTONIC, &raw mut now);
        now
    };
    let seconds = now.tv_sec as c_int;
    let millis = (now.tv_nsec / 1_000_000) as c_int;
    seconds.wrapping_mul(1000).wrapping_add(millis)
}
