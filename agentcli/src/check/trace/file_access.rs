//! Which files a system call names, and whether it changes them.

use super::strace_log::Syscall;
use std::path::{Path, PathBuf};

/// The starts of the names of the calls that change what they name.
const WRITING: [&str; 20] = [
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
const WRITING_MODES: [&str; 4] = ["O_WRONLY", "O_RDWR", "O_CREAT", "O_TRUNC"];

/// What strace's class `%file` lacks: calls that change a file which is open only for reading, and
/// calls that name a socket.
pub(super) const OTHER_CALLS: &str =
    "fchmod,fchown,fsetxattr,fremovexattr,connect,bind,sendto,sendmsg";

pub(super) struct Access {
    /// What a relative `path` starts at, unless that is the process's directory.
    pub(super) dir: Option<PathBuf>,
    pub(super) path: PathBuf,
    pub(super) writes: bool,
}

pub(super) fn of(call: &Syscall) -> Vec<Access> {
    let name = &*call.name;
    let opens = name.starts_with("open");
    let writes = WRITING.iter().any(|start| name.starts_with(start))
        || opens && WRITING_MODES.iter().any(|mode| call.args.contains(mode));
    let whole = |path: Option<PathBuf>, writes| path.map(|path| Access { dir: None, path, writes });
    // The other strings of a call are data, such as an attribute's name or a link's text.
    let string = |index, writes| {
        let (dir, path) = call.paths().nth(index).filter(|(_, path)| path != Path::new(""))?;
        Some(Access { dir, path, writes })
    };
    let found = match name {
        "getcwd" => [None, None],
        "connect" | "sendto" | "sendmsg" => [whole(call.socket_path(), false), None],
        "bind" => [whole(call.socket_path(), true), None],
        "fsetxattr" | "fremovexattr" => [whole(call.descriptor(), true), None],
        "link" | "linkat" => [string(0, false), string(1, true)],
        "symlink" | "symlinkat" => [string(1, true), None],
        _ if name.starts_with("rename") => [string(0, true), string(1, true)],
        // The new descriptor shows where links have led.
        _ if opens => [string(0, writes), whole(call.opened.clone(), writes)],
        _ if writes => [string(0, true).or_else(|| whole(call.descriptor(), true)), None],
        _ => [string(0, false), None],
    };
    found.into_iter().flatten().collect()
}
