//! macOS and the other Unixes. `--cfg agentcli_other_unix` selects this on Linux too, for tests.

#[cfg_attr(target_os = "macos", path = "libproc.rs")]
#[cfg_attr(not(target_os = "macos"), path = "ps.rs")]
mod listing;

use libc::c_int;
use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

pub(crate) use listing::{processes, start_time};
pub(crate) use std::env::current_exe as own_file;
pub(crate) use std::option::Option::Some as number_here;
pub(crate) use std::process::id as own_number;

/// A Mac's names usually ignore case.
pub(crate) const HAS_ONE_SPELLING: bool = false;
pub(super) const HALF_CLOSED: i16 = 0;

pub(crate) fn has_variable(_: u32, _: &str) -> bool {
    false
}

pub(super) fn is_subreaper() -> bool {
    false
}

/// Who sent a signal; `None` for the system. For a key, macOS names the program that draws the
/// terminal. So a live sender in another session counts as that, while this job has the keyboard.
pub(super) fn sender(number: u32, _code: c_int) -> Option<u32> {
    // SAFETY: `getsid` takes no pointer.
    let is_in_other_session =
        unsafe { ![-1, libc::getsid(0)].contains(&libc::getsid(number.cast_signed())) };
    let is_terminal = is_in_other_session && super::has_keyboard();
    (number != 0 && !is_terminal).then_some(number)
}

pub(super) fn own_command() -> io::Result<Command> {
    own_file().map(Command::new)
}

/// The system cannot do this, so the supervisor has a [`Tether`].
pub(crate) fn die_with(_supervisor: u32) {}

/// A pipe to a shell, which kills the worker if the pipe ends before this is dropped. A thread in
/// the worker could do the same, but not once the worker has turned into another program.
pub(crate) struct Tether {
    pipe: PipeWriter,
    shell: Child,
}

impl Tether {
    pub(crate) fn new() -> io::Result<Self> {
        // In the background, so that it is no descendant of ours for a stop to end.
        const WATCH: &str = r#"exec 3<&0
            (read -r worker <&3 && { read -r ended <&3 || kill -KILL "$worker"; }) &"#;
        let (reader, pipe) = io::pipe()?;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", WATCH]).env_clear().current_dir("/").process_group(0);
        let shell = shell.stdin(reader).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Self { pipe, shell })
    }

    pub(crate) fn tie(&mut self, worker: &Child) {
        let _ = self.pipe.write_all(format!("{}\n", worker.id()).as_bytes());
        let _ = self.shell.wait();
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        let _ = self.pipe.write_all(b"\n");
        let _ = self.shell.wait();
    }
}
