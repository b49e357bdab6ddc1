//! The pipes between this process and its children, on Unix.

use crate::sys::inherited_pipe::InheritedPipe;
use crate::sys::sync;
use libc::c_int;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::mem;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

/// Creates a pipe for a child's stdout or stderr.
pub(crate) fn output_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    io::pipe()
}

/// Converts a `ChildStdout` or a `ChildStderr`.
pub(crate) fn into_pipe_reader(stream: impl Into<OwnedFd>) -> PipeReader {
    PipeReader::from(stream.into())
}

/// Has `pipe` read and discarded for as long as anything writes to it, even after this process has
/// exited. Writing to a pipe that has no reader would kill a daemon.
pub(crate) fn discard_in_background(pipe: PipeReader) {
    let mut command = Command::new("cat");
    command.stdin(pipe).stdout(Stdio::null()).stderr(Stdio::null());
    command.current_dir("/").process_group(0);
    if let Ok(mut cat) = command.spawn() {
        let _ = sync::spawn_thread(move || drop(cat.wait()));
    }
}

/// Lets every new child inherit `pipe`, for as long as the pipe is open in this process.
pub(crate) fn make_inheritable(pipe: &impl AsRawFd) -> io::Result<InheritedPipe> {
    let fd = pipe.as_raw_fd();
    // This clears `FD_CLOEXEC`.
    set_descriptor_flags(fd, 0)?;
    let inode = pipe_inode(fd).ok_or_else(io::Error::last_os_error)?;
    Ok(InheritedPipe { descriptor: fd.cast_unsigned() as usize, identity: inode })
}

/// Keeps the children of a worker from inheriting `pipe` in their turn.
pub(crate) fn make_uninheritable(pipe: InheritedPipe) {
    if let Some(fd) = descriptor_if_open(pipe) {
        let _ = set_descriptor_flags(fd, libc::FD_CLOEXEC);
    }
}

/// Takes ownership of `pipe`, unless it has been closed. Call this only once for each pipe.
pub(crate) fn take_inherited(pipe: InheritedPipe) -> Option<File> {
    let fd = descriptor_if_open(pipe)?;
    // SAFETY: `fd` is the pipe that the supervisor opened for this call, and has no other owner.
    Some(unsafe { File::from_raw_fd(fd) })
}

/// The descriptor of `pipe`. `None` if the descriptor is closed, or now refers to another file.
fn descriptor_if_open(pipe: InheritedPipe) -> Option<RawFd> {
    let fd = RawFd::try_from(pipe.descriptor).ok()?;
    if pipe_inode(fd)? == pipe.identity { Some(fd) } else { None }
}

/// Returns `None` unless `fd` is an open pipe.
fn pipe_inode(fd: RawFd) -> Option<u64> {
    // SAFETY: all zeroes is a valid `stat`.
    let mut stat: libc::stat = unsafe { mem::zeroed() };
    // SAFETY: the call only fills in the live local.
    let result = unsafe { libc::fstat(fd, &raw mut stat) };

    let is_pipe = result == 0 && stat.st_mode & libc::S_IFMT == libc::S_IFIFO;
    #[allow(clippy::useless_conversion, reason = "`st_ino` is narrower on some systems")]
    is_pipe.then_some(stat.st_ino.into())
}

fn set_descriptor_flags(fd: RawFd, flags: c_int) -> io::Result<()> {
    // SAFETY: this `fcntl` takes no pointer.
    let result = unsafe { libc::fcntl(fd, libc::F_SETFD, flags) };
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
