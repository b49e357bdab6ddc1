//! Asking a worker to stop, on Windows.
//!
//! Windows cannot send a signal to a single process. So each worker waits on an event that is named
//! after its pid.

use crate::sys::sync;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::{io, mem, process, ptr};
use windows_sys::Win32::Foundation::{FALSE, TRUE, WAIT_OBJECT_0};
use windows_sys::Win32::System::Threading::{
    CreateEventW, EVENT_MODIFY_STATE, INFINITE, OpenEventW, SetEvent, WaitForSingleObject,
};

/// Starts a thread that calls `on_request` when [`request_stop`] is called for this process.
pub(super) fn listen(on_request: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let name = event_name(process::id());
    let is_reset_manually = TRUE;
    let is_initially_set = FALSE;
    // SAFETY: the name ends in a zero, and nothing else owns a handle that the call returns.
    let handle = unsafe {
        let handle = CreateEventW(ptr::null(), is_reset_manually, is_initially_set, name.as_ptr());
        HandleOrNull::from_raw_handle(handle)
    };
    let event = OwnedHandle::try_from(handle).map_err(|_| io::Error::last_os_error())?;

    sync::spawn_thread(move || {
        // SAFETY: the handle is open.
        let result = unsafe { WaitForSingleObject(event.as_raw_handle(), INFINITE) };
        if result == WAIT_OBJECT_0 {
            on_request();
        }
        // The event stays open. A second request that found it gone would kill this process.
        mem::forget(event);
    })?;
    Ok(())
}

/// Asks the process `pid` to stop. Returns false if that process does not [`listen`].
pub(super) fn request_stop(pid: u32) -> bool {
    let name = event_name(pid);
    // SAFETY: the name ends in a zero, and nothing else owns a handle that the call returns.
    let handle = unsafe {
        let handle = OpenEventW(EVENT_MODIFY_STATE, FALSE, name.as_ptr());
        HandleOrNull::from_raw_handle(handle)
    };
    let Ok(event) = OwnedHandle::try_from(handle) else { return false };
    // SAFETY: the handle is open.
    unsafe { SetEvent(event.as_raw_handle()) != 0 }
}

/// The name in UTF-16, with a zero at its end.
fn event_name(pid: u32) -> Vec<u16> {
    format!("Local\\agentcli-stop-{pid}\0").encode_utf16().collect()
}
