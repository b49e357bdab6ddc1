//! Other processes, on Unix.

use crate::sys::{Process, ProcessId};
use libc::c_int;
use std::mem;

pub(crate) use listing::{processes, start_time};

#[cfg(target_os = "linux")]
mod listing {
    use super::{Process, ProcessId};
    use std::{fs, process};

    /// Every live process that is not older than this one.
    pub(crate) fn processes() -> Vec<Process> {
        // The `/proc` of another PID namespace holds ids that mean other processes here.
        let own = stat("self").filter(|own| own.id.number == process::id());
        let (Some(own), Ok(entries)) = (own, fs::read_dir("/proc")) else { return Vec::new() };
        let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        names
            .filter(|name| name.parse::<u32>().is_ok())
            .filter_map(|name| stat(&name))
            .filter(|process| process.id.started >= own.id.started)
            .collect()
    }

    pub(crate) fn start_time(number: u32) -> Option<u64> {
        stat(&number.to_string())?.id.started
    }

    /// `None` for a zombie too.
    fn stat(name: &str) -> Option<Process> {
        let stat = fs::read(format!("/proc/{name}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // After the id comes the program's name, in brackets, which may hold anything.
        let number = stat.split_once(' ')?.0.parse().ok()?;
        let mut fields = stat.rsplit_once(')')?.1.split_ascii_whitespace();
        fields.next().filter(|state| !matches!(*state, "Z" | "X"))?;
        let parent = fields.next()?.parse().ok()?;
        Some(Process { id: ProcessId { number, started: fields.nth(17)?.parse().ok() }, parent })
    }
}

#[cfg(not(target_os = "linux"))]
mod listing {
    use super::{Process, ProcessId};
    use std::process::{Command, Stdio};

    /// Every live process, as `ps` lists them.
    pub(crate) fn processes() -> Vec<Process> {
        let mut ps = Command::new("/bin/ps");
        ps.args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="]);
        let Ok(ps) = ps.stdin(Stdio::null()).stdout(Stdio::piped()).spawn() else {
            return Vec::new();
        };
        let ps_number = ps.id();
        let listing = ps.wait_with_output().map(|output| output.stdout).unwrap_or_default();
        let read = |line: &str| {
            let mut fields = line.split_ascii_whitespace();
            let id = ProcessId { number: fields.next()?.parse().ok()?, started: None };
            let process = Process { id, parent: fields.next()?.parse().ok()? };
            (id.number != ps_number && !fields.next()?.starts_with('Z')).then_some(process)
        };
        String::from_utf8_lossy(&listing).lines().filter_map(read).collect()
    }

    pub(crate) fn start_time(_: u32) -> Option<u64> {
        None
    }
}

/// Whether this process has any child. It is far cheaper than listing them.
pub(crate) fn has_children() -> bool {
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: all zeroes is a valid `siginfo_t`, and the call only fills it in.
    unsafe { libc::waitid(libc::P_ALL, 0, &mut mem::zeroed(), options) == 0 }
}

/// Whether the system makes other processes' orphans the children of this one, as in a container.
pub(crate) fn adopts_orphans() -> bool {
    #[cfg(target_os = "linux")]
    {
        let mut is_reaper: c_int = 0;
        // SAFETY: the call writes one `int` through the pointer.
        unsafe { libc::prctl(libc::PR_GET_CHILD_SUBREAPER, &raw mut is_reaper) };
        if is_reaper != 0 {
            return true;
        }
    }
    std::process::id() == 1
}

pub(crate) fn terminate(number: u32) {
    send(number, libc::SIGTERM);
    // A stopped process would not act on it.
    send(number, libc::SIGCONT);
}

pub(crate) fn kill(number: u32) {
    send(number, libc::SIGKILL);
}

pub(super) fn send(number: u32, signal: c_int) {
    // Zero and negative ids name whole groups.
    if let Ok(id @ 1..) = libc::pid_t::try_from(number) {
        // SAFETY: `kill` takes no pointer.
        unsafe { libc::kill(id, signal) };
    }
}
