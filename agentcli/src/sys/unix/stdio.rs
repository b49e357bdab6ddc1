//! Redirecting and inspecting stdin, stdout and stderr, on Unix.

use super::flavor::POLL_HALF_CLOSED;
use super::poll::poll;
use crate::sys::original_stream::OriginalStream;
use libc::c_int;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::fs::FileTypeExt;
use std::time::Duration;

/// Redirects stdout to stderr, and returns the original stdout.
pub(crate) fn divert_stdout() -> io::Result<OriginalStream> {
    redirect(io::stdout().as_fd(), io::stderr().as_fd())
}

pub(crate) fn restore_stdout(original: &OriginalStream) {
    let _ = redirect(io::stdout().as_fd(), original.file.as_fd());
}

/// Redirects stdin to `/dev/null`, and returns the original stdin.
pub(crate) fn divert_stdin() -> io::Result<OriginalStream> {
    replace_stdin(&File::open("/dev/null")?)
}

/// Redirects stdin to `input`, and returns the original stdin.
pub(crate) fn replace_stdin(input: &impl AsFd) -> io::Result<OriginalStream> {
    redirect(io::stdin().as_fd(), input.as_fd())
}

pub(crate) fn restore_stdin(original: &OriginalStream) -> io::Result<()> {
    replace_stdin(&original.file)?;
    Ok(())
}

/// Makes `stream` refer to the same file as `target`, and returns what it referred to before.
fn redirect(stream: BorrowedFd<'_>, target: BorrowedFd<'_>) -> io::Result<OriginalStream> {
    let original = duplicate(stream)?;
    // SAFETY: the descriptor stays open throughout. Only the file that it refers to changes.
    let result = unsafe { libc::dup2(target.as_raw_fd(), stream.as_raw_fd()) };
    if result < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(OriginalStream::new(original))
}

fn duplicate(stream: BorrowedFd<'_>) -> io::Result<File> {
    stream.try_clone_to_owned().map(File::from)
}

/// A duplicate of stderr, which can be written to while another thread holds std's lock.
pub(crate) fn unlocked_stderr() -> io::Result<File> {
    duplicate(io::stderr().as_fd())
}

/// Whether a short write to stderr would not block. A slow reader gets half a second to make room.
pub(crate) fn stderr_has_room() -> bool {
    poll(libc::STDERR_FILENO, libc::POLLOUT, Some(Duration::from_millis(500))) != 0
}

/// Whether stdout is a pipe whose reader has closed it.
pub(crate) fn stdout_reader_has_closed() -> bool {
    let events = poll(libc::STDOUT_FILENO, libc::POLLOUT, Some(Duration::ZERO));
    events & (libc::POLLERR | libc::POLLHUP) != 0
}

/// Whether `stream` is a pipe whose writer has closed it. The pipe may still hold unread bytes.
pub(crate) fn writer_has_closed(stream: &OriginalStream) -> bool {
    let fd = stream.file.as_raw_fd();
    let events = poll(fd, libc::POLLIN | POLL_HALF_CLOSED, Some(Duration::ZERO));
    events & (POLL_HALF_CLOSED | libc::POLLHUP) != 0
}

/// A duplicate of stdin, if stdin is a regular file or a device such as `/dev/null`. The duplicate
/// shares its position with stdin.
pub(crate) fn stdin_file() -> Option<File> {
    let stdin = duplicate(io::stdin().as_fd()).ok()?;
    let file_type = stdin.metadata().ok()?.file_type();
    let is_plain_device = file_type.is_char_device() && !stdin.is_terminal();
    if file_type.is_file() || is_plain_device { Some(stdin) } else { None }
}

/// How far stdin has been read, if stdin is a file.
pub(crate) fn stdin_position() -> Option<u64> {
    // SAFETY: `lseek` takes no pointer, and with these arguments it does not move the position.
    let position = unsafe { libc::lseek(libc::STDIN_FILENO, 0, libc::SEEK_CUR) };
    u64::try_from(position).ok()
}

/// Whether this process may have read stdin to its end.
///
/// This is also true of a pipe or a socket that was empty from the start, which looks the same.
pub(crate) fn may_have_consumed_stdin(position_at_launch: Option<u64>) -> bool {
    let Ok(stdin) = duplicate(io::stdin().as_fd()) else { return false };
    let Ok(metadata) = stdin.metadata() else { return false };
    let file_type = metadata.file_type();

    if file_type.is_file() {
        let Some(position) = stdin_position() else { return false };
        let has_moved = Some(position) != position_at_launch;
        return has_moved && position >= metadata.len();
    }
    if file_type.is_fifo() || file_type.is_socket() {
        // A pipe that is readable although it holds no bytes has ended.
        let is_readable = poll(stdin.as_raw_fd(), libc::POLLIN, Some(Duration::ZERO)) != 0;
        return is_readable && holds_no_bytes(&stdin);
    }
    false
}

fn holds_no_bytes(pipe: &File) -> bool {
    let mut unread_bytes: c_int = 0;
    // SAFETY: the descriptor is open, and the call only fills in the live local.
    let result = unsafe { libc::ioctl(pipe.as_raw_fd(), libc::FIONREAD, &raw mut unread_bytes) };
    result == 0 && unread_bytes == 0
}
