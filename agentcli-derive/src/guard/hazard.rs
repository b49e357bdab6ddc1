//! What a command must not do, and the functions of other crates that do it.
//!
//! A function is given by its full path as `index` resolves it, such as `std::env::current_dir`.

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Hazard {
    /// Changing the process's directory. This is the only hazard that is always an error.
    ChangeDirectory,
    /// Reading the process's directory.
    CurrentDir,
    /// `std::path::absolute`, which joins a path to the process's directory.
    Absolute,
    /// A relative literal that is handed straight to the filesystem.
    RelativePath,
    /// A `process::Command` that is given no directory.
    Command,
    /// Ending the process.
    Exit,
}

impl Hazard {
    /// The hazards that `allow(..)` accepts, by name.
    pub(crate) const ALLOWABLE: [(&str, Self); 5] = [
        ("current_dir", Self::CurrentDir),
        ("absolute", Self::Absolute),
        ("relative_path", Self::RelativePath),
        ("command", Self::Command),
        ("exit", Self::Exit),
    ];

    pub(crate) fn from_allow_name(name: &str) -> Option<Self> {
        let (_, hazard) = Self::ALLOWABLE.into_iter().find(|&(known, _)| known == name)?;
        Some(hazard)
    }

    /// The name for `allow(..)`, if this hazard can be allowed.
    pub(crate) fn allow_name(self) -> Option<&'static str> {
        let (name, _) = Self::ALLOWABLE.into_iter().find(|&(_, hazard)| hazard == self)?;
        Some(name)
    }

    /// The hazard of using a function of another crate, if it has one.
    pub(crate) fn from_function(function: &str) -> Option<Self> {
        let (parent, name) = function.rsplit_once("::")?;
        let hazard = match name {
            "set_current_dir" if is_std_item(parent, "env") => Self::ChangeDirectory,
            "chdir" | "fchdir" | "_chdir" | "_wchdir" | "SYS_chdir" | "SYS_fchdir"
                if has_system_calls(parent) =>
            {
                Self::ChangeDirectory
            }
            "SetCurrentDirectoryA" | "SetCurrentDirectoryW" => Self::ChangeDirectory,
            "current_dir" if is_std_item(parent, "env") => Self::CurrentDir,
            "getcwd" if has_system_calls(parent) => Self::CurrentDir,
            "absolute" if is_std_item(parent, "path") => Self::Absolute,
            "exit" if is_std_item(parent, "process") || has_system_calls(parent) => Self::Exit,
            "new" if is_std_item(parent, "process::Command") => Self::Command,
            _ => return None,
        };
        Some(hazard)
    }
}

/// Whether `path` is `item` of the standard library, or of a crate that mirrors it. A path with no
/// crate in front, such as `env`, has come through an import that the guard cannot see.
fn is_std_item(path: &str, item: &str) -> bool {
    matches!(
        path.strip_suffix(item),
        Some("" | "std::" | "tokio::" | "async_std::" | "fs_err::" | "fs_err::tokio::")
    )
}

fn has_system_calls(module: &str) -> bool {
    matches!(module, "libc" | "nix::libc" | "nix::unistd" | "rustix::process")
}

/// Whether the guard knows this crate's hazards by their names. A local copy of such a crate must
/// not be followed, because the trail would end in its macros and raw system calls.
pub(crate) fn is_system_crate(name: &str) -> bool {
    matches!(name, "libc" | "nix" | "rustix" | "winapi" | "windows" | "windows-sys")
}

/// Whether `text` contains the name of any function that changes directory.
///
/// Unoptimised, `str::contains` takes longer than all the rest of loading a package. Each name ends
/// with the three letters `dir`, so looking at every third byte is enough to land on one of them.
pub(crate) fn may_change_directory(text: &str) -> bool {
    const NAMES: [&[u8]; 3] = [b"set_current_dir", b"chdir", b"SetCurrentDir"];

    let bytes = text.as_bytes();
    let len = bytes.len();
    let mut next = 0;
    while next < len {
        let offset = next;
        next += 3;

        // `end` is where the `dir` would end, if this byte is part of one.
        let end = match bytes[offset] {
            b'd' | b'D' => offset + 3,
            b'i' => offset + 2,
            b'r' => offset + 1,
            _ => continue,
        };
        if end < 2 || end > len {
            continue;
        }
        let ends_with_ir = bytes[end - 1] == b'r' && bytes[end - 2] == b'i';
        if ends_with_ir && NAMES.iter().any(|name| bytes[..end].ends_with(name)) {
            return true;
        }
    }
    false
}

pub(crate) fn returns_stdin(function: &str) -> bool {
    is_std_item(function, "io::stdin")
}

pub(crate) fn reads_env_var(function: &str) -> bool {
    matches!(function, "std::env::var" | "std::env::var_os")
}

/// The positions of the arguments of `function` that the system resolves against the process's
/// directory.
pub(crate) fn path_arguments(function: &str) -> &'static [usize] {
    let Some((parent, name)) = function.rsplit_once("::") else {
        return &[];
    };
    if is_std_item(parent, "fs") || matches!(parent, "fs_err" | "fs_err::tokio" | "dunce") {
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
        // The first argument is the link's contents, which are relative to the link.
        (
            "std::os::unix::fs" | "std::os::windows::fs",
            "symlink" | "symlink_file" | "symlink_dir",
        ) => &[1],
        ("walkdir::WalkDir" | "ignore::Walk" | "ignore::WalkBuilder", "new")
        | ("glob", "glob" | "glob_with")
        | ("rusqlite::Connection", "open" | "open_with_flags")
        | ("git2::Repository", "open" | "discover" | "init") => &[0],
        (_, "open" | "create" | "create_new") if is_file_type(parent) => &[0],
        _ => &[],
    }
}

fn is_file_type(path: &str) -> bool {
    is_std_item(path, "fs::File") || path == "fs_err::File"
}

/// Whether `function` returns an `OpenOptions` or a `DirBuilder`, whose `open` or `create` takes a
/// path.
pub(crate) fn returns_file_builder(function: &str) -> bool {
    match function.rsplit_once("::") {
        Some((parent, "new")) => {
            parent.ends_with("::OpenOptions") || parent.ends_with("::DirBuilder")
        }
        Some((parent, "options")) => is_file_type(parent),
        _ => false,
    }
}

/// Whether this method of `Path` asks the filesystem.
pub(crate) fn is_filesystem_method(method: &str) -> bool {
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

/// Whether a literal, taken as a path, depends on the process's directory on every platform.
pub(crate) fn is_relative_path(literal: &str) -> bool {
    match literal.as_bytes() {
        // These are empty, absolute, on a Windows drive, or special like SQLite's `:memory:`.
        [] | [b'/' | b'\\' | b':', ..] | [_, b':', ..] => false,
        _ => {
            let is_device = matches!(literal, "-" | "NUL" | "CON" | "CONIN$" | "CONOUT$");
            let is_url = literal.contains("://");
            !is_device && !is_url
        }
    }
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
