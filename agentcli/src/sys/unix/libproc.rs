//! Listing processes with libproc, on macOS. `ps` is setuid there, so no sandbox lets it run.

use crate::sys::process::{ListedProcess, ProcessId};
use libc::c_int;
use std::{mem, process, ptr};

/// This is defined in `<sys/proc_info.h>`, but only the newest `libc` crate has it.
const PROC_PIDT_SHORTBSDINFO: c_int = 13;

/// The C structure `proc_bsdshortinfo`. Unlike `proc_bsdinfo`, it is available for the processes of
/// other users too.
#[repr(C)]
struct ShortBsdInfo {
    _pid: u32,
    parent_pid: u32,
    _other_fields: [u32; 14],
}

/// Every live process that a sandbox does not hide.
pub(crate) fn list_processes() -> Option<Vec<ListedProcess>> {
    let processes: Vec<_> = all_pids()?.into_iter().filter_map(look_up).collect();
    // A list that lacks this process cannot be trusted to have its children.
    let has_current = processes.iter().any(|listed| listed.id.pid == process::id());
    if has_current { Some(processes) } else { None }
}

/// When a process started, in microseconds. `None` for the process of another user.
pub(crate) fn start_time(pid: u32) -> Option<u64> {
    // SAFETY: the structure holds only integers.
    let info: libc::proc_bsdinfo = unsafe { pid_info(pid, libc::PROC_PIDTBSDINFO) }?;
    Some(info.pbi_start_tvsec * 1_000_000 + info.pbi_start_tvusec)
}

fn look_up(pid: u32) -> Option<ListedProcess> {
    // SAFETY: the structure holds only integers.
    let info: ShortBsdInfo = unsafe { pid_info(pid, PROC_PIDT_SHORTBSDINFO) }?;
    let id = ProcessId { pid, start_time: start_time(pid) };
    Some(ListedProcess { id, parent_pid: info.parent_pid })
}

/// The pid of every process. The list is empty if the system refuses.
fn all_pids() -> Option<Vec<u32>> {
    // SAFETY: without a buffer, the call only counts the processes.
    let expected_count = unsafe { libc::proc_listallpids(ptr::null_mut(), 0) };
    // More processes may start before the second call.
    let capacity = usize::try_from(expected_count).ok()? * 2;

    let mut pids = vec![0_u32; capacity];
    let size = c_int::try_from(size_of_val(pids.as_slice())).ok()?;
    // SAFETY: the pointer is to `size` live bytes, and the call writes no more than that.
    let count = unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), size) };
    pids.truncate(usize::try_from(count).ok()?);
    Some(pids)
}

/// Calls `proc_pidinfo` for the structure that `flavor` names. Returns `None` if the system
/// refuses, or if the process has exited, even if it is still a zombie.
///
/// # Safety
///
/// Any bytes must be a valid `T`.
unsafe fn pid_info<T>(pid: u32, flavor: c_int) -> Option<T> {
    const NO_ZOMBIES: u64 = 0;
    let size = c_int::try_from(size_of::<T>()).ok()?;
    // SAFETY: the caller guarantees that zeroes, and whatever the call writes, are a valid `T`. The
    // call writes at most `size` bytes into a live local.
    unsafe {
        let mut info: T = mem::zeroed();
        let buffer = (&raw mut info).cast();
        let written = libc::proc_pidinfo(pid.cast_signed(), flavor, NO_ZOMBIES, buffer, size);
        if written == size { Some(info) } else { None }
    }
}
