//! What Linux offers beyond other Unixes.

use crate::sys::{Process, ProcessId, sync};
use libc::c_int;
use std::os::unix::process::parent_id;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, io};

pub(crate) const HAS_ONE_SPELLING: bool = true;
/// The event of a socket whose writer has finished.
pub(super) const HALF_CLOSED: i16 = libc::POLLRDHUP;

/// How many PID namespaces lie between this process and the one that `/proc` belongs to. In a
/// sandbox it may be an outer one, which knows every process by another number.
static DEPTH: LazyLock<usize> = LazyLock::new(|| numbers_of("self").len().saturating_sub(1));

/// Every live process that is not older than this one, by its number in `/proc`.
pub(crate) fn processes() -> Option<Vec<Process>> {
    let (own, entries) = (stat("self")?, fs::read_dir("/proc").ok()?);
    let names = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let all = names.filter(|name| name.parse::<u32>().is_ok()).filter_map(|name| stat(&name));
    Some(all.filter(|process| process.id.started >= own.id.started).collect())
}

/// The number under which this process is listed.
pub(crate) fn own_number() -> u32 {
    stat("self").map_or_else(process::id, |own| own.id.number)
}

/// The number by which this process knows a descendant that is `listed`.
pub(crate) fn number_here(listed: u32) -> Option<u32> {
    if *DEPTH == 0 { Some(listed) } else { numbers_of(&listed.to_string()).get(*DEPTH).copied() }
}

pub(crate) fn start_time(number_here: u32) -> Option<u64> {
    (*DEPTH == 0).then(|| stat(&number_here.to_string()))??.id.started
}

pub(crate) fn has_variable(listed: u32, prefix: &str) -> bool {
    let read = |name| fs::read(format!("/proc/{listed}/{name}"));
    // While a process is turning into another program, it has no arguments and no environment.
    for _ in 0..20 {
        match read("environ") {
            Ok(all) if !all.is_empty() => {
                return all.split(|byte| *byte == 0).any(|it| it.starts_with(prefix.as_bytes()));
            }
            Ok(_) if read("cmdline").is_ok_and(|line| line.is_empty()) => {
                sync::sleep(Duration::from_millis(1));
            }
            Ok(_) if read("environ").is_ok_and(|all| !all.is_empty()) => {}
            _ => break,
        }
    }
    false
}

/// `None` for a zombie or a kernel thread too.
fn stat(name: &str) -> Option<Process> {
    let stat = fs::read(format!("/proc/{name}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // After the id comes the program's name, in brackets, which may hold anything.
    let number = stat.split_once(' ')?.0.parse().ok()?;
    let mut fields = stat.rsplit_once(')')?.1.split_ascii_whitespace();
    fields.next().filter(|state| !matches!(*state, "Z" | "X"))?;
    let parent = fields.next()?.parse().ok()?;
    fields.nth(4)?.parse().ok().filter(|flags: &i64| flags & i64::from(libc::PF_KTHREAD) == 0)?;
    Some(Process { id: ProcessId { number, started: fields.nth(12)?.parse().ok() }, parent })
}

/// Its number in each namespace, from that of `/proc` inwards.
fn numbers_of(name: &str) -> Vec<u32> {
    let status = fs::read(format!("/proc/{name}/status")).unwrap_or_default();
    let status = String::from_utf8_lossy(&status);
    let numbers = status.lines().find_map(|line| line.strip_prefix("NSpid:")).unwrap_or_default();
    numbers.split_ascii_whitespace().filter_map(|number| number.parse().ok()).collect()
}

pub(super) fn is_subreaper() -> bool {
    let mut is_reaper: c_int = 0;
    // SAFETY: the call writes one `int` through the pointer.
    unsafe { libc::prctl(libc::PR_GET_CHILD_SUBREAPER, &raw mut is_reaper) };
    is_reaper != 0
}

/// Who sent a signal; `None` for the system. A sender outside this namespace has the number 0 too.
pub(super) fn sender(number: u32, code: c_int) -> Option<u32> {
    (number != 0 || code <= 0).then_some(number)
}

/// The file of this program.
pub(crate) fn own_file() -> io::Result<PathBuf> {
    let unsupported = |why| io::Error::new(io::ErrorKind::Unsupported, why);
    let file = env::current_exe()
        .map_err(|_| unsupported("it cannot find its own file, since /proc is not mounted"))?;
    // SAFETY: `getauxval` has no preconditions.
    let has_loader = unsafe { libc::getauxval(libc::AT_BASE) } != 0;
    if !has_loader && file.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"ld-")) {
        return Err(unsupported("it was started through the dynamic loader, which hides its file"));
    }
    Ok(file)
}

/// This program.
pub(super) fn own_command() -> io::Result<Command> {
    // A file that has been replaced has a name that leads nowhere, and only the link still leads to
    // this program. Otherwise the file is better: `ps` would call the worker `exe`, and under
    // valgrind the link leads to valgrind.
    let file = own_file()?;
    Ok(Command::new(if file.exists() { &file } else { Path::new("/proc/self/exe") }))
}

/// Has the kernel kill this worker when the thread that started it ends.
pub(crate) fn die_with(supervisor: u32) {
    // SAFETY: this `prctl` takes no pointer.
    unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL) };
    let has_died_already = parent_id() != supervisor;
    if has_died_already {
        super::exit_now(1);
    }
}

/// The supervisor has nothing to do here, since the worker calls [`die_with`].
pub(crate) struct Tether;

#[expect(clippy::unused_self, clippy::unnecessary_wraps, reason = "other systems need them")]
impl Tether {
    pub(crate) fn new() -> io::Result<Self> {
        Ok(Self)
    }

    pub(crate) fn tie(&mut self, _: &Child) {}
}
