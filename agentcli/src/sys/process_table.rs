//! Listing the processes that could descend from this one.

use super::Process;

/// Every live process that is not older than this one.
#[cfg(target_os = "linux")]
pub(crate) fn processes() -> Vec<Process> {
    /// The parent, and a key that sorts by age, unless the process is a zombie. Times are coarse,
    /// so the id breaks a tie.
    fn stat(name: &str) -> Option<(u32, (u64, u32))> {
        let stat = std::fs::read(format!("/proc/{name}/stat")).ok()?;
        // After the id comes the program's name, in brackets, which may hold any bytes.
        let id = str::from_utf8(stat.split(|byte| *byte == b' ').next()?).ok()?.parse().ok()?;
        let after_name = stat.rsplit(|byte| *byte == b')').next()?;
        let mut fields = str::from_utf8(after_name).ok()?.split_ascii_whitespace();
        fields.next().filter(|state| !matches!(*state, "Z" | "X"))?;
        Some((fields.next()?.parse().ok()?, (fields.nth(17)?.parse().ok()?, id)))
    }
    let [(own_time, _), this_thread] =
        ["self", "thread-self"].map(|name| stat(name).unwrap_or_default().1);
    let mut all = Vec::new();
    for id in super::process_ids() {
        if let Some((parent, birth @ (time, _))) = stat(&id.to_string())
            && time >= own_time
        {
            all.push(Process { id, parent, predates_thread: birth < this_thread });
        }
    }
    all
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
        let process = Process {
            id: fields.next()?.parse().ok()?,
            parent: fields.next()?.parse().ok()?,
            predates_thread: false,
        };
        (process.id != ps_id && !fields.next()?.starts_with('Z')).then_some(process)
    };
    String::from_utf8_lossy(&listing).lines().filter_map(read).collect()
}
