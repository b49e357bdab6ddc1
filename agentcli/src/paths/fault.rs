//! What can be wrong with a path, and what to tell the caller.

use super::{LookAlike, Misspelling};
use crate::text::Wording;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

/// What is wrong with the input, and how to put it right.
pub(crate) struct Refusal {
    pub(crate) message: String,
    pub(crate) suggestion: String,
}

impl Refusal {
    pub(crate) fn new(message: impl Into<String>, suggestion: impl Into<String>) -> Self {
        Self { message: message.into(), suggestion: suggestion.into() }
    }
}

pub(crate) enum PathFault {
    Empty,
    HoldsNul,
    Dash,
    Url(String),
    AmbiguousTilde(PathBuf),
    NoHome,
    /// `C:name` on Windows, for a drive other than the base's.
    DriveRelative(PathBuf),
    Missing(PathBuf),
    NotDirectory(PathBuf),
    NotSearchable(PathBuf),
    IsDirectory(PathBuf),
    Unusable(PathBuf, io::Error),
    Outside {
        path: PathBuf,
        base: PathBuf,
        /// How the caller would name the other project that it lies in.
        project: Option<String>,
    },
    /// Outside the MCP server's `--allow` directories.
    NotAllowed {
        path: PathBuf,
        allowed: String,
    },
    /// `-` in an MCP call.
    NoStdin {
        /// The call could have supplied the text.
        takes_text: bool,
    },
    /// `--output json`, where `--output` is the author's path.
    MeantFormat(Wording),
    /// The field's type holds only text.
    NotUtf8(PathBuf),
    Misspelt(Box<Misspelling>, Wording),
    LooksLikeAnother(Box<LookAlike>, Wording),
    /// The path starts at the project root, and there is none.
    NoProjectRoot {
        base: PathBuf,
        /// Empty if they are not known.
        markers: Vec<String>,
        wording: Wording,
    },
    InOtherCheckout(Box<OtherCheckout>, Wording),
    InStaleWorktree {
        path: PathBuf,
        /// `None` if the argument could not take it.
        relative: Option<PathBuf>,
        wording: Wording,
    },
}

/// An argument in another checkout than the base's, and the ways to write what may be meant.
pub(crate) struct OtherCheckout {
    pub(crate) path: PathBuf,
    pub(crate) checkout: PathBuf,
    /// The same place in the base's checkout.
    pub(crate) path_here: PathBuf,
    /// What would be the base in the other checkout.
    pub(crate) base_there: PathBuf,
    /// `None` if the argument could not take it.
    pub(crate) relative: Option<PathBuf>,
}

impl PathFault {
    /// Classifies the error from looking `path` up.
    pub(crate) fn from_io(path: &Path, error: io::Error) -> Self {
        let path = path.to_owned();
        match error.kind() {
            io::ErrorKind::NotFound => Self::Missing(path),
            io::ErrorKind::NotADirectory => Self::NotDirectory(path),
            io::ErrorKind::PermissionDenied => Self::NotSearchable(path),
            _ => Self::Unusable(path, error),
        }
    }

    /// The fault in words, for the argument or field called `label`.
    pub(crate) fn explain(&self, label: &str) -> Refusal {
        Refusal::new(self.message(label), self.suggestion())
    }

    fn message(&self, label: &str) -> String {
        // A tool's argument has a bare name, which may say already that it is a path.
        let subject = match label.starts_with(char::is_alphabetic) {
            true if label.ends_with("path") => label.to_owned(),
            true if label.ends_with("paths") => format!("one of {label}"),
            _ => format!("{label} path"),
        };
        let about = |what: &str, path: &Path| format!("{subject} {what}: {}", path.display());
        match self {
            Self::Empty => format!("{subject} is empty"),
            Self::HoldsNul => format!("{subject} holds a NUL byte"),
            Self::Dash => format!("{label} does not take `-` for a standard stream"),
            Self::Url(url) => format!("{label} takes a path, not a URL: {url}"),
            Self::AmbiguousTilde(entry) => {
                about("is ambiguous, as `~` may mean the home directory or this entry", entry)
            }
            Self::NoHome => {
                format!("{subject} starts with `~`, but the home directory is unknown")
            }
            Self::DriveRelative(path) => about("is relative to another drive", path),
            Self::Missing(path) => about("does not exist", path),
            Self::NotDirectory(path) => about("is not a directory", path),
            Self::NotSearchable(path) => about("is not searchable (permission denied)", path),
            Self::IsDirectory(path) => about("is a directory, not a file", path),
            Self::Unusable(path, cause) => format!("{} ({cause})", about("cannot be used", path)),
            Self::Outside { path, base, .. } => {
                about(&format!("is outside {}", base.display()), path)
            }
            Self::NotAllowed { path, .. } => about("is outside the allowed directories", path),
            Self::NoStdin { .. } => format!("{label} is `-`, but this call has no stdin"),
            Self::MeantFormat(_) => {
                format!("{label} takes a path here, so `json` would name a file")
            }
            Self::NotUtf8(path) => about("is not UTF-8", path),
            Self::Misspelt(path, _) => {
                about(&format!("looks like {}", path.oddity.looks_like()), &path.given)
            }
            Self::LooksLikeAnother(other, _) => format!(
                "{subject} has a name that does not exist, beside one that looks the same: that one is `{}`, not `{}`",
                with_code_points(&other.real_name),
                with_code_points(&other.given_name),
            ),
            Self::NoProjectRoot { base, .. } => format!(
                "{subject} starts at the project root, but there is none at or above {}",
                base.display()
            ),
            Self::InStaleWorktree { path, .. } => {
                about("is in a worktree that does not exist", path)
            }
            Self::InOtherCheckout(other, _) => {
                about("is in another checkout of this repository", &other.path)
            }
        }
    }

    fn suggestion(&self) -> String {
        match self {
            Self::Empty => "Give a path, or `.` for the directory itself",
            Self::HoldsNul => "Remove the NUL byte; no file name can hold one",
            Self::Dash => "Write `./-` for an entry called `-`",
            Self::Url(url) => {
                return match plain_path(url) {
                    Some(path) => format!("Give the plain path: {path}"),
                    None => "Give the plain path of a local file".to_owned(),
                };
            }
            Self::AmbiguousTilde(_) => "Write `./~` for that entry, or the home directory in full",
            Self::NoHome => "Set HOME, or give the path in full",
            Self::DriveRelative(_) => "Give the path in full, from the root of its drive",
            Self::Missing(_) => "Check the spelling, or give the absolute path of one that exists",
            Self::NotDirectory(_) => "Give the path of a directory",
            Self::NotSearchable(_) => "Check the permissions of each directory on that path",
            Self::IsDirectory(_) => "Give the path of a file",
            Self::Unusable(..) => "Check that path and the links on it",
            Self::Outside { base, project: Some(project), .. } => {
                let base = base.display();
                return format!("Give a path under {base}. To work in the project that this path is in, pass {project}");
            }
            Self::Outside { base, .. } => return format!("Give a path under {}", base.display()),
            Self::NotAllowed { allowed, .. } => return format!("Stay under one of: {allowed}"),
            Self::NoStdin { takes_text: true } => "Name a file instead, or pass the text as `stdin`",
            Self::NoStdin { takes_text: false } => "Name a file instead",
            Self::MeantFormat(Wording::Mcp) => "Write `./json` for that file",
            Self::MeantFormat(_) => "Pass --json for JSON output, or write `./json` for that file",
            Self::NotUtf8(_) => "Use a directory whose path is UTF-8",
            Self::Misspelt(path, wording) => return ways_to_spell(path, *wording),
            Self::LooksLikeAnother(other, wording) => return ways_to_name(other, *wording),
            Self::NoProjectRoot { markers, wording, .. } => return way_to_project(markers, *wording),
            Self::InStaleWorktree { relative: None, .. } => "Give a path in a checkout that exists",
            Self::InStaleWorktree { relative: Some(relative), wording, .. } => {
                let relative = wording.value(relative);
                return format!("Give a path in a checkout that exists. If you do mean that place, write `{relative}`");
            }
            Self::InOtherCheckout(other, wording) => return ways_to_checkout(other, *wording),
        }
        .to_owned()
    }
}

fn ways_to_spell(path: &Misspelling, wording: Wording) -> String {
    let advice = match &path.meant {
        Some(meant) => format!("Write `{}`", wording.value(meant)),
        None => "Write the path out, as this system spells it".to_owned(),
    };
    match &path.literal {
        Some(literal) => {
            format!("{advice}. If that is its real name, write `{}`", wording.value(literal))
        }
        None => advice,
    }
}

fn ways_to_name(other: &LookAlike, wording: Wording) -> String {
    let advice = format!("Write `{}`", wording.ascii_value(&other.meant));
    match &other.literal {
        Some(literal) => format!(
            "{advice}. If you do mean a second entry beside it, write `{}`",
            wording.value(literal)
        ),
        None => advice,
    }
}

fn with_code_points(name: &OsStr) -> String {
    let shown = |c: char| if c.is_ascii() { c.into() } else { c.escape_unicode().to_string() };
    name.to_string_lossy().chars().map(shown).collect()
}

fn way_to_project(markers: &[String], wording: Wording) -> String {
    let mut advice = format!("Pass `{}` with a directory inside the project", wording.name("cwd"));
    if !markers.is_empty() {
        advice = format!("{advice}, whose root has `{}`", markers.join("` or `"));
    }
    advice + ". Or give the path in full"
}

fn ways_to_checkout(other: &OtherCheckout, wording: Wording) -> String {
    let advice = format!(
        "Pass `{}`, the same place in this checkout, and likewise for any other path there. \
         If you do mean the other checkout, work there with `{}`",
        wording.value(&other.path_here),
        wording.naming_base(&other.base_there),
    );
    match &other.relative {
        Some(relative) => format!("{advice}, or give the path as `{}`", wording.value(relative)),
        None => advice,
    }
}

/// The path that a `file://` URL stands for.
fn plain_path(url: &str) -> Option<String> {
    let rest = url.strip_prefix("file://")?;
    let mut rest = rest.strip_prefix("localhost").unwrap_or(rest).as_bytes();
    let mut path = Vec::new();
    while let [byte, tail @ ..] = rest {
        let hex = tail.get(..2).and_then(|digits| str::from_utf8(digits).ok());
        let escaped =
            hex.filter(|_| *byte == b'%').and_then(|hex| u8::from_str_radix(hex, 16).ok());
        path.push(escaped.unwrap_or(*byte));
        rest = if escaped.is_some() { &tail[2..] } else { tail };
    }
    let path = String::from_utf8(path).ok().filter(|path| !path.is_empty())?;
    super::wrong_syntax::on_drive(path.as_ref()).or(Some(path))
}
