//! The list of processes, on macOS. Its `ps` is setuid, so no sandbox lets that run.

use crate::sys::{Process, ProcessId};
use libc::c_int;
use std::{mem, process, ptr};

/// `PROC_PIDT_SHORTBSDINFO` in `<sys/proc_info.h>`, which only the newest `libc` has.
const SHORT_INFO: c_int = 13;

/// Its `proc_bsdshortinfo`. Unlike the long form, it is given for another user's process too.
#[repr(C)]
struct ShortInfo {
    _number: u32,
    parent: u32,
    _rest: [u32; 14],
}

/// Every live process that a sandbox does not hide.
pub(crate) fn processes() -> Option<Vec<Process>> {
    let all: Vec<_> = numbers()?.into_iter().filter_map(described).collect();
    // A list without this process says nothing of its children either.
    let has_own = all.iter().any(|listed| listed.id.number == process::id());
    has_own.then_some(all)
}

/// In microseconds. `None` for another user's process.
pub(crate) fn start_time(number: u32) -> Option<u64> {
    // SAFETY: the structure holds only integers.
    let info: libc::proc_bsdinfo = unsafe { ask(number, libc::PROC_PIDTBSDINFO) }?;
    Some(info.pbi_start_tvsec * 1_000_000 + info.pbi_start_tvusec)
}

fn described(number: u32) -> Option<Process> {
    // SAFETY: the structure holds only integers.
    let info: ShortInfo = unsafe { ask(number, SHORT_INFO) }?;
    Some(Process { id: ProcessId::of(number), parent: info.parent })
}

/// Empty if the system refuses.
fn numbers() -> Option<Vec<u32>> {
    // SAFETY: without a buffer, the call only says how many there are.
    let expected = unsafe { libc::proc_listallpids(ptr::null_mut(), 0) };
    // More may start meanwhile.
    let mut numbers = vec![0_u32; usize::try_from(expected).ok()? * 2];
    let size = c_int::try_from(size_of_val(numbers.as_slice())).ok()?;
    // SAFETY: the pointer is to `size` live bytes, and the call writes no more than that.
    let count = unsafe { libc::proc_listallpids(numbers.as_mut_ptr().cast(), size) };
    numbers.truncate(usize::try_from(count).ok()?);
    Some(numbers)
}

/// The structure that `flavor` names. `None` if the process has ended, even if it is still a
/// zombie, or if the system refuses.
///
/// # Safety
///
/// Any bytes must be a valid `T`.
unsafe fn ask<T>(number: u32, flavor: c_int) -> Option<T> {
    const NO_ZOMBIES: u64 = 0;
    let size = c_int::try_from(size_of::<T>()).ok()?;
    // SAFETY: the caller vouches for zeroes, and for what the call writes, which is at most `size`
    // bytes into a live local.
    unsafe {
        let mut info: T = mem::zeroed();
        let buffer = (&raw mut info).cast();
        let written = libc::proc_pidinfo(number.cast_signed(), flavor, NO_ZOMBIES, buffer, size);
        (written == size).then_some(info)
    }
}
