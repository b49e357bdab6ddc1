//! Starting this program again, and standing in for it, on Windows.

use super::Signals;
use crate::sys::worker::InheritedPipe;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle, RawHandle};
use std::process::{self, Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, ptr, thread};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Pipes::{CreatePipe, GetNamedPipeServerProcessId, PeekNamedPipe};

const POLL: Duration = Duration::from_millis(1);
const LONGEST_NAP: Duration = Duration::from_millis(100);

/// Windows offers no other name for a program than its path.
pub(crate) fn own_program(_name: &OsStr) -> io::Result<Command> {
    env::current_exe().map(Command::new)
}

pub(crate) fn lacks_descriptors(_: &io::Error) -> bool {
    false
}

/// A pipe for a child's output. Pipes are polled here, so one of the usual 4 kB would crawl.
pub(crate) fn output_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (mut reader, mut writer) = (ptr::null_mut(), ptr::null_mut());
    // SAFETY: the pointers are to live locals, and on success both handles are ours to close.
    unsafe {
        if CreatePipe(&raw mut reader, &raw mut writer, ptr::null(), 1 << 20) == 0 {
            return Err(io::Error::last_os_error());
        }
        Ok((PipeReader::from_raw_handle(reader), PipeWriter::from_raw_handle(writer)))
    }
}

/// A child's stdout or stderr.
pub(crate) fn as_pipe(stream: impl Into<OwnedHandle>) -> PipeReader {
    stream.into().into()
}

/// Lets children inherit `pipe` for as long as it is open here.
pub(crate) fn share(pipe: &impl AsRawHandle) -> io::Result<InheritedPipe> {
    set_inherited(pipe.as_raw_handle(), true)?;
    Ok(InheritedPipe { number: pipe.as_raw_handle().addr(), identity: process::id().into() })
}

pub(crate) fn keep_from_children(pipe: InheritedPipe) {
    if let Some(handle) = still_open(pipe) {
        let _ = set_inherited(handle, false);
    }
}

/// Call it only once for each pipe.
pub(crate) fn take(pipe: InheritedPipe) -> Option<File> {
    let handle = still_open(pipe)?;
    // SAFETY: it is a pipe that the supervisor opened for this call, and has no other owner.
    Some(unsafe { File::from_raw_handle(handle) })
}

/// A pipe is known here by the process that made it.
fn still_open(pipe: InheritedPipe) -> Option<RawHandle> {
    let handle = ptr::without_provenance_mut(pipe.number);
    let mut creator = 0;
    // SAFETY: a handle that is no open pipe is refused, and the pointer is to a live local.
    let is_pipe = unsafe { GetNamedPipeServerProcessId(handle, &raw mut creator) } != 0;
    (is_pipe && u64::from(creator) == pipe.identity).then_some(handle)
}

fn set_inherited(handle: RawHandle, is_inherited: bool) -> io::Result<()> {
    // SAFETY: a handle that is not open is refused.
    let result = unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, is_inherited.into()) };
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Which of `pipes` can be read without blocking, after waiting up to `time` for any.
///
/// They have to be polled. The longer they have been `quiet_for`, the less often that is done.
pub(crate) fn readable(pipes: &[&PipeReader], time: Duration, quiet_for: Duration) -> Vec<bool> {
    let is_ready = |pipe: &&PipeReader| {
        let (mut waiting, none) = (0, ptr::null_mut());
        // SAFETY: the handle is open, and the one pointer is to a live local.
        let peeked = unsafe {
            PeekNamedPipe(pipe.as_raw_handle(), ptr::null_mut(), 0, none, &raw mut waiting, none)
        };
        // Peeking fails once the writers have gone.
        peeked == 0 || waiting > 0
    };
    let since = Instant::now();
    loop {
        let ready: Vec<_> = pipes.iter().map(is_ready).collect();
        if ready.contains(&true) || since.elapsed() >= time {
            return ready;
        }
        thread::sleep((quiet_for / 10).clamp(POLL, LONGEST_NAP));
    }
}

/// Stdin is left alone: any question about it waits for a process that is reading the same pipe.
pub(crate) fn input_position() -> Option<u64> {
    None
}

/// Not known, for the same reason.
pub(crate) fn may_have_used_up_input(_position_at_launch: Option<u64>) -> bool {
    false
}

/// Empties `pipe` for as long as this process lives.
pub(crate) fn discard_rest(mut pipe: PipeReader) {
    let _ = thread::Builder::new().spawn(move || io::copy(&mut pipe, &mut io::sink()));
}

/// A crash is an exit code here: an `NTSTATUS` that has the severity of an error.
pub(crate) fn fatal_signal(status: ExitStatus) -> Option<i32> {
    status.code().filter(|code| code.cast_unsigned() >> 28 == 0xC)
}

/// Ends this process as another one ended.
pub(crate) fn exit_like(status: ExitStatus) -> ! {
    process::exit(status.code().unwrap_or(1))
}

/// The console sends its events to the worker too, so this process only has to outlive them.
pub(crate) struct Relay(Signals);

impl Relay {
    pub(crate) fn before(_: &mut Command) -> io::Result<Self> {
        let signals = Signals::new(None)?;
        Signals::catch();
        Ok(Self(signals))
    }

    /// Once the relay is dropped, an event goes on to the handlers of `main` by itself.
    pub(crate) fn end() {}

    /// How `worker` ended. `None` when `time` has passed, and sometimes sooner.
    pub(crate) fn wait(
        &self,
        worker: &mut Child,
        time: Option<Duration>,
    ) -> io::Result<Option<ExitStatus>> {
        let Some(time) = time else { return worker.wait().map(Some) };
        self.0.wait(Some(time.min(POLL * 5)));
        worker.try_wait()
    }
}
