//! Paths that were probably meant for a shell, or for another system.

use super::attach;
use crate::sys;
use std::env;
use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};

const HOME_VARIABLES: [&str; 3] = ["$HOME", "${HOME}", "%USERPROFILE%"];

/// A path that would name something absurd if it were taken literally.
pub(crate) struct Misspelling {
    pub(super) given: PathBuf,
    pub(super) oddity: Oddity,
    /// What was probably meant, if that can be said without giving away a variable's value.
    pub(super) meant: Option<PathBuf>,
    /// The spelling that is taken literally.
    pub(super) literal: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Oddity {
    SetVariable,
    Variable,
    Home,
    WindowsPath,
    GitBashPath,
    UnixPath,
}

impl Oddity {
    pub(super) fn looks_like(self) -> &'static str {
        match self {
            Self::SetVariable | Self::Variable => "a variable that no shell has expanded",
            Self::Home => "a home directory that no shell has expanded",
            Self::WindowsPath => "a Windows path",
            Self::GitBashPath => "Git Bash's spelling of a path",
            Self::UnixPath => "a Unix path",
        }
    }

    /// `None` too if that part follows a `./`.
    fn of_last_part(path: &Path) -> Option<Self> {
        if is_unix_directory(path) {
            return Some(Self::UnixPath);
        }
        let name = path.file_name()?;
        let before = path.as_os_str().as_encoded_bytes().strip_suffix(name.as_encoded_bytes())?;
        let mut earlier_parts = before.rsplit(|byte| path::is_separator(char::from(*byte))).skip(1);
        if earlier_parts.next() == Some(b".") {
            return None;
        }
        Self::of_part(name, before.is_empty())
    }

    fn of_part(name: &OsStr, is_first: bool) -> Option<Self> {
        match name.as_encoded_bytes() {
            bytes if names_set_variable(bytes) => Some(Self::SetVariable),
            _ if !is_first => None,
            bytes if has_variable(bytes) => Some(Self::Variable),
            [b'~', b'a'..=b'z', ..] => Some(Self::Home),
            [drive, b':'] if cfg!(unix) && drive.is_ascii_alphabetic() => Some(Self::WindowsPath),
            bytes if cfg!(unix) && bytes.contains(&b'\\') => Some(Self::WindowsPath),
            _ => None,
        }
    }
}

impl Misspelling {
    /// For a path whose leading `~` will be expanded.
    pub(crate) fn of(base: &Path, given: &Path) -> Option<Self> {
        let exists = |path: &Path| attach(base, path).symlink_metadata().is_ok();
        let found =
            |oddity, meant, literal| Some(Self { given: given.into(), oddity, meant, literal });
        if let Some(meant) = on_drive(given).filter(|_| !exists(given)) {
            return found(Oddity::GitBashPath, Some(meant.into()), None);
        }
        for up_to_part in given.components().as_path().ancestors() {
            let Some(oddity) = Oddity::of_last_part(up_to_part) else { continue };
            // Whatever the base itself is called, the caller has meant it.
            if base.starts_with(up_to_part) {
                break;
            }
            // An entry that is called after a variable is what an earlier mistake has left.
            if oddity != Oddity::SetVariable && exists(up_to_part) {
                continue;
            }
            let literal = (oddity != Oddity::UnixPath).then(|| literal(given));
            return found(oddity, meant(given, oddity), literal);
        }
        None
    }

    /// For a path whose leading `~` may not be.
    pub(crate) fn of_unexpanded(base: &Path, given: &Path) -> Option<Self> {
        let Ok(rest) = given.strip_prefix("~") else { return Self::of(base, given) };
        let literal = Some(Path::new(".").join(given));
        Some(Self { given: given.into(), oddity: Oddity::Home, meant: in_home(rest), literal })
    }
}

fn meant(given: &Path, oddity: Oddity) -> Option<PathBuf> {
    if let Some(rest) = HOME_VARIABLES.iter().find_map(|home| given.strip_prefix(home).ok()) {
        return in_home(rest);
    }
    let text = given.to_str().filter(|text| !text.contains(':'))?;
    matches!(oddity, Oddity::WindowsPath).then(|| text.replace('\\', "/").into())
}

fn in_home(rest: &Path) -> Option<PathBuf> {
    let is_odd_too = names_set_variable(rest.as_os_str().as_encoded_bytes());
    Some(sys::home_dir()?.join(rest)).filter(|_| !is_odd_too)
}

/// `given` with a `./` before each odd part.
fn literal(given: &Path) -> PathBuf {
    let mut literal = PathBuf::new();
    for (index, part) in given.iter().enumerate() {
        if Oddity::of_part(part, index == 0).is_some() {
            literal.push(".");
        }
        literal.push(part);
    }
    literal
}

/// On Windows, whether `dir` is one in which Unix paths usually start.
fn is_unix_directory(dir: &Path) -> bool {
    cfg!(windows) && ["/mnt", "/home", "/tmp", "/Users"].iter().any(|usual| dir == Path::new(usual))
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

/// Whether `$NAME`, `${NAME}` or `%NAME%` stands anywhere in `name`, and that variable is set.
fn names_set_variable(name: &[u8]) -> bool {
    (0..name.len()).any(|at| match &name[at..] {
        [b'$', b'{', rest @ ..] | [b'$', rest @ ..] => is_set(identifier(rest)),
        [b'%', rest @ ..] => {
            let variable = identifier(rest);
            rest.get(variable.len()) == Some(&b'%') && is_set(variable)
        }
        _ => false,
    })
}

/// The variable's name that `text` starts with.
fn identifier(text: &[u8]) -> &str {
    let length = text.iter().take_while(|c| c.is_ascii_alphanumeric() || **c == b'_').count();
    str::from_utf8(&text[..length]).unwrap_or_default()
}

/// Shells set `_` by themselves, and `$_` is the name of a route in some web frameworks.
fn is_set(variable: &str) -> bool {
    !matches!(variable, "" | "_") && env::var_os(variable).is_some()
}
