//! Redirecting and inspecting stdin, stdout and stderr, on Windows.
//!
//! Any query about a pipe blocks while some thread or process is reading that pipe. So stdin is
//! never inspected, and the functions about it give the answer that is safe for a pipe.

use super::size_as_u32;
use crate::sys::original_stream::OriginalStream;
use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, IntoRawHandle, RawHandle};
use windows_sys::Wdk::Storage::FileSystem::{
    FILE_PIPE_CLOSING_STATE, FILE_PIPE_LOCAL_INFORMATION, FilePipeLocalInformation,
    NtQueryInformationFile,
};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{
    STD_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, SetStdHandle,
};
use windows_sys::Win32::System::IO::IO_STATUS_BLOCK;

/// Redirects stdout to stderr, and returns the original stdout.
pub(crate) fn divert_stdout() -> io::Result<OriginalStream> {
    // A child gets every inheritable handle, whatever its streams are, so a daemon would keep the
    // caller's pipes open. std duplicates a handle for a child that is meant to have it.
    for stream in [io::stdin().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call refuses a handle that is not open.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
    redirect(STD_OUTPUT_HANDLE, io::stdout().as_handle(), io::stderr().as_raw_handle())
}

pub(crate) fn restore_stdout(original: &OriginalStream) {
    // SAFETY: the call that owns this process keeps `original` open until the process ends.
    unsafe { SetStdHandle(STD_OUTPUT_HANDLE, original.file.as_raw_handle()) };
}

/// Redirects stdin to `NUL`, and returns the original stdin.
pub(crate) fn divert_stdin() -> io::Result<OriginalStream> {
    replace_stdin(&File::open("NUL")?)
}

/// Redirects stdin to `input`, and returns the original stdin.
pub(crate) fn replace_stdin(input: &impl AsHandle) -> io::Result<OriginalStream> {
    let never_closed = input.as_handle().try_clone_to_owned()?.into_raw_handle();
    redirect(STD_INPUT_HANDLE, io::stdin().as_handle(), never_closed)
}

pub(crate) fn restore_stdin(original: &OriginalStream) -> io::Result<()> {
    replace_stdin(&original.file)?;
    Ok(())
}

/// Makes `target` the standard handle `which`, and returns a duplicate of the `current` handle.
fn redirect(
    which: STD_HANDLE,
    current: BorrowedHandle<'_>,
    target: RawHandle,
) -> io::Result<OriginalStream> {
    let original = current.try_clone_to_owned()?;
    // SAFETY: `current` and `target` stay open for the life of the process.
    let result = unsafe {
        SetHandleInformation(current.as_raw_handle(), HANDLE_FLAG_INHERIT, 0);
        SetStdHandle(which, target)
    };
    if result == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(OriginalStream::new(original.into()))
}

/// A duplicate of stderr, which can be written to while another thread holds std's lock.
pub(crate) fn unlocked_stderr() -> io::Result<File> {
    io::stderr().as_handle().try_clone_to_owned().map(File::from)
}

/// Windows does not say whether a write would block.
pub(crate) fn stderr_has_room() -> bool {
    true
}

/// Whether stdout is a pipe whose reader has closed it.
pub(crate) fn stdout_reader_has_closed() -> bool {
    let mut status = IO_STATUS_BLOCK::default();
    let mut pipe_info = FILE_PIPE_LOCAL_INFORMATION::default();
    // SAFETY: the handle is open, the pointers are to live locals, and the size is `pipe_info`'s.
    unsafe {
        NtQueryInformationFile(
            io::stdout().as_raw_handle(),
            &raw mut status,
            (&raw mut pipe_info).cast(),
            size_as_u32::<FILE_PIPE_LOCAL_INFORMATION>(),
            FilePipeLocalInformation,
        )
    };
    pipe_info.NamedPipeState == FILE_PIPE_CLOSING_STATE
}

pub(crate) fn writer_has_closed(_stream: &OriginalStream) -> bool {
    false
}

pub(crate) fn stdin_file() -> Option<File> {
    None
}

pub(crate) fn stdin_position() -> Option<u64> {
    None
}

pub(crate) fn may_have_consumed_stdin(_position_at_launch: Option<u64>) -> bool {
    false
}
