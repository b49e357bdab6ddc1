//! Unix.

use super::Signal;
use libc::c_int;
use std::fs::{self, File, OpenOptions};
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, AsRawFd, IntoRawFd};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::time::Duration;
use std::{mem, ptr};

/// Which directory the process stands in. Unlike its path, this survives a rename or a removal.
#[derive(PartialEq, Eq)]
pub(crate) struct DirId(u64, u64);

impl DirId {
    pub(crate) fn current() -> Option<Self> {
        fs::metadata(".").ok().map(|dir| Self(dir.dev(), dir.ino()))
    }
}

pub(crate) fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path)
}

/// `HOME` alone, as in git: a harness that clears it does not want the account's home touched.
pub(crate) fn home_dir() -> Option<PathBuf> {
    std::env::var_os("HOME").map(PathBuf::from)
}

pub(crate) fn simplified(path: &Path) -> &Path {
    path
}

pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).create_new(true).mode(0o600).open(path)
}

/// Points descriptor 1 at stderr, and returns the real stdout.
pub(crate) fn divert_stdout() -> io::Result<File> {
    let real = io::stdout().as_fd().try_clone_to_owned()?;
    // SAFETY: descriptor 1 stays open throughout; only what it refers to changes.
    if unsafe { libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(real.into())
}

/// Points descriptor 0 at `/dev/null`, and returns the real stdin.
#[cfg(feature = "mcp")]
pub(crate) fn divert_stdin() -> io::Result<File> {
    let real = io::stdin().as_fd().try_clone_to_owned()?;
    let null = File::open("/dev/null")?;
    // SAFETY: descriptor 0 stays open throughout; only what it refers to changes.
    if unsafe { libc::dup2(null.as_raw_fd(), libc::STDIN_FILENO) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(real.into())
}

pub(crate) fn restore_stdout(real: &File) {
    // SAFETY: as in `divert_stdout`.
    unsafe { libc::dup2(real.as_raw_fd(), libc::STDOUT_FILENO) };
}

pub(crate) fn unlocked_stderr() -> io::Result<File> {
    io::stderr().as_fd().try_clone_to_owned().map(File::from)
}

/// Whether descriptor 1 is a pipe that nobody reads any more.
pub(crate) fn stdout_reader_left() -> bool {
    poll(libc::STDOUT_FILENO, libc::POLLOUT, Some(Duration::ZERO)) & (libc::POLLERR | libc::POLLHUP)
        != 0
}

/// Waits until a non-blocking `file` takes more.
pub(crate) fn wait_writable(file: &File) {
    poll(file.as_raw_fd(), libc::POLLOUT, None);
}

/// The events that came within `time`; none if the wait was interrupted.
fn poll(fd: c_int, events: i16, time: Option<Duration>) -> i16 {
    let millis =
        time.map_or(-1, |time| time.as_micros().div_ceil(1000).try_into().unwrap_or(c_int::MAX));
    let mut entry = libc::pollfd { fd, events, revents: 0 };
    // SAFETY: the pointer is to exactly one live entry.
    unsafe { libc::poll(&raw mut entry, 1, millis) };
    entry.revents
}

/// SIGINT, SIGTERM and SIGHUP, which a handler passes on through a pipe.
pub(crate) struct Signals(PipeReader);

static SIGNAL_PIPE: AtomicI32 = AtomicI32::new(-1);
static SIGNAL_ARRIVED: AtomicBool = AtomicBool::new(false);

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

    pub(crate) fn any_arrived() -> bool {
        SIGNAL_ARRIVED.load(SeqCst)
    }

    /// The next signal. `None` when `time` has passed, and sometimes sooner.
    pub(crate) fn wait(&self, time: Option<Duration>) -> Option<Signal> {
        let mut number = [0];
        if poll(self.0.as_raw_fd(), libc::POLLIN, time) == 0
            || (&self.0).read_exact(&mut number).is_err()
        {
            return None;
        }
        Some(match number[0].into() {
            libc::SIGINT => Signal::Interrupt,
            libc::SIGHUP => Signal::HangUp,
            _ => Signal::Terminate,
        })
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
        SIGNAL_ARRIVED.store(true, SeqCst);
        let number = u8::try_from(signal).unwrap_or_default();
        // SAFETY: `write` is async-signal-safe, and reads one byte of a live local.
        unsafe { libc::write(SIGNAL_PIPE.load(SeqCst), (&raw const number).cast(), 1) };
    }
}

/// Starts a thread that is never joined. Every call starts one, and `std::thread` would add 3% to
/// the instructions of a trivial command.
pub(crate) fn spawn_detached<F: FnOnce() + Send + 'static>(work: F) -> io::Result<()> {
    extern "C" fn start<F: FnOnce()>(work: *mut libc::c_void) -> *mut libc::c_void {
        // SAFETY: this is the box made below, and only this thread has it.
        let work = unsafe { Box::from_raw(work.cast::<F>()) };
        work();
        ptr::null_mut()
    }
    let work = Box::into_raw(Box::new(work));
    let mut thread = mem::MaybeUninit::uninit();
    // SAFETY: `work` is `Send` and `'static`. If no thread starts, it merely leaks.
    match unsafe { libc::pthread_create(thread.as_mut_ptr(), ptr::null(), start::<F>, work.cast()) }
    {
        0 => Ok(()),
        code => Err(io::Error::from_raw_os_error(code)),
    }
}

/// Calls `hook` when the process exits, with the status where the C library tells it.
pub(crate) fn on_exit(hook: fn(Option<i32>)) {
    static HOOK: OnceLock<fn(Option<i32>)> = OnceLock::new();
    if HOOK.set(hook).is_err() {
        return;
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            fn on_exit(
                hook: extern "C" fn(c_int, *mut libc::c_void),
                argument: *mut libc::c_void,
            ) -> c_int;
        }
        extern "C" fn exiting(status: c_int, _: *mut libc::c_void) {
            HOOK.get().inspect(|hook| hook(Some(status)));
        }
        // SAFETY: this is glibc's signature, and the argument is not used.
        unsafe { on_exit(exiting, ptr::null_mut()) };
    }
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    {
        extern "C" fn exiting() {
            HOOK.get().inspect(|hook| hook(None));
        }
        // SAFETY: the function lives as long as the process.
        unsafe { libc::atexit(exiting) };
    }
}

/// Ends the process without running exit hooks, which other threads may be in the way of.
pub(crate) fn exit_now(code: u8) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(code.into()) }
}

/// The numbers in `/proc`. Every program would pay for `fs::read_dir` at start-up, where the loader
/// looks up its four C functions: 1% of a trivial command.
#[cfg(target_os = "linux")]
pub(super) fn process_ids() -> Vec<u32> {
    // Where the fields of `linux_dirent64` lie.
    const LENGTH: usize = 16;
    const NAME: usize = 19;
    let (mut ids, mut buffer) = (Vec::new(), vec![0_u8; 1 << 15]);
    let Ok(dir) = File::open("/proc") else { return ids };
    loop {
        // SAFETY: the kernel writes at most the buffer's length.
        let filled = unsafe {
            libc::syscall(libc::SYS_getdents64, dir.as_raw_fd(), buffer.as_mut_ptr(), buffer.len())
        };
        let Ok(filled @ 1..) = usize::try_from(filled) else { return ids };
        let mut entries = &buffer[..filled];
        while entries.len() > NAME {
            let length = u16::from_ne_bytes([entries[LENGTH], entries[LENGTH + 1]]);
            let name = std::ffi::CStr::from_bytes_until_nul(&entries[NAME..]).unwrap_or_default();
            ids.extend(name.to_str().ok().and_then(|name| name.parse::<u32>().ok()));
            entries = &entries[length.into()..];
        }
    }
}

pub(crate) fn terminate(id: u32) {
    send(id, libc::SIGTERM);
    // A stopped process would not act on it.
    send(id, libc::SIGCONT);
}

pub(crate) fn kill(id: u32) {
    send(id, libc::SIGKILL);
}

fn send(id: u32, signal: c_int) {
    // Zero and negative ids name whole groups.
    if let Ok(id @ 1..) = libc::pid_t::try_from(id) {
        // SAFETY: `kill` takes no pointer.
        unsafe { libc::kill(id, signal) };
    }
}
