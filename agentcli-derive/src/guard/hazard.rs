//! What a command must not do, and the functions of other crates that do it.

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Hazard {
    ChangeDirectory,
    CurrentDir,
    Absolute,
    /// A relative literal that is handed straight to the filesystem.
    RelativePath,
    /// A `process::Command` that is given no directory.
    Command,
    Exit,
}

impl Hazard {
    /// The names that `allow(..)` takes.
    pub(crate) const NAMES: [(&str, Self); 5] = [
        ("current_dir", Self::CurrentDir),
        ("absolute", Self::Absolute),
        ("relative_path", Self::RelativePath),
        ("command", Self::Command),
        ("exit", Self::Exit),
    ];

    /// The hazard of naming a foreign function.
    pub(crate) fn of(path: &str) -> Option<Self> {
        let (parent, name) = path.rsplit_once("::")?;
        let in_libc = || matches!(parent, "libc" | "nix::libc" | "nix::unistd" | "rustix::process");
        Some(match name {
            "set_current_dir" if in_std(parent, "env") => Self::ChangeDirectory,
            "chdir" | "fchdir" | "_chdir" | "_wchdir" | "SYS_chdir" | "SYS_fchdir" if in_libc() => {
                Self::ChangeDirectory
            }
            "SetCurrentDirectoryA" | "SetCurrentDirectoryW" => Self::ChangeDirectory,
            "current_dir" if in_std(parent, "env") => Self::CurrentDir,
            "getcwd" if in_libc() => Self::CurrentDir,
            "absolute" if in_std(parent, "path") => Self::Absolute,
            "exit" if in_std(parent, "process") || in_libc() => Self::Exit,
            "new" if in_std(parent, "process::Command") => Self::Command,
            _ => return None,
        })
    }
}

/// Whether a crate's ways to change directory are known by their names, which following a copy of
/// it would lose in macros and system calls.
pub(crate) fn is_system_crate(name: &str) -> bool {
    matches!(name, "libc" | "nix" | "rustix" | "winapi" | "windows" | "windows-sys")
}

/// Whether text holds the name of any function that changes directory.
///
/// The needles all end in `dir`, so a look at every third byte finds them. Unoptimised, as macros
/// are, `str::contains` takes longer than all the rest of loading a package.
pub(crate) fn may_change_directory(text: &str) -> bool {
    const NAMES: [&[u8]; 3] = [b"set_current_dir", b"chdir", b"SetCurrentDir"];
    let (bytes, len) = (text.as_bytes(), text.len());
    let mut at = 0;
    while at < len {
        let end = match bytes[at] {
            b'd' | b'D' => at + 3,
            b'i' => at + 2,
            b'r' => at + 1,
            _ => 0,
        };
        if end > 1
            && end <= len
            && bytes[end - 1] == b'r'
            && bytes[end - 2] == b'i'
            && NAMES.iter().any(|name| bytes[..end].ends_with(name))
        {
            return true;
        }
        at += 3;
    }
    false
}

/// Whether `path` is `item` of the standard library, or of a crate that mirrors it. A bare
/// `env` or `fs` has come through an import that cannot be seen.
fn in_std(path: &str, item: &str) -> bool {
    matches!(
        path.strip_suffix(item),
        Some("" | "std::" | "tokio::" | "async_std::" | "fs_err::" | "fs_err::tokio::")
    )
}

pub(crate) fn is_stdin(function: &str) -> bool {
    in_std(function, "io::stdin")
}

pub(crate) fn reads_variable(function: &str) -> bool {
    matches!(function, "std::env::var" | "std::env::var_os")
}

/// The arguments of a foreign function that the system resolves against the launch directory.
pub(crate) fn path_arguments(function: &str) -> &'static [usize] {
    let Some((parent, name)) = function.rsplit_once("::") else {
        return &[];
    };
    if in_std(parent, "fs") || matches!(parent, "fs_err" | "fs_err::tokio" | "dunce") {
        return match name {
            "copy" | "rename" | "hard_link" => &[0, 1],
            "canonicalize" | "create_dir" | "create_dir_all" | "exists" | "metadata" | "read"
            | "read_dir" | "read_link" | "read_to_string" | "remove_dir" | "remove_dir_all"
            | "remove_file" | "set_permissions" | "symlink_metadata" | "try_exists" | "write" => {
                &[0]
            }
            _ => &[],
        };
    }
    match (parent, name) {
        (
            "std::os::unix::fs" | "std::os::windows::fs",
            "symlink" | "symlink_file" | "symlink_dir",
        ) => &[1],
        ("walkdir::WalkDir" | "ignore::Walk" | "ignore::WalkBuilder", "new")
        | ("glob", "glob" | "glob_with")
        | ("rusqlite::Connection", "open" | "open_with_flags")
        | ("git2::Repository", "open" | "discover" | "init") => &[0],
        (_, "open" | "create" | "create_new") if is_file(parent) => &[0],
        _ => &[],
    }
}

fn is_file(path: &str) -> bool {
    in_std(path, "fs::File") || path == "fs_err::File"
}

/// Whether a foreign function starts a builder whose `open` or `create` takes a path.
pub(crate) fn builds_opener(function: &str) -> bool {
    match function.rsplit_once("::") {
        Some((parent, "new")) => {
            parent.ends_with("::OpenOptions") || parent.ends_with("::DirBuilder")
        }
        Some((parent, "options")) => is_file(parent),
        _ => false,
    }
}

/// Whether a method of `Path` asks the filesystem.
pub(crate) fn touches_disk(method: &str) -> bool {
    matches!(
        method,
        "canonicalize"
            | "exists"
            | "is_dir"
            | "is_file"
            | "is_symlink"
            | "metadata"
            | "read_dir"
            | "read_link"
            | "symlink_metadata"
            | "try_exists"
    )
}

/// Whether a literal, taken as a path, depends on the current directory on every platform.
pub(crate) fn is_relative(literal: &str) -> bool {
    let anchored = matches!(literal.as_bytes(), [] | [b'/' | b'\\' | b':', ..] | [_, b':', ..]);
    let device = matches!(literal, "-" | "NUL" | "CON" | "CONIN$" | "CONOUT$");
    !anchored && !device && !literal.contains("://")
}

#[cfg(test)]
mod tests {
    use super::may_change_directory;

    #[test]
    fn a_name_is_noticed_at_any_offset() {
        for padding in ["", "r", "ir", "dir", "di"] {
            for name in ["set_current_dir", "fchdir", "chdir", "SetCurrentDirectoryW"] {
                assert!(may_change_directory(&format!("{padding}{name}")));
            }
            assert!(!may_change_directory(&format!("{padding}current_dir{padding}")));
        }
    }
}
