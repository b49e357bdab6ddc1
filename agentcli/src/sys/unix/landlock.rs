//! Restricting where a child may write, with Linux's Landlock.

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

/// The first version of Landlock that can forbid truncating a file.
const REQUIRED_ABI: ABI = ABI::V3;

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

/// The `errno` by which a child reports that it is under too many rulesets already. The kernel says
/// `E2BIG`, but from a spawn that would mean that the line is too long.
const NESTING_LIMIT_ERRNO: i32 = libc::EDOM;

/// The places where a child may write. Keep this value for as long as the child runs.
///
/// A rule that cannot be added is left out, which can only forbid more.
pub(crate) struct WriteRules {
    /// `None` once the rules have been applied to a command.
    ruleset: Option<RulesetCreated>,
    /// The allowed paths that are on a 9p file system, such as WSL's `/mnt/c`. A rule is tied to an
    /// inode, and 9p makes a new inode for each lookup unless the file is open.
    held_open: Vec<PathFd>,
}

impl WriteRules {
    /// Rules that allow only stdout, stderr and the harmless devices. Returns `None` if the kernel
    /// lacks the required version of Landlock.
    pub(crate) fn new() -> Option<Self> {
        let mut ruleset = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_write(REQUIRED_ABI))
            .ok()?
            .create()
            .ok()?;

        let write_contents = AccessFs::WriteFile | AccessFs::Truncate;
        let _ = (&mut ruleset).add_rules(path_beneath_rules(HARMLESS_DEVICES, write_contents));
        // The streams are open already, but `> /dev/stderr` in a script opens the file again.
        for stream in [io::stdout().as_fd(), io::stderr().as_fd()] {
            let _ = (&mut ruleset).add_rule(PathBeneath::new(stream, write_contents));
        }
        Some(Self { ruleset: Some(ruleset), held_open: Vec::new() })
    }

    /// Allows writing to a file, or to everything beneath a directory.
    pub(crate) fn allow(&mut self, path: &Path) {
        // A new device file could give access to a whole disk.
        let make_devices = AccessFs::MakeBlock | AccessFs::MakeChar;
        self.add_rule(path, AccessFs::from_write(REQUIRED_ABI) & !make_devices);
    }

    /// Allows creating files beneath `dir`, and writing to them. An existing file there can then be
    /// written to as well, but not truncated, renamed or removed.
    pub(crate) fn allow_new_files_in(&mut self, dir: &Path) {
        self.add_rule(dir, AccessFs::MakeReg | AccessFs::MakeDir | AccessFs::WriteFile);
    }

    fn add_rule(&mut self, path: &Path, access: BitFlags<AccessFs>) {
        // The file is opened first, so that the rule is tied to the inode that stays.
        if let Ok(file) = PathFd::new(path)
            && is_on_9p(&file)
        {
            self.held_open.push(file);
        }
        if let Some(ruleset) = &mut self.ruleset {
            let _ = ruleset.add_rules(path_beneath_rules([path], access));
        }
    }

    /// Makes the child of `command` restrict itself between `fork` and `exec`.
    ///
    /// Landlock binds only the thread that asks for it, and what that thread starts. So the child
    /// must ask while it has a single thread, before any of the program runs.
    pub(crate) fn apply_to(&mut self, command: &mut Command) {
        let ruleset: Option<OwnedFd> = self.ruleset.take().and_then(Into::into);
        // SAFETY: the closure only makes async-signal-safe calls.
        unsafe { command.pre_exec(move || restrict_self(ruleset.as_ref())) };
    }

    /// Whether a spawn failed because this process is under as many rulesets as Linux allows.
    pub(crate) fn is_nesting_limit_error(error: &io::Error) -> bool {
        error.raw_os_error() == Some(NESTING_LIMIT_ERRNO)
    }

    /// Removes a child's private directory, even if the child has made parts of it read-only.
    pub(crate) fn remove_private_dir(private_dir: &Path) {
        // The child may have replaced the directory with a symlink.
        if !private_dir.is_symlink() {
            make_dirs_writable(private_dir);
        }
        let _ = fs::remove_dir_all(private_dir);
    }
}

/// Puts this process under `ruleset`. This runs in a forked child, so it must not allocate.
fn restrict_self(ruleset: Option<&OwnedFd>) -> io::Result<()> {
    // Without a ruleset the kernel refuses the invalid descriptor, so the child does not start.
    let ruleset_fd = ruleset.map_or(-1, AsRawFd::as_raw_fd);
    // SAFETY: neither call takes a pointer.
    let is_restricted = unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_usize, 0_usize, 0_usize, 0_usize) == 0
            && libc::syscall(libc::SYS_landlock_restrict_self, ruleset_fd, 0) == 0
    };
    if is_restricted {
        return Ok(());
    }

    let error = io::Error::last_os_error();
    if error.raw_os_error() == Some(libc::E2BIG) {
        return Err(io::Error::from_raw_os_error(NESTING_LIMIT_ERRNO));
    }
    Err(error)
}

/// Gives this user full access to `root`, and to every directory beneath it.
fn make_dirs_writable(root: &Path) {
    let mut pending = vec![root.to_owned()];
    while let Some(dir) = pending.pop() {
        let _ = fs::set_permissions(&dir, Permissions::from_mode(0o700));
        let Ok(entries) = dir.read_dir() else { continue };
        for entry in entries.flatten() {
            if entry.file_type().is_ok_and(|file_type| file_type.is_dir()) {
                pending.push(entry.path());
            }
        }
    }
}

fn is_on_9p(file: &PathFd) -> bool {
    // SAFETY: all zeroes is a valid `statfs`, and the call only fills it in.
    let file_system = unsafe {
        let mut file_system: libc::statfs = mem::zeroed();
        libc::fstatfs(file.as_fd().as_raw_fd(), &raw mut file_system);
        file_system
    };
    // This is `V9FS_MAGIC`. The type of `f_type` differs between C libraries.
    file_system.f_type == 0x0102_1997
}
