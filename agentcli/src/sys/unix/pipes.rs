//! Starting this program again, and the pipes of a child, on Unix.

use super::signals::raise_uncaught;
use super::{millis, set_close_on_exec};
use crate::sys::worker::InheritedPipe;
use libc::c_int;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, PipeReader};
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::fs::FileTypeExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{mem, thread};

/// This program, to be started under `name`.
pub(crate) fn own_program(name: &OsStr) -> io::Result<Command> {
    let mut command = super::flavor::own_command()?;
    command.arg0(name);
    Ok(command)
}

/// Whether `cause` is a lack of file descriptors.
pub(crate) fn lacks_descriptors(cause: &io::Error) -> bool {
    matches!(cause.raw_os_error(), Some(libc::EMFILE | libc::ENFILE))
}

/// A child's stdout or stderr.
pub(crate) fn as_pipe(stream: impl Into<OwnedFd>) -> PipeReader {
    stream.into().into()
}

/// Lets children inherit `pipe` for as long as it is open here.
pub(crate) fn share(pipe: &impl AsRawFd) -> io::Result<InheritedPipe> {
    let number = pipe.as_raw_fd();
    set_close_on_exec(number, false)?;
    let identity = pipe_identity(number).ok_or_else(io::Error::last_os_error)?;
    Ok(InheritedPipe { number: number.cast_unsigned() as usize, identity })
}

pub(crate) fn keep_from_children(pipe: InheritedPipe) {
    if let Some(number) = still_open(pipe) {
        let _ = set_close_on_exec(number, true);
    }
}

/// Call it only once for each pipe.
pub(crate) fn take(pipe: InheritedPipe) -> Option<File> {
    let number = still_open(pipe)?;
    // SAFETY: it is the very pipe that the supervisor opened for this call, and has no other owner.
    Some(unsafe { File::from_raw_fd(number) })
}

fn still_open(pipe: InheritedPipe) -> Option<c_int> {
    let number = pipe.number.try_into().ok()?;
    (pipe_identity(number) == Some(pipe.identity)).then_some(number)
}

/// `None` unless `number` is an open pipe.
fn pipe_identity(number: c_int) -> Option<u64> {
    // SAFETY: all zeroes is a valid `stat`, and the call only fills it in.
    let (result, stat) = unsafe {
        let mut stat: libc::stat = mem::zeroed();
        (libc::fstat(number, &raw mut stat), stat)
    };
    #[allow(clippy::useless_conversion, reason = "it is narrower on some systems")]
    (result == 0 && stat.st_mode & libc::S_IFMT == libc::S_IFIFO).then_some(stat.st_ino.into())
}

/// Which of `pipes` can be read without blocking, after waiting up to `time` for any.
pub(crate) fn readable(pipes: &[&PipeReader], time: Duration, _quiet_for: Duration) -> Vec<bool> {
    let entry = |pipe: &&PipeReader| libc::pollfd {
        fd: pipe.as_raw_fd(),
        events: libc::POLLIN,
        revents: 0,
    };
    let mut entries: Vec<_> = pipes.iter().map(entry).collect();
    let count = entries.len().try_into().unwrap_or_default();
    // SAFETY: the pointer is to `count` live entries.
    unsafe { libc::poll(entries.as_mut_ptr(), count, millis(Some(time))) };
    entries.iter().map(|entry| entry.revents != 0).collect()
}

/// How far stdin has been read, if it is a file.
pub(crate) fn input_position() -> Option<u64> {
    // SAFETY: it takes no pointer, and moves nothing.
    unsafe { libc::lseek(libc::STDIN_FILENO, 0, libc::SEEK_CUR) }.try_into().ok()
}

/// Whether this process may have read stdin to its end. A pipe or a socket that was empty from the
/// start looks the same.
pub(crate) fn may_have_used_up_input(position_at_launch: Option<u64>) -> bool {
    let Ok(input) = io::stdin().as_fd().try_clone_to_owned().map(File::from) else {
        return false;
    };
    let Ok(about) = input.metadata() else { return false };
    if about.is_file() {
        let position = input_position();
        return position != position_at_launch && position.is_some_and(|at| at >= about.len());
    }
    if !about.file_type().is_fifo() && !about.file_type().is_socket() {
        return false;
    }
    let input = as_pipe(input);
    readable(&[&input], Duration::ZERO, Duration::ZERO) == [true] && is_empty(&input)
}

fn is_empty(pipe: &PipeReader) -> bool {
    let mut waiting: c_int = 0;
    // SAFETY: the descriptor is open, and the call only fills in the live local.
    let result = unsafe { libc::ioctl(pipe.as_raw_fd(), libc::FIONREAD, &raw mut waiting) };
    result == 0 && waiting == 0
}

/// Has `pipe` emptied for as long as anything writes to it, even after this process has ended. A
/// daemon would die of writing to a pipe without a reader.
pub(crate) fn discard_rest(pipe: PipeReader) {
    let mut cat = Command::new("cat");
    cat.stdin(pipe).stdout(Stdio::null()).stderr(Stdio::null()).current_dir("/").process_group(0);
    if let Ok(mut cat) = cat.spawn() {
        let _ = thread::Builder::new().spawn(move || cat.wait());
    }
}

pub(crate) fn fatal_signal(status: ExitStatus) -> Option<i32> {
    status.signal()
}

/// Ends this process as another one ended.
pub(crate) fn exit_like(status: ExitStatus) -> ! {
    if let Some(signal) = status.signal() {
        // The core that matters has been written already.
        let no_core = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the pointer is to a live local.
        unsafe { libc::setrlimit(libc::RLIMIT_CORE, &raw const no_core) };
        raise_uncaught(signal);
    }
    // Process 1 cannot die of its own signal.
    super::exit_now(
        status
            .code()
            .or(status.signal().map(|signal| 128 + signal))
            .and_then(|code| code.try_into().ok())
            .unwrap_or(1),
    )
}
