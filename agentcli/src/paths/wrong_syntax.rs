//! Noticing a path that was written for a shell or for another system, such as `$HOME/notes`.
//!
//! Taken literally, such a path would create a directory with an absurd name. A caller who does
//! mean that name writes `./` before the odd component.

use super::entry::entry_exists;
use super::lexical::join_lexically;
use crate::sys;
use std::env;
use std::ffi::OsStr;
use std::path::{self, Path, PathBuf};

const HOME_VARIABLES: [&str; 3] = ["$HOME", "${HOME}", "%USERPROFILE%"];

/// The directories in which Unix paths usually start.
const USUAL_UNIX_DIRS: [&str; 4] = ["/mnt", "/home", "/tmp", "/Users"];

/// A path in a syntax that does not apply here, and what the caller could write instead.
pub(crate) struct WrongSyntax {
    pub(super) given: PathBuf,
    pub(super) mistake: SyntaxMistake,
    /// What was probably meant, if that can be said without giving away a variable's value.
    pub(super) meant: Option<PathBuf>,
    /// The spelling of `given` that would be taken literally, if there is one.
    pub(super) literal: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SyntaxMistake {
    /// Any component mentions a variable that is set in the environment.
    SetVariable,
    /// The first component has the form of a variable, which is not set.
    UnsetVariable,
    /// The path starts with `~user`, or with a `~` that nothing will expand.
    Home,
    /// On Unix, the path starts with a drive or has a backslash in its first component.
    WindowsPath,
    /// On Windows, the path is like `/c/dir`.
    GitBashPath,
    /// On Windows, the path starts in one of [`USUAL_UNIX_DIRS`].
    UnixPath,
}

impl WrongSyntax {
    /// Examines `given`, which is taken from `base`. A leading `~` is accepted, because the
    /// framework will expand it.
    pub(crate) fn detect(base: &Path, given: &Path) -> Option<Self> {
        if let Some(meant) = windows_drive_path(given)
            && !entry_exists(&join_lexically(base, given))
        {
            return Some(Self {
                given: given.to_owned(),
                mistake: SyntaxMistake::GitBashPath,
                meant: Some(meant.into()),
                literal: None,
            });
        }

        let mistake = find_mistake(base, given)?;
        let literal = match mistake {
            SyntaxMistake::UnixPath => None,
            _ => Some(literal_spelling(given)),
        };
        Some(Self { given: given.to_owned(), mistake, meant: guess_meant(given, mistake), literal })
    }

    /// Like [`detect`](Self::detect), but a leading `~` is a mistake too. This is for a path that
    /// an adopted program gets unchanged, and may not expand.
    pub(crate) fn detect_including_tilde(base: &Path, given: &Path) -> Option<Self> {
        let Ok(below_home) = given.strip_prefix("~") else { return Self::detect(base, given) };
        Some(Self {
            given: given.to_owned(),
            mistake: SyntaxMistake::Home,
            meant: join_to_home(below_home),
            literal: Some(Path::new(".").join(given)),
        })
    }
}

impl SyntaxMistake {
    /// Completes "the path looks like ..".
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::SetVariable | Self::UnsetVariable => "a variable that no shell has expanded",
            Self::Home => "a home directory that no shell has expanded",
            Self::WindowsPath => "a Windows path",
            Self::GitBashPath => "Git Bash's spelling of a path",
            Self::UnixPath => "a Unix path",
        }
    }
}

/// On Windows, the path that `/c/dir` stands for in Git Bash, or `/C:/dir` in a URL.
pub(super) fn windows_drive_path(given: &Path) -> Option<String> {
    if !cfg!(windows) {
        return None;
    }
    let text = given.to_str()?.strip_prefix('/')?;
    let (drive, below_drive) = text.split_once('/').unwrap_or((text, ""));
    let drive = drive.strip_suffix(':').unwrap_or(drive).to_ascii_uppercase();
    match drive.as_bytes() {
        [b'A'..=b'Z'] => Some(format!(r"{drive}:\{}", below_drive.replace('/', r"\"))),
        _ => None,
    }
}

/// The mistake in the last odd component of `given` that the caller cannot have meant literally.
fn find_mistake(base: &Path, given: &Path) -> Option<SyntaxMistake> {
    // `components().as_path()` drops a final separator, so each prefix ends in a name.
    for prefix in given.components().as_path().ancestors() {
        let Some(mistake) = mistake_at_end(prefix) else { continue };

        // The caller means the base and its ancestors, whatever they are called.
        if base.starts_with(prefix) {
            return None;
        }
        // An entry that is named after a set variable is what an earlier mistake has left.
        if mistake == SyntaxMistake::SetVariable {
            return Some(mistake);
        }
        if !entry_exists(&join_lexically(base, prefix)) {
            return Some(mistake);
        }
    }
    None
}

/// The mistake in the last component of `path`, unless a `./` marks that component as literal.
fn mistake_at_end(path: &Path) -> Option<SyntaxMistake> {
    if cfg!(windows) && USUAL_UNIX_DIRS.iter().any(|dir| path == Path::new(dir)) {
        return Some(SyntaxMistake::UnixPath);
    }

    // `Path::components` hides a `.`, so the bytes are examined.
    let name = path.file_name()?;
    let before_name = path.as_os_str().as_encoded_bytes().strip_suffix(name.as_encoded_bytes())?;
    if before_name.is_empty() {
        return mistake_in_first_name(name);
    }
    let previous_name = before_name.rsplit(|byte| path::is_separator(char::from(*byte))).nth(1);
    if previous_name == Some(b".") {
        return None;
    }
    mistake_in_any_name(name)
}

/// The mistake in a component that counts wherever the component stands.
fn mistake_in_any_name(name: &OsStr) -> Option<SyntaxMistake> {
    mentions_set_variable(name.as_encoded_bytes()).then_some(SyntaxMistake::SetVariable)
}

/// The mistake in the component that a path starts with.
fn mistake_in_first_name(name: &OsStr) -> Option<SyntaxMistake> {
    if let Some(mistake) = mistake_in_any_name(name) {
        return Some(mistake);
    }
    match name.as_encoded_bytes() {
        bytes if looks_like_variable(bytes) => Some(SyntaxMistake::UnsetVariable),
        [b'~', b'a'..=b'z', ..] => Some(SyntaxMistake::Home),
        [b'a'..=b'z' | b'A'..=b'Z', b':'] if cfg!(unix) => Some(SyntaxMistake::WindowsPath),
        bytes if cfg!(unix) && bytes.contains(&b'\\') => Some(SyntaxMistake::WindowsPath),
        _ => None,
    }
}

/// What the caller probably meant by `given`. The only variable that is expanded is the home
/// directory, since the value of any other may be a secret.
fn guess_meant(given: &Path, mistake: SyntaxMistake) -> Option<PathBuf> {
    if let Some(below_home) = HOME_VARIABLES.iter().find_map(|home| given.strip_prefix(home).ok()) {
        return join_to_home(below_home);
    }
    if mistake != SyntaxMistake::WindowsPath {
        return None;
    }
    let text = given.to_str()?;
    // A drive has no counterpart on Unix.
    if text.contains(':') {
        return None;
    }
    Some(text.replace('\\', "/").into())
}

/// `below_home` in the home directory, unless that path would be refused for a variable too.
fn join_to_home(below_home: &Path) -> Option<PathBuf> {
    if mentions_set_variable(below_home.as_os_str().as_encoded_bytes()) {
        return None;
    }
    Some(sys::home_dir()?.join(below_home))
}

/// `given` with a `./` before each odd component.
fn literal_spelling(given: &Path) -> PathBuf {
    let mut literal = PathBuf::new();
    for (index, name) in given.iter().enumerate() {
        let mistake =
            if index == 0 { mistake_in_first_name(name) } else { mistake_in_any_name(name) };
        if mistake.is_some() {
            literal.push(".");
        }
        literal.push(name);
    }
    literal
}

/// Whether `name` starts with `$NAME` or `%NAME%`, or holds `${NAME}` or `$(COMMAND)`. A name such
/// as `Outer$Inner.class` does not count.
fn looks_like_variable(name: &[u8]) -> bool {
    let starts_identifier = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'_';
    match name {
        [b'$', first, ..] if starts_identifier(first) => true,
        [b'%', first, tail @ ..] if starts_identifier(first) && tail.contains(&b'%') => true,
        _ => name.windows(2).any(|pair| matches!(pair, b"${" | b"$(")),
    }
}

/// Whether `$NAME`, `${NAME}` or `%NAME%` stands anywhere in `text`, and that variable is set.
fn mentions_set_variable(text: &[u8]) -> bool {
    (0..text.len()).any(|offset| starts_with_set_variable(&text[offset..]))
}

fn starts_with_set_variable(text: &[u8]) -> bool {
    match text {
        [b'$', b'{', tail @ ..] | [b'$', tail @ ..] => is_set(leading_identifier(tail)),
        [b'%', tail @ ..] => {
            let variable = leading_identifier(tail);
            tail.get(variable.len()) == Some(&b'%') && is_set(variable)
        }
        _ => false,
    }
}

fn leading_identifier(text: &[u8]) -> &[u8] {
    let is_in_identifier = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    &text[..text.iter().take_while(is_in_identifier).count()]
}

fn is_set(variable: &[u8]) -> bool {
    // Shells set `_` by themselves, and `$_` is a file name in some web frameworks.
    if matches!(variable, b"" | b"_") {
        return false;
    }
    str::from_utf8(variable).is_ok_and(|variable| env::var_os(variable).is_some())
}
