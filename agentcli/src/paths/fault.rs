//! What can be wrong with a path, and what to tell the caller.
//!
//! To refuse a new kind of bad path:
//!
//! 1. Add a variant to [`PathFault`].
//! 2. Word it in `message` and `suggestion`, below.
//! 3. Return it from a check. The checks on a `#[rooted]` field are in `command/rooted/resolver.rs`,
//!    and those on an adopted program's paths are in `command/rooted/adopted.rs`.
//! 4. The error's code is `ARG_ERROR`. If callers must be able to tell the new fault from others,
//!    give it a code in `error/refusals.rs`.

use super::explanation::Explanation;
use super::file_url;
use super::look_alike::LookAlike;
use super::wrong_syntax::WrongSyntax;
use crate::text::Wording;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

/// Why a path is refused. A variant holds a [`Wording`] if its suggestion names a flag or a value.
pub(crate) enum PathFault {
    Empty,
    HoldsNul,
    /// The path is `-`, but the argument takes neither stdin nor stdout.
    Dash,
    Url(String),
    /// The path starts with `~`, which a shell's `*` may have produced from this entry.
    AmbiguousTilde(PathBuf),
    /// The path starts with `~`, but the home directory is unknown.
    NoHome,
    /// The path is `C:name` on Windows, and the base is on another drive.
    DriveRelative(PathBuf),
    Missing(PathBuf),
    NotDirectory(PathBuf),
    NotSearchable(PathBuf),
    IsDirectory(PathBuf),
    /// Looking the path up failed for a reason that has no variant.
    Unusable(PathBuf, io::Error),
    /// The path of a `#[rooted(confined)]` field leads out of its directory.
    NotConfined {
        path: PathBuf,
        confined_to: PathBuf,
        /// If the path lies in another project or checkout, what the caller passes to work there.
        cwd_argument: Option<String>,
    },
    /// The path is outside the MCP server's `--allow` directories.
    NotAllowed {
        path: PathBuf,
        /// The allowed directories, in words.
        allowed: String,
    },
    /// The path is `-` in an MCP call that has no stdin.
    NoStdin {
        /// The call could have supplied the text as its `stdin` argument.
        takes_text: bool,
    },
    /// The caller wrote `--output json` or the like, but the author's `--output` takes a path.
    MeantAsFormat {
        format: &'static str,
        /// What asks for that format in place of `--output`.
        flag: &'static str,
        wording: Wording,
    },
    /// The path is not UTF-8, and the field's type holds only text.
    NotUtf8(PathBuf),
    /// The path was written for a shell, or for another system.
    WrongSyntax(Box<WrongSyntax>, Wording),
    /// The path does not exist, but a path that looks the same does.
    LookAlike(Box<LookAlike>, Wording),
    /// The path starts at the project root, and the base is in no project.
    NoProjectRoot {
        base: PathBuf,
        /// The names that mark a project root. Empty if they are not known.
        markers: Vec<String>,
        wording: Wording,
    },
    /// The path is in another checkout of the base's repository.
    InOtherCheckout(Box<OtherCheckoutPath>, Wording),
    /// The path is in a worktree that has been removed.
    InStaleWorktree {
        path: PathBuf,
        /// The relative spelling, which would be accepted. `None` if the argument cannot take it.
        relative: Option<PathBuf>,
        wording: Wording,
    },
}

/// A path in another checkout than the base's, and the ways to write what the caller may have meant.
pub(crate) struct OtherCheckoutPath {
    pub(crate) path: PathBuf,
    /// The root of the other checkout.
    pub(crate) checkout: PathBuf,
    /// The path that corresponds to `path` in the base's checkout.
    pub(crate) path_in_base_checkout: PathBuf,
    /// The directory that corresponds to the base in the other checkout.
    pub(crate) base_in_other_checkout: PathBuf,
    /// The relative spelling, which would be accepted. `None` if the argument cannot take it.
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

    /// The fault in words, for the argument or field that messages call `label`.
    pub(crate) fn explain(&self, label: &str) -> Explanation {
        Explanation::new(self.message(label), self.suggestion())
    }

    fn message(&self, label: &str) -> String {
        let subject = message_subject(label);
        let about =
            |predicate: &str, path: &Path| format!("{subject} {predicate}: {}", path.display());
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
            Self::NotConfined { path, confined_to, .. } => {
                about(&format!("is outside {}", confined_to.display()), path)
            }
            Self::NotAllowed { path, .. } => about("is outside the allowed directories", path),
            Self::NoStdin { .. } => format!("{label} is `-`, but this call has no stdin"),
            Self::MeantAsFormat { format, .. } => {
                format!("{label} takes a path here, so `{format}` would name a file")
            }
            Self::NotUtf8(path) => about("is not UTF-8", path),
            Self::WrongSyntax(wrong, _) => {
                about(&format!("looks like {}", wrong.mistake.description()), &wrong.given)
            }
            Self::LookAlike(look_alike, _) => format!(
                "{subject} has a name that does not exist, beside one that looks the same: \
                 that one is `{}`, not `{}`",
                escape_non_ascii(&look_alike.real_name),
                escape_non_ascii(&look_alike.given_name),
            ),
            Self::NoProjectRoot { base, .. } => format!(
                "{subject} starts at the project root, but there is none at or above {}",
                base.display()
            ),
            Self::InOtherCheckout(other, _) => {
                about("is in another checkout of this repository", &other.path)
            }
            Self::InStaleWorktree { path, .. } => {
                about("is in a worktree that does not exist", path)
            }
        }
    }

    fn suggestion(&self) -> String {
        let fixed_text = match self {
            Self::Empty => "Give a path, or `.` for the directory itself",
            Self::HoldsNul => "Remove the NUL byte; no file name can hold one",
            Self::Dash => "Write `./-` for an entry called `-`",
            Self::AmbiguousTilde(_) => "Write `./~` for that entry, or the home directory in full",
            Self::NoHome => "Set HOME, or give the path in full",
            Self::DriveRelative(_) => "Give the path in full, from the root of its drive",
            Self::Missing(_) => "Check the spelling, or give the absolute path of one that exists",
            Self::NotDirectory(_) => "Give the path of a directory",
            Self::NotSearchable(_) => "Check the permissions of each directory on that path",
            Self::IsDirectory(_) => "Give the path of a file",
            Self::Unusable(..) => "Check that path and the links on it",
            Self::NoStdin { takes_text: true } => {
                "Name a file instead, or pass the text as `stdin`"
            }
            Self::NoStdin { takes_text: false } => "Name a file instead",
            Self::NotUtf8(_) => "Use a directory whose path is UTF-8",

            Self::MeantAsFormat { format, wording: Wording::Mcp, .. } => {
                return format!("Write `./{format}` for that file");
            }
            Self::MeantAsFormat { format, flag, wording: Wording::CommandLine } => {
                return format!("For that format, pass {flag}. For that file, write `./{format}`");
            }
            Self::Url(url) => return suggest_plain_path(url),
            Self::NotConfined { confined_to, cwd_argument, .. } => {
                return suggest_confined_path(confined_to, cwd_argument.as_deref());
            }
            Self::NotAllowed { allowed, .. } => return format!("Stay under one of: {allowed}"),
            Self::WrongSyntax(wrong, wording) => return suggest_syntax(wrong, *wording),
            Self::LookAlike(look_alike, wording) => return suggest_real_name(look_alike, *wording),
            Self::NoProjectRoot { markers, wording, .. } => {
                return suggest_project(markers, *wording);
            }
            Self::InOtherCheckout(other, wording) => return suggest_checkout(other, *wording),
            Self::InStaleWorktree { relative, wording, .. } => {
                return suggest_existing_checkout(relative.as_deref(), *wording);
            }
        };
        fixed_text.to_owned()
    }
}

/// How a message starts that is about the path in the argument `label`, such as `--out path`.
fn message_subject(label: &str) -> String {
    // An MCP tool's argument has a bare name, which may say already that it is a path.
    if label.starts_with(char::is_alphabetic) {
        if label.ends_with("path") {
            return label.to_owned();
        }
        if label.ends_with("paths") {
            return format!("one of {label}");
        }
    }
    format!("{label} path")
}

/// `name` with `\u{..}` for each character beyond ASCII, which shows how two look-alikes differ.
fn escape_non_ascii(name: &OsStr) -> String {
    let escape = |c: char| if c.is_ascii() { c.into() } else { c.escape_unicode().to_string() };
    name.to_string_lossy().chars().map(escape).collect()
}

fn suggest_plain_path(url: &str) -> String {
    match file_url::to_path(url) {
        Some(path) => format!("Give the plain path: {path}"),
        None => "Give the plain path of a local file".to_owned(),
    }
}

fn suggest_confined_path(confined_to: &Path, cwd_argument: Option<&str>) -> String {
    let advice = format!("Give a path under {}", confined_to.display());
    match cwd_argument {
        Some(argument) => {
            format!("{advice}. To work in the project that this path is in, pass {argument}")
        }
        None => advice,
    }
}

fn suggest_syntax(wrong: &WrongSyntax, wording: Wording) -> String {
    let advice = match &wrong.meant {
        Some(meant) => format!("Write `{}`", wording.quote_path(meant)),
        None => "Write the path out, as this system spells it".to_owned(),
    };
    match &wrong.literal {
        Some(literal) => {
            format!("{advice}. If that is its real name, write `{}`", wording.quote_path(literal))
        }
        None => advice,
    }
}

fn suggest_real_name(look_alike: &LookAlike, wording: Wording) -> String {
    let advice = format!("Write `{}`", wording.quote_path_as_ascii(&look_alike.meant));
    match &look_alike.literal {
        Some(literal) => format!(
            "{advice}. If you do mean a second entry beside it, write `{}`",
            wording.quote_path(literal)
        ),
        None => advice,
    }
}

fn suggest_project(markers: &[String], wording: Wording) -> String {
    let mut advice =
        format!("Pass `{}` with a directory inside the project", wording.flag_name("cwd"));
    if !markers.is_empty() {
        advice = format!("{advice}, whose root has `{}`", markers.join("` or `"));
    }
    advice + ". Or give the path in full"
}

fn suggest_checkout(other: &OtherCheckoutPath, wording: Wording) -> String {
    let advice = format!(
        "Pass `{}`, the same place in this checkout, and likewise for any other path there. \
         If you do mean the other checkout, work there with `{}`",
        wording.quote_path(&other.path_in_base_checkout),
        wording.cwd_argument(&other.base_in_other_checkout),
    );
    match &other.relative {
        Some(relative) => {
            format!("{advice}, or give the path as `{}`", wording.quote_path(relative))
        }
        None => advice,
    }
}

fn suggest_existing_checkout(relative: Option<&Path>, wording: Wording) -> String {
    let advice = "Give a path in a checkout that exists";
    match relative {
        Some(relative) => {
            format!("{advice}. If you do mean that place, write `{}`", wording.quote_path(relative))
        }
        None => advice.to_owned(),
    }
}
