//! Paths that were probably meant for a shell, or for another system.

use super::attach;
use std::path::{Path, PathBuf};

/// What `given` looks like, if its first odd part is not the name of something that exists.
pub(crate) fn misspelling(base: &Path, given: &Path) -> Option<String> {
    if let Some(meant) = on_drive(given).filter(|_| !attach(base, given).exists()) {
        return Some(format!("Git Bash's spelling of {meant}"));
    }
    let mut so_far = PathBuf::new();
    for (index, part) in given.iter().enumerate() {
        so_far.push(part);
        let what = match part.as_encoded_bytes() {
            bytes if has_variable(bytes) => "a variable that no shell has expanded",
            [b'~', b'a'..=b'z', ..] if index == 0 => "a home directory that no shell has expanded",
            [drive, b':'] if cfg!(unix) && index == 0 && drive.is_ascii_alphabetic() => {
                "a Windows path"
            }
            bytes if cfg!(unix) && bytes.contains(&b'\\') => "a Windows path",
            b"mnt" | b"home" | b"tmp" | b"Users"
                if cfg!(windows) && index == 1 && given.has_root() && !given.is_absolute() =>
            {
                "a Unix path"
            }
            _ => continue,
        };
        return attach(base, &so_far).symlink_metadata().is_err().then(|| what.to_owned());
    }
    None
}

/// On Windows, the path that `/c/p` stands for in Git Bash, or `/C:/p` in a URL.
pub(super) fn on_drive(given: &Path) -> Option<String> {
    let text = given.to_str().filter(|_| cfg!(windows))?.strip_prefix('/')?;
    let (drive, rest) = text.split_once('/').unwrap_or((text, ""));
    let drive = drive.strip_suffix(':').unwrap_or(drive).to_ascii_uppercase();
    matches!(drive.as_bytes(), [b'A'..=b'Z'])
        .then(|| format!(r"{drive}:\{}", rest.replace('/', r"\")))
}

/// `$NAME`, `${NAME}`, `$(COMMAND)` or `%NAME%`. A name such as `Outer$Inner.class` has none.
fn has_variable(name: &[u8]) -> bool {
    let starts_name = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'_';
    match name {
        [b'$', next, ..] if starts_name(next) => true,
        [b'%', next, rest @ ..] if starts_name(next) && rest.contains(&b'%') => true,
        _ => name.windows(2).any(|pair| matches!(pair, b"${" | b"$(")),
    }
}
