//! Listing processes by running `ps`, on a Unix other than Linux and macOS.

use crate::sys::process::{ListedProcess, ProcessId};
use std::process::{Command, Stdio};

/// Every live process. `None` if `ps` fails, as it may in a sandbox.
pub(crate) fn list_processes() -> Option<Vec<ListedProcess>> {
    let mut command = Command::new("/bin/ps");
    command.args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="]);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let ps = command.spawn().ok()?;
    let ps_pid = ps.id();
    let output = ps.wait_with_output().ok()?;
    if !output.status.success() {
        return None;
    }

    let listing = String::from_utf8_lossy(&output.stdout);
    let processes = listing.lines().filter_map(parse_line);
    Some(processes.filter(|process| process.id.pid != ps_pid).collect())
}

/// Parses `PID PPID STATE`. Returns `None` for a zombie, as well as on failure.
fn parse_line(line: &str) -> Option<ListedProcess> {
    let mut fields = line.split_ascii_whitespace();
    let pid = fields.next()?.parse().ok()?;
    let parent_pid = fields.next()?.parse().ok()?;
    let is_zombie = fields.next()?.starts_with('Z');
    if is_zombie {
        return None;
    }
    Some(ListedProcess { id: ProcessId { pid, start_time: None }, parent_pid })
}

/// Start times are not read from `ps`.
pub(crate) fn start_time(_pid: u32) -> Option<u64> {
    None
}
