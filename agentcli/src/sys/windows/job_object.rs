//! Job objects, on Windows. A job object contains the processes that are added to it and all their
//! descendants, even those whose parents have exited.

use super::processes::open_process;
use super::size_as_u32;
use crate::sys::process::ProcessId;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::process::Child;
use std::sync::OnceLock;
use std::{io, ptr};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_BREAKAWAY_OK,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectExtendedLimitInformation, SetInformationJobObject,
};
use windows_sys::Win32::System::Threading::PROCESS_QUERY_LIMITED_INFORMATION;

const NO_LIMITS: u32 = 0;

/// Tracks the descendants of a call.
#[derive(Default)]
pub(crate) struct JobObject {
    /// The job is created for the first child. It is `None` if creating it has failed.
    handle: OnceLock<Option<OwnedHandle>>,
}

impl JobObject {
    pub(crate) fn add(&self, child: &Child) {
        if let Some(job) = self.handle.get_or_init(create_job) {
            assign_to_job(job, child);
        }
    }

    pub(crate) fn contains(&self, id: ProcessId) -> bool {
        let Some(Some(job)) = self.handle.get() else { return false };
        let Some(process) = open_process(id.pid, PROCESS_QUERY_LIMITED_INFORMATION) else {
            return false;
        };
        let mut is_in_job = 0;
        // SAFETY: both handles are open, and the pointer is to a live local.
        unsafe { IsProcessInJob(process.as_raw_handle(), job.as_raw_handle(), &raw mut is_in_job) };
        is_in_job != 0
    }
}

/// Kills a worker and its descendants if this process dies before the guard is dropped.
pub(crate) struct OrphanGuard {
    job: OwnedHandle,
}

impl OrphanGuard {
    pub(crate) fn new() -> io::Result<Self> {
        let job = create_job().ok_or_else(io::Error::last_os_error)?;
        set_limits(&job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
        Ok(Self { job })
    }

    pub(crate) fn attach(&mut self, worker: &Child) {
        assign_to_job(&self.job, worker);
    }
}

impl Drop for OrphanGuard {
    fn drop(&mut self) {
        // Closing the job must not kill a daemon that the worker has left running.
        set_limits(&self.job, NO_LIMITS);
    }
}

/// Does nothing, because on Windows the supervisor uses an [`OrphanGuard`].
pub(crate) fn die_with_supervisor(_supervisor_pid: u32) {}

fn create_job() -> Option<OwnedHandle> {
    // SAFETY: both arguments may be null.
    let handle = unsafe { CreateJobObjectW(ptr::null(), ptr::null()) };
    if handle.is_null() {
        return None;
    }
    // SAFETY: the handle is open, and nothing else owns it.
    let job = unsafe { OwnedHandle::from_raw_handle(handle) };
    set_limits(&job, NO_LIMITS);
    Some(job)
}

fn assign_to_job(job: &OwnedHandle, child: &Child) {
    // SAFETY: both handles are open.
    unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) };
}

fn set_limits(job: &OwnedHandle, flags: u32) {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    // Unless breaking away is allowed, a program cannot start a child that asks to leave the job.
    limits.BasicLimitInformation.LimitFlags = flags | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
    // SAFETY: the handle is open, and the pointer is to a live local of the given size.
    unsafe {
        SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size_as_u32::<JOBOBJECT_EXTENDED_LIMIT_INFORMATION>(),
        );
    }
}
