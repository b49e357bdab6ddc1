//! The list of processes, on a Unix whose own interface we do not use.

use crate::sys::{Process, ProcessId};
use std::process::{Command, Stdio};

/// Every live process, as `ps` lists them. A sandbox may not let it run.
pub(crate) fn processes() -> Option<Vec<Process>> {
    let mut ps = Command::new("/bin/ps");
    ps.args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="]);
    let ps = ps.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let ps_number = ps.id();
    let listing = ps.wait_with_output().ok().filter(|output| output.status.success())?.stdout;
    let read = |line: &str| {
        let mut fields = line.split_ascii_whitespace();
        let id = ProcessId { number: fields.next()?.parse().ok()?, started: None };
        let process = Process { id, parent: fields.next()?.parse().ok()? };
        (id.number != ps_number && !fields.next()?.starts_with('Z')).then_some(process)
    };
    Some(String::from_utf8_lossy(&listing).lines().filter_map(read).collect())
}

pub(crate) fn start_time(_: u32) -> Option<u64> {
    None
}
