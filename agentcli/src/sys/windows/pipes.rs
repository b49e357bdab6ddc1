//! The pipes between this process and its children, on Windows.
//!
//! Windows cannot wait for an anonymous pipe to be ready, so waiting means checking and sleeping.

use crate::sys::inherited_pipe::InheritedPipe;
use crate::sys::sync;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::time::{Duration, Instant};
use std::{process, ptr, thread};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Pipes::{CreatePipe, GetNamedPipeServerProcessId, PeekNamedPipe};

const SHORTEST_SLEEP: Duration = Duration::from_millis(1);
const LONGEST_SLEEP: Duration = Duration::from_millis(100);
/// With the usual 4 kB, a child could write only that much during each sleep.
const OUTPUT_PIPE_SIZE: u32 = 1024 * 1024;

/// Creates a pipe for a child's stdout or stderr.
pub(crate) fn output_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let mut reader = ptr::null_mut();
    let mut writer = ptr::null_mut();
    // SAFETY: the pointers are to live locals. On success, nothing else owns the two new handles.
    unsafe {
        if CreatePipe(&raw mut reader, &raw mut writer, ptr::null(), OUTPUT_PIPE_SIZE) == 0 {
            return Err(io::Error::last_os_error());
        }
        Ok((PipeReader::from_raw_handle(reader), PipeWriter::from_raw_handle(writer)))
    }
}

/// Converts a `ChildStdout` or a `ChildStderr`.
pub(crate) fn into_pipe_reader(stream: impl Into<OwnedHandle>) -> PipeReader {
    PipeReader::from(stream.into())
}

/// Has `pipe` read and discarded for as long as this process lives.
pub(crate) fn discard_in_background(mut pipe: PipeReader) {
    let _ = sync::spawn_thread(move || drop(io::copy(&mut pipe, &mut io::sink())));
}

/// Lets every new child inherit `pipe`, for as long as the pipe is open in this process.
pub(crate) fn make_inheritable(pipe: &impl AsRawHandle) -> io::Result<InheritedPipe> {
    let handle = pipe.as_raw_handle();
    set_inherit_flag(handle, HANDLE_FLAG_INHERIT)?;
    Ok(InheritedPipe { descriptor: handle.addr(), identity: process::id().into() })
}

/// Keeps the children of a worker from inheriting `pipe` in their turn.
pub(crate) fn make_uninheritable(pipe: InheritedPipe) {
    if let Some(handle) = handle_if_open(pipe) {
        let _ = set_inherit_flag(handle, 0);
    }
}

/// Takes ownership of `pipe`, unless it has been closed. Call this only once for each pipe.
pub(crate) fn take_inherited(pipe: InheritedPipe) -> Option<File> {
    let handle = handle_if_open(pipe)?;
    // SAFETY: the supervisor opened this pipe for this call, and the handle has no other owner.
    Some(unsafe { File::from_raw_handle(handle) })
}

/// The handle of `pipe`. `None` unless the handle is still a pipe that the supervisor has created.
fn handle_if_open(pipe: InheritedPipe) -> Option<RawHandle> {
    let handle = ptr::without_provenance_mut(pipe.descriptor);
    let mut creator_pid = 0;
    // SAFETY: the call refuses a handle that is not an open pipe. The pointer is to a live local.
    let is_pipe = unsafe { GetNamedPipeServerProcessId(handle, &raw mut creator_pid) } != 0;
    if is_pipe && u64::from(creator_pid) == pipe.identity { Some(handle) } else { None }
}

/// `flag` is `HANDLE_FLAG_INHERIT`, or 0 to clear that flag.
fn set_inherit_flag(handle: RawHandle, flag: u32) -> io::Result<()> {
    // SAFETY: the call refuses a handle that is not open.
    let result = unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, flag) };
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Waits up to `timeout` for any of `pipes` to have bytes or to end. Returns, for each pipe,
/// whether it can now be read without blocking.
///
/// `idle_time` is how long the pipes have given no bytes. Idle pipes are checked less often.
pub(crate) fn poll_readable(
    pipes: &[&PipeReader],
    timeout: Duration,
    idle_time: Duration,
) -> Vec<bool> {
    let sleep_time = (idle_time / 10).clamp(SHORTEST_SLEEP, LONGEST_SLEEP);
    let start = Instant::now();
    loop {
        let readiness: Vec<_> = pipes.iter().map(|pipe| is_readable(pipe)).collect();
        if readiness.contains(&true) || start.elapsed() >= timeout {
            return readiness;
        }
        thread::sleep(sleep_time);
    }
}

fn is_readable(pipe: &PipeReader) -> bool {
    let mut unread_bytes = 0;
    // SAFETY: the handle is open, and the only pointer that is not null is to a live local.
    let result = unsafe {
        PeekNamedPipe(
            pipe.as_raw_handle(),
            ptr::null_mut(),
            0,
            ptr::null_mut(),
            &raw mut unread_bytes,
            ptr::null_mut(),
        )
    };
    // Peeking fails once every writer has closed the pipe.
    let has_ended = result == 0;
    has_ended || unread_bytes > 0
}

/// Waits until a read from the non-blocking `file` is worth trying again.
pub(crate) fn wait_readable(_file: &File) {
    thread::sleep(SHORTEST_SLEEP);
}

/// Waits until a write to the non-blocking `file` is worth trying again.
pub(crate) fn wait_writable(_file: &File) {
    thread::sleep(SHORTEST_SLEEP);
}
