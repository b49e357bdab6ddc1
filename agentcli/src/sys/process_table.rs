//! Listing the processes that could descend from this one.

use super::Process;

/// Every live process that is not older than this one.
#[cfg(target_os = "linux")]
pub(crate) fn processes() -> Vec<Process> {
    /// The parent and the start time, unless the process is a zombie.
    fn stat(id: u32) -> Option<(u32, u64)> {
        let stat = std::fs::read(format!("/proc/{id}/stat")).ok()?;
        // The program's name comes first, in brackets, and may hold any bytes.
        let after_name = stat.rsplit(|byte| *byte == b')').next()?;
        let mut fields = str::from_utf8(after_name).ok()?.split_ascii_whitespace();
        fields.next().filter(|state| !matches!(*state, "Z" | "X"))?;
        Some((fields.next()?.parse().ok()?, fields.nth(17)?.parse().ok()?))
    }
    let own_start = stat(std::process::id()).map_or(0, |(_, start)| start);
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let young = |id| {
        stat(id).filter(|(_, start)| *start >= own_start).map(|(parent, _)| Process { id, parent })
    };
    ids.filter_map(young).collect()
}

/// Every live process, as `ps` lists them.
#[cfg(not(target_os = "linux"))]
pub(crate) fn processes() -> Vec<Process> {
    use std::process::{Command, Stdio};
    let mut ps = Command::new("/bin/ps");
    ps.args(["-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="])
        .stdin(Stdio::null())
        .stdout(Stdio::piped());
    let Ok(ps) = ps.spawn() else { return Vec::new() };
    let ps_id = ps.id();
    let listing = ps.wait_with_output().map(|output| output.stdout).unwrap_or_default();
    let read = |line: &str| {
        let mut fields = line.split_ascii_whitespace();
        let process =
            Process { id: fields.next()?.parse().ok()?, parent: fields.next()?.parse().ok()? };
        (process.id != ps_id && !fields.next()?.starts_with('Z')).then_some(process)
    };
    String::from_utf8_lossy(&listing).lines().filter_map(read).collect()
}
