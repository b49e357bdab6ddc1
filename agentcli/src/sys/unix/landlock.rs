//! Restricting what a child writes, with Linux's Landlock.

use landlock::{
    ABI, AccessFs, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, path_beneath_rules,
};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// The first that can forbid truncating a file.
const NEEDED: ABI = ABI::V3;

const HARMLESS_DEVICES: [&str; 8] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
    "/dev/tty",
    "/dev/ptmx",
    "/dev/pts",
];

/// A rule that cannot be added is left out, which only ever forbids more.
pub(crate) struct WriteRules(RulesetCreated);

impl WriteRules {
    /// They allow the standard streams and the harmless devices. `None` if the kernel has none.
    pub(crate) fn new() -> Option<Self> {
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let mut rules =
            Self(strict.handle_access(AccessFs::from_write(NEEDED)).ok()?.create().ok()?);
        let content = AccessFs::WriteFile | AccessFs::Truncate;
        let _ = (&mut rules.0).add_rules(path_beneath_rules(HARMLESS_DEVICES, content));
        // They are open already, but `> /dev/stderr` opens one again.
        for stream in [io::stdout().as_fd(), io::stderr().as_fd()] {
            let _ = (&mut rules.0).add_rule(PathBeneath::new(stream, content));
        }
        rules.allow(Path::new("/dev/shm"));
        Some(rules)
    }

    /// Allows a file, or all beneath a directory.
    pub(crate) fn allow(&mut self, path: &Path) {
        // A new device file could stand for a whole disk.
        let access = AccessFs::from_write(NEEDED) & !(AccessFs::MakeBlock | AccessFs::MakeChar);
        let _ = (&mut self.0).add_rules(path_beneath_rules([path], access));
    }

    /// A restriction binds only the thread that asks for it and what that starts. So the child
    /// asks while it has one thread, and before it runs any of the program.
    pub(crate) fn impose_on(self, command: &mut Command) {
        let ruleset: Option<OwnedFd> = self.0.into();
        let restrict = move || {
            let ruleset = ruleset.as_ref().map_or(-1, AsRawFd::as_raw_fd);
            // SAFETY: neither call takes a pointer.
            let is_restricted = unsafe {
                libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_usize, 0_usize, 0_usize, 0_usize) == 0
                    && libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) == 0
            };
            if is_restricted { Ok(()) } else { Err(io::Error::from_raw_os_error(libc::EPERM)) }
        };
        // SAFETY: the closure only makes async-signal-safe calls.
        unsafe { command.pre_exec(restrict) };
    }
}
