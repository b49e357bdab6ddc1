//! Which files a system call names, and whether it changes them.

use super::strace_log::TracedSyscall;
use std::path::PathBuf;

/// How the names begin of the system calls that change the file which they name.
const WRITING_SYSCALL_PREFIXES: [&str; 20] = [
    "chmod",
    "chown",
    "creat",
    "fchmod",
    "fchown",
    "file_setattr",
    "futimesat",
    "lchown",
    "lremovexattr",
    "lsetxattr",
    "mkdir",
    "mknod",
    "removexattr",
    "rename",
    "rmdir",
    "setxattr",
    "symlink",
    "truncate",
    "unlink",
    "utime",
];

/// The flags with which an `open` may change a file.
const WRITING_OPEN_FLAGS: [&str; 4] = ["O_WRONLY", "O_RDWR", "O_CREAT", "O_TRUNC"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SyscallAccessMode {
    Read,
    Write,
}

/// One file that a system call names.
pub(super) struct SyscallAccess {
    /// The directory that a relative `path` starts at, unless that is the process's own directory.
    pub(super) dir: Option<PathBuf>,
    pub(super) path: PathBuf,
    pub(super) mode: SyscallAccessMode,
}

/// The files that `call` names. Its other strings are data, such as an attribute's name or the text
/// of a symlink.
pub(super) fn accesses(call: &TracedSyscall) -> Vec<SyscallAccess> {
    use SyscallAccessMode::{Read, Write};

    let candidates = match call.name.as_str() {
        "getcwd" => vec![],
        "connect" | "sendto" | "sendmsg" => vec![plain_path(call.socket_path(), Read)],
        "bind" => vec![plain_path(call.socket_path(), Write)],
        "fsetxattr" | "fremovexattr" => vec![plain_path(call.descriptor_path(), Write)],
        "link" | "linkat" => vec![path_argument(call, 0, Read), path_argument(call, 1, Write)],
        "symlink" | "symlinkat" => vec![path_argument(call, 1, Write)],
        name if name.starts_with("rename") => {
            vec![path_argument(call, 0, Write), path_argument(call, 1, Write)]
        }
        _ if call.is_open() => {
            let may_write = WRITING_OPEN_FLAGS.iter().any(|flag| call.args.contains(flag));
            let mode = if may_write { Write } else { Read };
            // The new descriptor shows where symlinks have led.
            vec![path_argument(call, 0, mode), plain_path(call.opened_path.clone(), mode)]
        }
        name if WRITING_SYSCALL_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) => {
            // A call such as `fchmod` has a descriptor in place of a path.
            vec![path_argument(call, 0, Write).or(plain_path(call.descriptor_path(), Write))]
        }
        _ => vec![path_argument(call, 0, Read)],
    };
    candidates.into_iter().flatten().collect()
}

/// The access to the string of `call` that has this `index` among its strings, unless it is empty.
fn path_argument(
    call: &TracedSyscall,
    index: usize,
    mode: SyscallAccessMode,
) -> Option<SyscallAccess> {
    let argument = call.string_argument(index)?;
    if argument.text.is_empty() {
        return None;
    }
    Some(SyscallAccess { dir: argument.preceding_dir, path: argument.text.into(), mode })
}

/// The access to a `path` that comes with no directory descriptor.
fn plain_path(path: Option<PathBuf>, mode: SyscallAccessMode) -> Option<SyscallAccess> {
    Some(SyscallAccess { dir: None, path: path?, mode })
}
