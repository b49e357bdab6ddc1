//! Asking a worker to stop. Windows has no signal for one process, so each worker has a named event.

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::{io, process, ptr, thread};
use windows_sys::Win32::Foundation::WAIT_OBJECT_0;
use windows_sys::Win32::System::Threading::{
    CreateEventW, EVENT_MODIFY_STATE, INFINITE, OpenEventW, SetEvent, WaitForSingleObject,
};

fn name(process: u32) -> Vec<u16> {
    format!("Local\\agentcli-stop-{process}\0").encode_utf16().collect()
}

/// Has a thread call `stop` when this process is [asked](ask) to.
pub(super) fn listen(stop: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let name = name(process::id());
    // SAFETY: the name ends in a zero, and a handle that is not null is ours to close.
    let event =
        unsafe { HandleOrNull::from_raw_handle(CreateEventW(ptr::null(), 1, 0, name.as_ptr())) };
    let event = OwnedHandle::try_from(event).map_err(|_| io::Error::last_os_error())?;
    thread::Builder::new().spawn(move || {
        // SAFETY: the handle is open.
        if unsafe { WaitForSingleObject(event.as_raw_handle(), INFINITE) } == WAIT_OBJECT_0 {
            stop();
        }
        // It stays open, so that a second request does not find it gone and kill this process.
        std::mem::forget(event);
    })?;
    Ok(())
}

/// False if `process` does not listen.
pub(super) fn ask(process: u32) -> bool {
    let name = name(process);
    // SAFETY: the name ends in a zero, and a handle that is not null is ours to close.
    let event =
        unsafe { HandleOrNull::from_raw_handle(OpenEventW(EVENT_MODIFY_STATE, 0, name.as_ptr())) };
    // SAFETY: the handle is open.
    OwnedHandle::try_from(event).is_ok_and(|event| unsafe { SetEvent(event.as_raw_handle()) } != 0)
}
