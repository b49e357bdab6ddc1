//! Unix.

#[cfg_attr(all(target_os = "linux", not(agentcli_other_unix)), path = "linux.rs")]
#[cfg_attr(any(not(target_os = "linux"), agentcli_other_unix), path = "other.rs")]
mod flavor;
mod pipes;
mod processes;
mod relay;
mod signals;

pub(crate) use flavor::{
    HAS_ONE_SPELLING, Tether, die_with, has_variable, number_here, own_file, own_number, processes,
    start_time,
};
pub(crate) use pipes::*;
pub(crate) use processes::{
    Lineage, adopts_orphans, ask_to_end, has_children, is_running_child, kill,
};
pub(crate) use relay::Relay;
pub(crate) use signals::{Signals, die_of};
pub(crate) use std::io::pipe as output_pipe;

use super::Blocking;
use flavor::HALF_CLOSED;
use libc::c_int;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File, OpenOptions};
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

/// A pager that passes text through, and an editor that returns at once.
pub(crate) const PLAIN_PAGER: &str = "cat";
pub(crate) const IDLE_EDITOR: &str = "true";
pub(crate) const HAS_EXIT_HOOK: bool = true;

/// A program's name is whole here.
pub(crate) fn with_extension(_program: &OsStr, _search_path: Option<&OsStr>) -> Option<OsString> {
    None
}

pub(crate) fn program_name(called: &Path) -> Option<OsString> {
    called.file_name().map(Into::into)
}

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

/// A path as git writes it in a file.
pub(crate) fn path_of_bytes(bytes: &[u8]) -> PathBuf {
    <OsStr as OsStrExt>::from_bytes(bytes).into()
}

pub(crate) fn simplified(path: &Path) -> &Path {
    path
}

/// Whether anyone may make an entry in `dir`, as in `/tmp`.
pub(crate) fn is_open_to_all(dir: &Path) -> bool {
    dir.metadata().is_ok_and(|found| found.mode() & 0o002 != 0)
}

/// Whether `entry` itself, even if it is a link, belongs to another user.
pub(crate) fn has_other_owner(entry: &Path) -> bool {
    // SAFETY: `geteuid` has no preconditions.
    let user = unsafe { libc::geteuid() };
    entry.symlink_metadata().is_ok_and(|found| found.uid() != user)
}

pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    OpenOptions::new().read(true).write(true).create_new(true).mode(0o600).open(path)
}

pub(crate) fn create_private_dir(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().mode(0o700).create(path)
}

/// Points descriptor 1 at stderr, and returns the real stdout.
pub(crate) fn divert_stdout() -> io::Result<Blocking> {
    divert(io::stdout().as_fd(), io::stderr().as_fd())
}

/// Points descriptor 0 at `/dev/null`, and returns the real stdin.
pub(crate) fn divert_stdin() -> io::Result<Blocking> {
    replace_stdin(&File::open("/dev/null")?)
}

/// Points descriptor 0 at `input`, and returns what it was.
pub(crate) fn replace_stdin(input: &impl AsFd) -> io::Result<Blocking> {
    divert(io::stdin().as_fd(), input.as_fd())
}

pub(crate) fn restore_stdin(real: &Blocking) -> io::Result<()> {
    replace_stdin(&real.file).map(drop)
}

/// Stdin, if it is a regular file or a device such as `/dev/null`. The two share their position.
pub(crate) fn stdin_file() -> Option<File> {
    let input = File::from(io::stdin().as_fd().try_clone_to_owned().ok()?);
    let kind = input.metadata().ok()?.file_type();
    (kind.is_file() || (kind.is_char_device() && !input.is_terminal())).then_some(input)
}

pub(crate) fn is_pipe(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.file_type().is_fifo())
}

pub(crate) fn restore_stdout(real: &Blocking) {
    let _ = divert(io::stdout().as_fd(), real.file.as_fd());
}

fn divert(stream: BorrowedFd<'_>, to: BorrowedFd<'_>) -> io::Result<Blocking> {
    let real = stream.try_clone_to_owned()?;
    // SAFETY: the descriptor stays open throughout; only what it refers to changes.
    if unsafe { libc::dup2(to.as_raw_fd(), stream.as_raw_fd()) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(Blocking::new(real.into()))
}

pub(crate) fn unlocked_stderr() -> io::Result<File> {
    io::stderr().as_fd().try_clone_to_owned().map(File::from)
}

/// False if a short write to stderr would have to wait for its reader.
pub(crate) fn stderr_has_room() -> bool {
    poll(libc::STDERR_FILENO, libc::POLLOUT, Some(Duration::from_millis(500))) != 0
}

/// Whether descriptor 1 is a pipe that nobody reads any more.
pub(crate) fn stdout_reader_left() -> bool {
    poll(libc::STDOUT_FILENO, libc::POLLOUT, Some(Duration::ZERO)) & (libc::POLLERR | libc::POLLHUP)
        != 0
}

/// Whether `stream` is a pipe that nobody writes to any more, whatever is left in it.
pub(crate) fn writer_left(stream: &Blocking) -> bool {
    let events = poll(stream.file.as_raw_fd(), libc::POLLIN | HALF_CLOSED, Some(Duration::ZERO));
    events & (HALF_CLOSED | libc::POLLHUP) != 0
}

/// The worker does this for itself, with [`leave_terminal`].
pub(crate) fn deny_terminal(_: &mut Command) {}

/// Keeps this process and its children from opening `/dev/tty`. It stays in its process group.
pub(crate) fn leave_terminal() {
    if let Ok(terminal) = File::open("/dev/tty") {
        // SAFETY: this `ioctl` takes no pointer.
        unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCNOTTY as _) };
    }
}

/// Whether this process's job is in the foreground of a terminal.
fn has_keyboard() -> bool {
    let Ok(terminal) = File::open("/dev/tty") else { return false };
    // SAFETY: neither call takes a pointer.
    unsafe { libc::tcgetpgrp(terminal.as_raw_fd()) == libc::getpgrp() }
}

/// Drops what has been typed on stdin's terminal and not yet read.
pub(crate) fn discard_typed_input() {
    // SAFETY: `tcflush` takes no pointer.
    unsafe { libc::tcflush(libc::STDIN_FILENO, libc::TCIFLUSH) };
}

pub(crate) fn wait_readable(file: &File) {
    poll(file.as_raw_fd(), libc::POLLIN, None);
}

pub(crate) fn wait_writable(file: &File) {
    poll(file.as_raw_fd(), libc::POLLOUT, None);
}

/// The events that came within `time`; none if the wait was interrupted.
fn poll(fd: c_int, events: i16, time: Option<Duration>) -> i16 {
    let mut entry = libc::pollfd { fd, events, revents: 0 };
    // SAFETY: the pointer is to exactly one live entry.
    unsafe { libc::poll(&raw mut entry, 1, millis(time)) };
    entry.revents
}

fn millis(time: Option<Duration>) -> c_int {
    time.map_or(-1, |time| time.as_micros().div_ceil(1000).try_into().unwrap_or(c_int::MAX))
}

fn set_close_on_exec(fd: c_int, closes: bool) -> io::Result<()> {
    // SAFETY: this `fcntl` takes no pointer.
    let result =
        unsafe { libc::fcntl(fd, libc::F_SETFD, if closes { libc::FD_CLOEXEC } else { 0 }) };
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Calls `hook` when the process exits, with the status where the C library tells it.
pub(crate) fn on_exit(hook: fn(Option<i32>)) {
    static HOOK: OnceLock<fn(Option<i32>)> = OnceLock::new();
    if HOOK.set(hook).is_err() {
        return;
    }
    #[cfg(all(target_os = "linux", target_env = "gnu", not(agentcli_other_unix)))]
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
        unsafe { on_exit(exiting, std::ptr::null_mut()) };
    }
    #[cfg(not(all(target_os = "linux", target_env = "gnu", not(agentcli_other_unix))))]
    {
        extern "C" fn exiting() {
            HOOK.get().inspect(|hook| hook(None));
        }
        at_exit(exiting);
    }
}

/// Calls `hook` when the process exits, but not when it turns into another program.
pub(super) fn at_exit(hook: extern "C" fn()) {
    // SAFETY: the function lives as long as the process.
    unsafe { libc::atexit(hook) };
}

/// Ends the process without running exit hooks, which other threads may be in the way of.
pub(crate) fn exit_now(code: u8) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(code.into()) }
}
