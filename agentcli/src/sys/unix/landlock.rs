//! Restricting what a child writes, with Linux's Landlock.

use landlock::{
    ABI, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, path_beneath_rules,
};
use std::fs::{self, Permissions};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::{io, mem};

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

/// Stands for the kernel's `E2BIG`, which from `exec` would mean that the line is too long.
const TOO_MANY_LAYERS: i32 = libc::EDOM;

/// A rule that cannot be added is left out, which only ever forbids more.
///
/// Keep it for as long as the child runs.
pub(crate) struct WriteRules {
    /// `None` once they are imposed.
    ruleset: Option<RulesetCreated>,
    /// A rule is for an inode. 9p, as under WSL's `/mnt/c`, makes a new one for each look-up unless
    /// the file is open.
    held_open: Vec<PathFd>,
}

impl WriteRules {
    /// They allow the standard streams and the harmless devices. `None` if the kernel has none.
    pub(crate) fn new() -> Option<Self> {
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let mut ruleset = strict.handle_access(AccessFs::from_write(NEEDED)).ok()?.create().ok()?;
        let content = AccessFs::WriteFile | AccessFs::Truncate;
        let _ = (&mut ruleset).add_rules(path_beneath_rules(HARMLESS_DEVICES, content));
        // They are open already, but `> /dev/stderr` opens one again.
        for stream in [io::stdout().as_fd(), io::stderr().as_fd()] {
            let _ = (&mut ruleset).add_rule(PathBeneath::new(stream, content));
        }
        Some(Self { ruleset: Some(ruleset), held_open: Vec::new() })
    }

    /// Allows a file, or all beneath a directory.
    pub(crate) fn allow(&mut self, path: &Path) {
        // A new device file could stand for a whole disk.
        self.add(path, AccessFs::from_write(NEEDED) & !(AccessFs::MakeBlock | AccessFs::MakeChar));
    }

    /// Allows making files beneath `dir`, and filling them. So an old file there can be written to
    /// as well, but not emptied, renamed or removed.
    pub(crate) fn allow_new_files_in(&mut self, dir: &Path) {
        self.add(dir, AccessFs::MakeReg | AccessFs::MakeDir | AccessFs::WriteFile);
    }

    fn add(&mut self, path: &Path, access: BitFlags<AccessFs>) {
        // First, so that the rule gets the inode that stays.
        self.held_open.extend(PathFd::new(path).ok().filter(is_on_9p));
        if let Some(ruleset) = &mut self.ruleset {
            let _ = ruleset.add_rules(path_beneath_rules([path], access));
        }
    }

    /// A restriction binds only the thread that asks for it and what that starts. So the child
    /// asks while it has one thread, and before it runs any of the program.
    pub(crate) fn impose_on(&mut self, command: &mut Command) {
        let ruleset: Option<OwnedFd> = self.ruleset.take().and_then(Into::into);
        let restrict = move || {
            let ruleset = ruleset.as_ref().map_or(-1, AsRawFd::as_raw_fd);
            // SAFETY: neither call takes a pointer.
            let is_restricted = unsafe {
                libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_usize, 0_usize, 0_usize, 0_usize) == 0
                    && libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0) == 0
            };
            if is_restricted {
                return Ok(());
            }
            let cause = io::Error::last_os_error();
            if cause.raw_os_error() == Some(libc::E2BIG) {
                return Err(io::Error::from_raw_os_error(TOO_MANY_LAYERS));
            }
            Err(cause)
        };
        // SAFETY: the closure only makes async-signal-safe calls.
        unsafe { command.pre_exec(restrict) };
    }

    /// Whether a child did not start because it has inherited all the rules that Linux allows.
    pub(crate) fn are_too_many_layers(cause: &io::Error) -> bool {
        cause.raw_os_error() == Some(TOO_MANY_LAYERS)
    }

    /// Removes a directory that a child had for itself, even if it has made parts of it read-only.
    pub(crate) fn remove_tree(top: &Path) {
        // The child may have put a link in its place.
        let mut dirs = Vec::from_iter(Some(top.to_owned()).filter(|top| !top.is_symlink()));
        while let Some(dir) = dirs.pop() {
            let _ = fs::set_permissions(&dir, Permissions::from_mode(0o700));
            let entries = dir.read_dir().into_iter().flatten().flatten();
            let inner = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            dirs.extend(inner.map(|entry| entry.path()));
        }
        let _ = fs::remove_dir_all(top);
    }
}

fn is_on_9p(file: &PathFd) -> bool {
    // SAFETY: all zeroes is a valid `statfs`, and the call only fills it in.
    let found = unsafe {
        let mut found: libc::statfs = mem::zeroed();
        libc::fstatfs(file.as_fd().as_raw_fd(), &raw mut found);
        found
    };
    found.f_type == 0x0102_1997
}
