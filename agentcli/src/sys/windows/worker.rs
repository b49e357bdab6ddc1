//! Starting this program again, and standing in for it, on Windows.

use super::Signals;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, PipeReader};
use std::os::windows::io::{AsRawHandle, FromRawHandle, RawHandle};
use std::process::{self, Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, ptr, thread};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Pipes::PeekNamedPipe;

const POLL: Duration = Duration::from_millis(1);

/// Windows offers no other name for a program than its path.
pub(crate) fn own_program(_name: &OsStr) -> io::Result<Command> {
    env::current_exe().map(Command::new)
}

/// Lets children inherit `pipe` for as long as it is open here. Returns its number there.
pub(crate) fn bequeath(_: &mut Command, pipe: &impl AsRawHandle) -> io::Result<usize> {
    set_inherited(pipe.as_raw_handle(), true).map(|()| pipe.as_raw_handle().addr())
}

/// Takes a pipe that the supervisor bequeathed, and keeps it from this process's own children.
pub(crate) fn inherit(_supervisor: u32, number: usize) -> Option<File> {
    let handle = ptr::without_provenance_mut(number);
    set_inherited(handle, false).ok()?;
    // SAFETY: it is open, and the parent opened it for this call alone.
    Some(unsafe { File::from_raw_handle(handle) })
}

fn set_inherited(handle: RawHandle, is_inherited: bool) -> io::Result<()> {
    // SAFETY: a handle that is not open is refused.
    let result = unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, is_inherited.into()) };
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Which of `pipes` can be read without blocking, after waiting up to `time` for any.
pub(crate) fn readable(pipes: &[&PipeReader], time: Duration) -> Vec<bool> {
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
        thread::sleep(POLL);
    }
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
