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

#[derive(Clone, Copy)]
pub(super) enum Oddity {
    Variable,
    Home,
    WindowsPath,
    GitBashPath,
    UnixPath,
}

impl Oddity {
    pub(super) fn looks_like(self) -> &'static str {
        match self {
            Self::Variable => "a variable that no shell has expanded",
            Self::Home => "a home directory that no shell has expanded",
            Self::WindowsPath => "a Windows path",
            Self::GitBashPath => "Git Bash's spelling of a path",
            Self::UnixPath => "a Unix path",
        }
    }

    fn of_part(name: &OsStr, is_first: bool) -> Option<Self> {
        match name.as_encoded_bytes() {
            bytes if names_set_variable(bytes) => Some(Self::Variable),
            _ if !is_first => None,
            bytes if has_variable(bytes) => Some(Self::Variable),
            [b'~'] | [b'~', b'a'..=b'z', ..] => Some(Self::Home),
            [drive, b':'] if cfg!(unix) && drive.is_ascii_alphabetic() => Some(Self::WindowsPath),
            bytes if cfg!(unix) && bytes.contains(&b'\\') => Some(Self::WindowsPath),
            _ => None,
        }
    }
}

impl Misspelling {
    /// `None` if each odd part of `given` follows a `./`, or is the name of something that exists.
    pub(crate) fn of(base: &Path, given: &Path) -> Option<Self> {
        let is_missing = |path: &Path| attach(base, path).symlink_metadata().is_err();
        let found =
            |oddity, meant, literal| Some(Self { given: given.into(), oddity, meant, literal });
        if let Some(meant) = on_drive(given).filter(|_| is_missing(given)) {
            return found(Oddity::GitBashPath, Some(meant.into()), None);
        }
        for up_to_part in given.components().as_path().ancestors() {
            if is_unix_directory(up_to_part) && is_missing(up_to_part) {
                return found(Oddity::UnixPath, None, None);
            }
            if let Some(oddity) = oddity_of_last(up_to_part).filter(|_| is_missing(up_to_part)) {
                return found(oddity, meant(given, oddity), Some(literal(given)));
            }
        }
        None
    }
}

fn oddity_of_last(path: &Path) -> Option<Oddity> {
    let name = path.file_name()?;
    let whole = path.as_os_str().as_encoded_bytes();
    let before = whole.strip_suffix(name.as_encoded_bytes())?;
    let mut earlier_parts = before.rsplit(|byte| path::is_separator(char::from(*byte))).skip(1);
    if earlier_parts.next() == Some(b".") {
        return None;
    }
    Oddity::of_part(name, before.is_empty())
}

fn meant(given: &Path, oddity: Oddity) -> Option<PathBuf> {
    let mut homes = HOME_VARIABLES.into_iter().chain(["~"]);
    if let Some(rest) = homes.find_map(|home| given.strip_prefix(home).ok()) {
        return Some(sys::home_dir()?.join(rest));
    }
    let text = given.to_str().filter(|text| !text.contains(':'))?;
    matches!(oddity, Oddity::WindowsPath).then(|| text.replace('\\', "/").into())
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
