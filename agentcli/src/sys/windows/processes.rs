//! Listing and stopping other processes, on Windows.

use super::{size_as_u32, stop_event};
use crate::sys::process::{ListedProcess, ProcessId};
use crate::sys::signal::Signal;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::{io, mem, process};
use windows_sys::Win32::Foundation::{FILETIME, INVALID_HANDLE_VALUE, STATUS_CONTROL_C_EXIT};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};
use windows_sys::Win32::System::Threading::{
    GetProcessTimes, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_TERMINATE,
    TerminateProcess,
};

/// Every live process that is not older than this one.
pub(crate) fn list_processes() -> Option<Vec<ListedProcess>> {
    let mut processes = list_all_processes()?;
    // A process keeps the pid of its dead parent, and this process may have been given that pid.
    let earliest_start = start_time(process::id());
    processes.retain(|process| process.id.start_time >= earliest_start);
    Some(processes)
}

fn list_all_processes() -> Option<Vec<ListedProcess>> {
    // SAFETY: the call takes no pointer.
    let handle = unsafe { CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0) };
    if handle == INVALID_HANDLE_VALUE {
        return None;
    }
    // SAFETY: the handle is open, and nothing else owns it.
    let snapshot = unsafe { OwnedHandle::from_raw_handle(handle) };

    let mut processes = Vec::new();
    // SAFETY: all zeroes is a valid entry, the entry carries its size, and the snapshot is open.
    unsafe {
        let mut entry =
            PROCESSENTRY32W { dwSize: size_as_u32::<PROCESSENTRY32W>(), ..mem::zeroed() };
        let mut has_entry = Process32FirstW(snapshot.as_raw_handle(), &raw mut entry) != 0;
        while has_entry {
            let pid = entry.th32ProcessID;
            let id = ProcessId { pid, start_time: start_time(pid) };
            processes.push(ListedProcess { id, parent_pid: entry.th32ParentProcessID });
            has_entry = Process32NextW(snapshot.as_raw_handle(), &raw mut entry) != 0;
        }
    }
    Some(processes)
}

/// When a process was created. `None` if this process is not permitted to ask.
pub(crate) fn start_time(pid: u32) -> Option<u64> {
    const ZERO: FILETIME = FILETIME { dwLowDateTime: 0, dwHighDateTime: 0 };

    let process = open_process(pid, PROCESS_QUERY_LIMITED_INFORMATION)?;
    let mut creation_time = ZERO;
    let mut exit_time = ZERO;
    let mut kernel_time = ZERO;
    let mut user_time = ZERO;
    // SAFETY: the handle is open, and the pointers are to live locals.
    let result = unsafe {
        GetProcessTimes(
            process.as_raw_handle(),
            &raw mut creation_time,
            &raw mut exit_time,
            &raw mut kernel_time,
            &raw mut user_time,
        )
    };
    if result == 0 {
        return None;
    }
    Some(u64::from(creation_time.dwHighDateTime) << 32 | u64::from(creation_time.dwLowDateTime))
}

pub(super) fn open_process(pid: u32, access: u32) -> Option<OwnedHandle> {
    // SAFETY: the call takes no pointer.
    let handle = unsafe { OpenProcess(access, 0, pid) };
    if handle.is_null() {
        return None;
    }
    // SAFETY: the handle is open, and nothing else owns it.
    Some(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// Asks a worker to stop. Any other process cannot be asked, so it is killed.
pub(crate) fn ask_to_stop(pid: u32, signal: Signal) {
    match signal {
        // The console has given Ctrl-C to every process that is attached to it.
        Signal::Interrupt => {}
        Signal::Terminate => {
            let is_worker = stop_event::request_stop(pid);
            if !is_worker {
                kill(pid);
            }
        }
    }
}

/// Returns false if this process is not permitted to kill `pid`.
///
/// The killed process gets the exit code of Ctrl-C, so it does not seem to have exited by itself.
pub(crate) fn kill(pid: u32) -> bool {
    let Some(process) = open_process(pid, PROCESS_TERMINATE) else {
        return io::Error::last_os_error().kind() != io::ErrorKind::PermissionDenied;
    };
    // SAFETY: the handle is open.
    unsafe { TerminateProcess(process.as_raw_handle(), STATUS_CONTROL_C_EXIT.cast_unsigned()) };
    true
}

pub(crate) fn current_listed_pid() -> u32 {
    process::id()
}

/// A process has only one pid, because there are no PID namespaces.
#[expect(clippy::unnecessary_wraps, reason = "Linux needs the `Option`")]
pub(crate) fn local_pid(listed_pid: u32) -> Option<u32> {
    Some(listed_pid)
}

/// The environment of another process is not read, because a job object finds the orphans.
pub(crate) fn has_variable(_listed_pid: u32, _prefix: &str) -> bool {
    false
}

/// On Windows, children are found only by listing the processes.
pub(crate) fn is_running_child(_pid: u32) -> bool {
    false
}

/// Windows has no `exec`, so a program never starts with children that it has not spawned.
pub(crate) fn has_children() -> bool {
    false
}

/// Windows does not give an orphan a new parent.
pub(crate) fn adopts_orphans() -> bool {
    false
}
