//! What Linux does differently from other Unixes. `other.rs` defines the same names.
//!
//! The difference between a *listed* pid and a *local* pid is explained in `process_table.rs`.

use super::exit::exit_now;
use crate::sys::process::{ListedProcess, ProcessId};
use crate::sys::sync;
use libc::c_int;
use std::os::unix::process::parent_id;
use std::path::PathBuf;
use std::process::{self, Child};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, io};

/// Whether a file's name can be written in only one way, as when names are case-sensitive.
pub(crate) const PATHS_HAVE_ONE_SPELLING: bool = true;
/// The `poll` event of a socket whose peer has finished writing.
pub(super) const POLL_HALF_CLOSED: i16 = libc::POLLRDHUP;

/// How many levels the PID namespace of this process is below the namespace of `/proc`. At depth 0,
/// listed and local pids are the same.
static NAMESPACE_DEPTH: LazyLock<usize> =
    LazyLock::new(|| pids_by_namespace("self").len().saturating_sub(1));

/// Every live process that is not older than this one.
pub(crate) fn list_processes() -> Option<Vec<ListedProcess>> {
    let earliest_start = read_stat("self")?.id.start_time;
    let entries = fs::read_dir("/proc").ok()?;

    let mut processes = Vec::new();
    for entry in entries.flatten() {
        let Ok(name) = entry.file_name().into_string() else { continue };
        if name.parse::<u32>().is_err() {
            continue;
        }
        let Some(process) = read_stat(&name) else { continue };
        if process.id.start_time >= earliest_start {
            processes.push(process);
        }
    }
    Some(processes)
}

pub(crate) fn current_listed_pid() -> u32 {
    match read_stat("self") {
        Some(current) => current.id.pid,
        None => process::id(),
    }
}

/// The local pid of a descendant of this process. `None` if the descendant has gone.
pub(crate) fn local_pid(listed_pid: u32) -> Option<u32> {
    if *NAMESPACE_DEPTH == 0 {
        return Some(listed_pid);
    }
    pids_by_namespace(&listed_pid.to_string()).get(*NAMESPACE_DEPTH).copied()
}

/// When a process started, in clock ticks since boot.
pub(crate) fn start_time(local_pid: u32) -> Option<u64> {
    // The `/proc` of an outer namespace has a different process under this pid.
    if *NAMESPACE_DEPTH != 0 {
        return None;
    }
    read_stat(&local_pid.to_string())?.id.start_time
}

/// Whether the environment of a process has a `NAME=value` entry that starts with `prefix`.
pub(crate) fn has_variable(listed_pid: u32, prefix: &str) -> bool {
    const ATTEMPTS: usize = 20;
    let read_file = |name| fs::read(format!("/proc/{listed_pid}/{name}"));

    for _ in 0..ATTEMPTS {
        let Ok(environment) = read_file("environ") else { return false };
        if !environment.is_empty() {
            let mut entries = environment.split(|byte| *byte == 0);
            return entries.any(|entry| entry.starts_with(prefix.as_bytes()));
        }

        // In the middle of an `exec`, a process has neither an environment nor arguments.
        let is_in_exec = read_file("cmdline").is_ok_and(|arguments| arguments.is_empty());
        if is_in_exec {
            sync::sleep(Duration::from_millis(1));
            continue;
        }
        // Either the environment really is empty, or an `exec` finished between the two reads.
        let has_environment_now = read_file("environ").is_ok_and(|bytes| !bytes.is_empty());
        if !has_environment_now {
            return false;
        }
    }
    false
}

/// Parses `/proc/{dir}/stat`. Returns `None` on failure, and for a zombie or a kernel thread.
fn read_stat(dir: &str) -> Option<ListedProcess> {
    // These are the numbers that proc(5) gives to the fields.
    const STATE: usize = 3;
    const PARENT_PID: usize = 4;
    const FLAGS: usize = 9;
    const START_TIME: usize = 22;

    let bytes = fs::read(format!("/proc/{dir}/stat")).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    // The second field is the program's name in parentheses. The name may contain any character.
    let (pid, _) = text.split_once(' ')?;
    let (_, after_name) = text.rsplit_once(')')?;
    let field = |number: usize| after_name.split_ascii_whitespace().nth(number - STATE);

    let has_exited = matches!(field(STATE)?, "Z" | "X");
    let flags: i64 = field(FLAGS)?.parse().ok()?;
    let is_kernel_thread = flags & i64::from(libc::PF_KTHREAD) != 0;
    if has_exited || is_kernel_thread {
        return None;
    }

    let id = ProcessId { pid: pid.parse().ok()?, start_time: field(START_TIME)?.parse().ok() };
    Some(ListedProcess { id, parent_pid: field(PARENT_PID)?.parse().ok()? })
}

/// The pids of the process in `/proc/{dir}`: first in the namespace of `/proc`, and then in each
/// nested namespace. The list is empty if the process has gone, or if the kernel does not say.
fn pids_by_namespace(dir: &str) -> Vec<u32> {
    let Ok(bytes) = fs::read(format!("/proc/{dir}/status")) else { return Vec::new() };
    let text = String::from_utf8_lossy(&bytes);
    let Some(pids) = text.lines().find_map(|line| line.strip_prefix("NSpid:")) else {
        return Vec::new();
    };
    pids.split_ascii_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

/// Whether this process adopts the orphans among its descendants.
pub(super) fn is_subreaper() -> bool {
    let mut setting: c_int = 0;
    // SAFETY: the call writes one `int` through the pointer.
    unsafe { libc::prctl(libc::PR_GET_CHILD_SUBREAPER, &raw mut setting) };
    setting != 0
}

/// The pid that sent a signal, given the fields of its `siginfo_t`. `None` if the kernel sent it.
pub(super) fn signal_sender(si_pid: u32, si_code: c_int) -> Option<u32> {
    // A sender outside this PID namespace has the pid 0 too, but never a positive code.
    let is_from_kernel = si_pid == 0 && si_code > 0;
    if is_from_kernel { None } else { Some(si_pid) }
}

/// Like `env::current_exe`, but fails with an explanation where that would give a wrong answer.
pub(crate) fn current_exe() -> io::Result<PathBuf> {
    let unsupported = |why| io::Error::new(io::ErrorKind::Unsupported, why);
    let Ok(path) = env::current_exe() else {
        return Err(unsupported("it cannot find its own file, since /proc is not mounted"));
    };

    // SAFETY: `getauxval` has no preconditions.
    let has_interpreter = unsafe { libc::getauxval(libc::AT_BASE) } != 0;
    let is_named_like_loader =
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"ld-"));
    if !has_interpreter && is_named_like_loader {
        return Err(unsupported("it was started through the dynamic loader, which hides its file"));
    }
    Ok(path)
}

/// The path by which to start this program again.
pub(super) fn path_to_respawn() -> io::Result<PathBuf> {
    // The real path is preferred. Through `/proc/self/exe`, `ps` would call the worker `exe`, and
    // under valgrind that symlink leads to valgrind.
    let path = current_exe()?;
    if path.exists() {
        return Ok(path);
    }
    // The file has been replaced or removed, and only the symlink still leads to this program.
    Ok(PathBuf::from("/proc/self/exe"))
}

/// Has the kernel kill this worker when the supervisor's thread that started it ends.
pub(crate) fn die_with_supervisor(supervisor_pid: u32) {
    // SAFETY: this `prctl` takes no pointer.
    unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
    let supervisor_has_died = parent_id() != supervisor_pid;
    if supervisor_has_died {
        exit_now(1);
    }
}

/// On other systems, this kills a worker whose supervisor has died. On Linux it does nothing,
/// because the worker calls [`die_with_supervisor`].
pub(crate) struct OrphanGuard;

#[expect(clippy::unused_self, clippy::unnecessary_wraps, reason = "other systems need them")]
impl OrphanGuard {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self)
    }

    pub(crate) fn attach(&mut self, _worker: &Child) {}
}
