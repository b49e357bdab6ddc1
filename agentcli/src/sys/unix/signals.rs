//! Signals to this process, on Unix. A handler passes each on through a pipe.

use super::{flavor, poll};
use crate::sys::Signal;
use libc::{c_int, c_void, sighandler_t};
use std::cell::Cell;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::AsRawFd;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU8, AtomicU32, Ordering::SeqCst};
use std::time::Duration;
use std::{mem, process, ptr};

const STOPS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];
/// How many of one signal the pipe holds. As it never fills or closes, the handler's write neither
/// blocks nor changes `errno`.
const MOST_PENDING: u8 = 4;
/// The same stop signal within this many milliseconds is one. `timeout`, for instance, signals a
/// process and then its group.
const REPEATS_WITHIN: c_int = 100;

static PIPE: OnceLock<(PipeReader, PipeWriter)> = OnceLock::new();
static PENDING: [AtomicU8; 65] = [const { AtomicU8::new(0) }; 65];
/// The process that reads the pipe. A forked copy has the handler too.
static READER: AtomicU32 = AtomicU32::new(0);
static FIRST_STOP: AtomicI32 = AtomicI32::new(0);
static HAD_CTRL_C: AtomicBool = AtomicBool::new(false);

pub(crate) struct Signals {
    pipe: &'static PipeReader,
    /// A supervisor, which repeats to this process what is sent to their whole group.
    echo_from: Option<u32>,
    /// How many more signals have come from the supervisor than from elsewhere.
    echo_balance: Cell<i32>,
    /// The last stop signal that was no repeat.
    last_stop: Cell<Option<Arrival>>,
}

#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub(super) number: c_int,
    /// `None` for the system, as when a key is pressed on the terminal.
    pub(super) sender: Option<u32>,
    /// By [`now_in_millis`].
    time: c_int,
}

impl Signals {
    pub(crate) fn new(echo_from: Option<u32>) -> io::Result<Self> {
        let ends = io::pipe()?;
        let (pipe, _) = PIPE.get_or_init(|| ends);
        READER.store(process::id(), SeqCst);
        Ok(Self { pipe, echo_from, echo_balance: Cell::new(0), last_stop: Cell::new(None) })
    }

    /// Catches SIGINT, SIGTERM and SIGHUP, and sets two others so that they cannot cost the answer.
    pub(crate) fn catch() {
        // Caught, it only makes a write past `ulimit -f` fail.
        if handler(libc::SIGXFSZ) == libc::SIG_DFL {
            set_handler(libc::SIGXFSZ, own_handler());
        }
        // While the launcher's choice to ignore it stands, no child can be waited for.
        if handler(libc::SIGCHLD) == libc::SIG_IGN {
            set_handler(libc::SIGCHLD, libc::SIG_DFL);
        }
        for signal in STOPS {
            // A handler that `main` installed stays, and so does `nohup`'s choice. But a shell ignores
            // SIGINT in every background job unasked, and a harness must be able to cancel those.
            let current = handler(signal);
            if current == libc::SIG_DFL || (current == libc::SIG_IGN && signal != libc::SIGHUP) {
                set_handler(signal, own_handler());
            }
        }
    }

    /// Removes the handlers that `main` installed, since those are for the worker.
    pub(crate) fn take_from_main() {
        for signal in STOPS.into_iter().filter(|signal| handler(*signal) != libc::SIG_IGN) {
            set_handler(signal, libc::SIG_DFL);
        }
        set_handler(libc::SIGPIPE, libc::SIG_IGN);
    }

    /// The first to arrive. It is known before any thread has woken to it.
    pub(crate) fn first() -> Option<Signal> {
        stop_signal(FIRST_STOP.load(SeqCst))
    }

    /// The next signal. `None` when `time` has passed, and sometimes sooner.
    pub(crate) fn wait(&self, time: Option<Duration>) -> Option<Signal> {
        let arrival = self.next(time)?;
        let Arrival { number, sender, .. } = arrival;
        let signal = stop_signal(number)?;
        HAD_CTRL_C.fetch_or(number == libc::SIGINT && sender.is_none(), SeqCst);
        if self.echo_from.is_some() {
            let step = if sender == self.echo_from { 1 } else { -1 };
            if self.echo_balance.replace(self.echo_balance.get() + step) * step < 0 {
                return None;
            }
        }
        if self.is_repeat(&arrival) { None } else { Some(signal) }
    }

    /// Whether `arrival` only repeats a stop signal that came a moment ago.
    pub(super) fn is_repeat(&self, arrival: &Arrival) -> bool {
        if !STOPS.contains(&arrival.number) {
            return false;
        }
        if let Some(last) = self.last_stop.get()
            && last.number == arrival.number
            && (0..REPEATS_WITHIN).contains(&arrival.time.wrapping_sub(last.time))
        {
            return true;
        }
        self.last_stop.set(Some(*arrival));
        false
    }

    pub(super) fn next(&self, time: Option<Duration>) -> Option<Arrival> {
        let (mut pipe, mut message) = (self.pipe, [[0; 4]; 4]);
        if poll(pipe.as_raw_fd(), libc::POLLIN, time) == 0 {
            return None;
        }
        pipe.read_exact(message.as_flattened_mut()).ok()?;
        let [number, sender, code, time] = message.map(c_int::from_ne_bytes);
        pending(number)?.fetch_sub(1, SeqCst);
        Some(Arrival { number, sender: flavor::sender(sender.cast_unsigned(), code), time })
    }
}

/// Whether `signal` came from the terminal, which sends it to the whole job.
pub(super) fn is_from_keyboard(signal: Signal) -> bool {
    matches!(signal, Signal::Interrupt) && HAD_CTRL_C.load(SeqCst)
}

pub(super) fn number_of(signal: Signal) -> c_int {
    match signal {
        Signal::Interrupt => libc::SIGINT,
        Signal::Terminate => libc::SIGTERM,
        Signal::HangUp => libc::SIGHUP,
    }
}

fn pending(signal: c_int) -> Option<&'static AtomicU8> {
    PENDING.get(usize::try_from(signal).ok()?)
}

/// Ends this process by `signal`. A shell goes on with its loop or script after a mere exit code.
pub(crate) fn die_of(signal: Signal) {
    // The exit code for SIGHUP is 143, not the signal's own.
    if !matches!(signal, Signal::HangUp) {
        raise_uncaught(number_of(signal));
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

/// A clock that wraps around. This and the next three functions are async-signal-safe.
#[expect(clippy::cast_possible_truncation, reason = "only short differences matter")]
fn now_in_millis() -> c_int {
    // SAFETY: all zeroes is a valid `timespec`, and the call only fills it in.
    let now = unsafe {
        let mut now: libc::timespec = mem::zeroed();
        libc::clock_gettime(libc::CLOCK_MONOTONIC, &raw mut now);
        now
    };
    (now.tv_sec as c_int).wrapping_mul(1000).wrapping_add((now.tv_nsec / 1_000_000) as c_int)
}

fn handler(signal: c_int) -> sighandler_t {
    // SAFETY: all zeroes is a valid `sigaction`, and the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &raw mut current);
        current.sa_sigaction
    }
}

/// `handler` is `SIG_DFL`, `SIG_IGN` or [`own_handler`]. Returns what it replaces.
pub(super) fn set_handler(signal: c_int, handler: sighandler_t) -> libc::sigaction {
    // SAFETY: all zeroes is a valid `sigaction`, and our handler is async-signal-safe.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handler;
        action.sa_flags = libc::SA_RESTART | libc::SA_SIGINFO;
        let mut earlier = mem::zeroed();
        libc::sigaction(signal, &raw const action, &raw mut earlier);
        earlier
    }
}

/// Lets `signal` do to this process what it would have done uncaught.
pub(super) fn raise_uncaught(signal: c_int) {
    set_handler(signal, libc::SIG_DFL);
    // SAFETY: `raise` has no preconditions.
    unsafe { libc::raise(signal) };
}

/// Puts back what [`set_handler`] replaced.
pub(super) fn restore_action(signal: c_int, earlier: &libc::sigaction) {
    // SAFETY: the system itself filled it in.
    unsafe { libc::sigaction(signal, earlier, ptr::null_mut()) };
}

/// Undoes the mask that the launcher may have left on this thread.
pub(super) fn unblock_all() {
    // SAFETY: all zeroes is a valid set, which the first call makes the empty one.
    unsafe {
        let mut none: libc::sigset_t = mem::zeroed();
        libc::sigemptyset(&raw mut none);
        libc::pthread_sigmask(libc::SIG_SETMASK, &raw const none, ptr::null_mut());
    }
}

pub(super) fn own_handler() -> sighandler_t {
    (on_signal as extern "C" fn(c_int, *const libc::siginfo_t, *mut c_void)) as sighandler_t
}

extern "C" fn on_signal(signal: c_int, info: *const libc::siginfo_t, _: *mut c_void) {
    // A command that has installed its own handler owns the signal, even if that handler chains to
    // this one, as tokio's does.
    if handler(signal) != own_handler() {
        return;
    }
    if READER.load(SeqCst) != process::id() {
        return raise_uncaught(signal);
    }
    if STOPS.contains(&signal) {
        let _ = FIRST_STOP.compare_exchange(0, signal, SeqCst, SeqCst);
    }
    let one_more = |count| (count < MOST_PENDING).then_some(count + 1);
    if let (Some((_, pipe)), Some(pending)) = (PIPE.get(), pending(signal))
        && pending.fetch_update(SeqCst, SeqCst, one_more).is_ok()
    {
        // SAFETY: under `SA_SIGINFO` the system passes a valid `info`. `write` is
        // async-signal-safe, and reads a live local.
        unsafe {
            let message = [signal, (*info).si_pid(), (*info).si_code, now_in_millis()];
            libc::write(pipe.as_raw_fd(), message.as_ptr().cast(), size_of_val(&message));
        }
    }
}
