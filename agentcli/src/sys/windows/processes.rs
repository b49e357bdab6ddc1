//! Other processes, on Windows. Only a worker can be asked to end. Any other is simply ended.

use super::stop_event;
use crate::sys::{Process, ProcessId, Signal};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::sync::OnceLock;
use std::{io, ptr};
use windows_sys::Win32::Foundation::{FILETIME, INVALID_HANDLE_VALUE, STATUS_CONTROL_C_EXIT};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_BREAKAWAY_OK,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::{
    GetProcessTimes, OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_TERMINATE,
    TerminateProcess,
};

/// A job object: it holds all that its members start, even once their parents have gone.
#[derive(Default)]
pub(crate) struct Lineage(OnceLock<Option<OwnedHandle>>);

impl Lineage {
    pub(crate) fn add(&self, child: &Child) {
        let Some(job) = self.0.get_or_init(new_job) else { return };
        // SAFETY: both handles are open.
        unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) };
    }

    pub(crate) fn holds(&self, id: ProcessId) -> bool {
        let (Some(Some(job)), mut is_member) = (self.0.get(), 0) else { return false };
        let Some(process) = open(id.number, PROCESS_QUERY_LIMITED_INFORMATION) else {
            return false;
        };
        // SAFETY: both handles are open, and the pointer is to a live local.
        unsafe { IsProcessInJob(process.as_raw_handle(), job.as_raw_handle(), &raw mut is_member) };
        is_member != 0
    }
}

/// A job object that kills a worker, and what that has started, if this process ends before it is
/// dropped.
pub(crate) struct Tether(OwnedHandle);

impl Tether {
    pub(crate) fn new() -> io::Result<Self> {
        let job = new_job().ok_or_else(io::Error::last_os_error)?;
        set_limits(&job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
        Ok(Self(job))
    }

    pub(crate) fn tie(&mut self, worker: &Child) {
        // SAFETY: both handles are open.
        unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), worker.as_raw_handle()) };
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        // A daemon that the worker has left is meant to go on.
        set_limits(&self.0, 0);
    }
}

/// The supervisor has seen to that, with a [`Tether`].
pub(crate) fn die_with(_supervisor: u32) {}

fn new_job() -> Option<OwnedHandle> {
    // SAFETY: a handle that is not null is ours to close.
    let job = unsafe {
        let job = Some(CreateJobObjectW(ptr::null(), ptr::null())).filter(|job| !job.is_null())?;
        OwnedHandle::from_raw_handle(job)
    };
    set_limits(&job, 0);
    Some(job)
}

fn set_limits(job: &OwnedHandle, flags: u32) {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    // Without this, a program that asks to leave its job would fail to start a child.
    limits.BasicLimitInformation.LimitFlags = flags | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
    let size = size_of_val(&limits).try_into().unwrap_or_default();
    // SAFETY: the handle is open, and the pointer is to `size` live bytes.
    unsafe {
        SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size,
        );
    }
}

pub(crate) fn processes() -> Option<Vec<Process>> {
    let mut all = Vec::new();
    // SAFETY: the snapshot is checked and then owned, and the entry carries its own size.
    unsafe {
        let snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
        if snapshot == INVALID_HANDLE_VALUE {
            return None;
        }
        let snapshot = OwnedHandle::from_raw_handle(snapshot);
        let size = size_of::<PROCESSENTRY32W>().try_into().unwrap_or_default();
        let mut entry = PROCESSENTRY32W { dwSize: size, ..std::mem::zeroed() };
        let mut more = Process32FirstW(snapshot.as_raw_handle(), &raw mut entry);
        while more != 0 {
            let id = ProcessId::of(entry.th32ProcessID);
            all.push(Process { id, parent: entry.th32ParentProcessID });
            more = Process32NextW(snapshot.as_raw_handle(), &raw mut entry);
        }
    }
    // Windows keeps a dead parent's id, which this process may have been given since.
    let started_here = start_time(std::process::id());
    all.retain(|process| process.id.started >= started_here);
    Some(all)
}

/// When the process was created, if it may be asked.
pub(crate) fn start_time(id: u32) -> Option<u64> {
    let process = open(id, PROCESS_QUERY_LIMITED_INFORMATION)?;
    let [mut created, mut a, mut b, mut c] = [FILETIME { dwLowDateTime: 0, dwHighDateTime: 0 }; 4];
    // SAFETY: the handle is open, and the pointers are to live locals.
    let asked = unsafe {
        GetProcessTimes(
            process.as_raw_handle(),
            &raw mut created,
            &raw mut a,
            &raw mut b,
            &raw mut c,
        )
    };
    (asked != 0)
        .then_some(u64::from(created.dwHighDateTime) << 32 | u64::from(created.dwLowDateTime))
}

fn open(id: u32, access: u32) -> Option<OwnedHandle> {
    // SAFETY: a handle that is not null is ours to close.
    unsafe {
        let process = OpenProcess(access, 0, id);
        (!process.is_null()).then(|| OwnedHandle::from_raw_handle(process))
    }
}

pub(crate) fn has_variable(_: u32, _: &str) -> bool {
    false
}

pub(crate) fn is_running_child(_: u32) -> bool {
    false
}

/// The console gives Ctrl-C to every process that it has.
pub(crate) fn ask_to_end(id: u32, signal: Signal) {
    if matches!(signal, Signal::Terminate) && !stop_event::ask(id) {
        kill(id);
    }
}

/// False if the system refuses. The process ends as Ctrl-C ends one, and not with an exit of its own.
pub(crate) fn kill(id: u32) -> bool {
    let Some(process) = open(id, PROCESS_TERMINATE) else {
        return io::Error::last_os_error().kind() != io::ErrorKind::PermissionDenied;
    };
    // SAFETY: the handle is open.
    unsafe { TerminateProcess(process.as_raw_handle(), STATUS_CONTROL_C_EXIT.cast_unsigned()) };
    true
}

/// A new program is a new process here, so it inherits no child.
pub(crate) fn has_children() -> bool {
    false
}

pub(crate) fn adopts_orphans() -> bool {
    false
}
