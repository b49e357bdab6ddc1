//! The variables that would have a child look in the wrong directory, or wait for a person.

use crate::{paths, sys};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

/// Pagers pass text through, editors return at once, and credential prompts fail. git runs its
/// own through the shell that it comes with.
const UNATTENDED: [(&str, &str); 10] = [
    ("PAGER", sys::PLAIN_PAGER),
    ("GIT_PAGER", "cat"),
    ("MANPAGER", sys::PLAIN_PAGER),
    ("EDITOR", sys::IDLE_EDITOR),
    ("VISUAL", sys::IDLE_EDITOR),
    ("GIT_EDITOR", "true"),
    ("GIT_SEQUENCE_EDITOR", "true"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GCM_INTERACTIVE", "never"),
    // ssh prompts on the controlling terminal unless it is made to ask `SSH_ASKPASS`.
    ("SSH_ASKPASS_REQUIRE", "force"),
];

/// Each makes some programs write escape codes even to a pipe, unless it has one of `COLOUR_OFF`.
const COLOUR_SWITCHES: [&str; 8] = [
    "CLICOLOR_FORCE",
    "FORCE_COLOR",
    "CARGO_TERM_COLOR",
    "PY_COLORS",
    "MYPY_FORCE_COLOR",
    "ANSIBLE_FORCE_COLOR",
    "RUST_LOG_STYLE",
    "npm_config_color",
];
const COLOUR_OFF: [&str; 4] = ["0", "false", "never", "auto"];

/// Prepares a child that nobody is watching.
pub(crate) fn set_unattended(child: &mut Command) {
    child.envs(UNATTENDED);
    if env::var_os("SSH_ASKPASS").is_none() {
        child.env("SSH_ASKPASS", "false");
    }
}

/// Gives each variable its value in `child`, or removes it if it has none.
pub(crate) fn change<T: AsRef<OsStr>>(
    child: &mut Command,
    variables: impl IntoIterator<Item = (T, Option<T>)>,
) {
    for (name, value) in variables {
        match value {
            Some(value) => child.env(name, value),
            None => child.env_remove(name),
        };
    }
}

/// The variables of this process that force colour.
pub(crate) fn forcing_colour() -> impl Iterator<Item = &'static str> {
    let is_on = |value: OsString| !COLOUR_OFF.iter().any(|off| value == *off);
    COLOUR_SWITCHES.into_iter().filter(move |name| env::var_os(name).is_some_and(is_on))
}

/// `search_path` with its relative entries taken from `base`; `None` if it has none.
pub(super) fn anchored(search_path: &OsStr, base: &Path) -> Option<OsString> {
    if env::split_paths(search_path).all(|entry| entry.is_absolute()) {
        return None;
    }
    // An empty entry is the current directory on Unix, and nothing on Windows.
    let entries =
        env::split_paths(search_path).filter(|entry| cfg!(unix) || entry != Path::new(""));
    env::join_paths(entries.map(|entry| paths::attach(base, &entry))).ok()
}
