//! The variables that would have a child look in the wrong directory, or wait for a person.

use crate::{paths, sys};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

/// Environment variables, each as its name and its value.
pub(crate) type EnvVars = Vec<(OsString, OsString)>;

/// With these, pagers pass text through, editors return at once, and credential prompts fail. git
/// runs its pager and its editors through a shell, so it has `cat` and `true` on Windows too.
const UNATTENDED: [(&str, &str); 10] = [
    ("PAGER", sys::PASS_THROUGH_PAGER),
    ("GIT_PAGER", "cat"),
    ("MANPAGER", sys::PASS_THROUGH_PAGER),
    ("EDITOR", sys::NO_OP_EDITOR),
    ("VISUAL", sys::NO_OP_EDITOR),
    ("GIT_EDITOR", "true"),
    ("GIT_SEQUENCE_EDITOR", "true"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GCM_INTERACTIVE", "never"),
    // ssh prompts on the controlling terminal unless it is made to ask `SSH_ASKPASS`.
    ("SSH_ASKPASS_REQUIRE", "force"),
];

/// Each of these variables makes some programs write escape codes even to a pipe.
const COLOUR_VARIABLES: [&str; 8] = [
    "CLICOLOR_FORCE",
    "FORCE_COLOR",
    "CARGO_TERM_COLOR",
    "PY_COLORS",
    "MYPY_FORCE_COLOR",
    "ANSIBLE_FORCE_COLOR",
    "RUST_LOG_STYLE",
    "npm_config_color",
];
/// With one of these values, a colour variable forces nothing.
const UNFORCED_VALUES: [&str; 4] = ["0", "false", "never", "auto"];

/// The environment of this process.
pub(super) fn current() -> EnvVars {
    env::vars_os().collect()
}

/// Keeps `child` from waiting for a person, as a pager, an editor or a password prompt would.
pub(crate) fn set_unattended(child: &mut Command) {
    child.envs(UNATTENDED);
    if env::var_os("SSH_ASKPASS").is_none() {
        child.env("SSH_ASKPASS", "false");
    }
}

/// Sets in `child` each variable that has a value, and removes each that has none.
pub(crate) fn apply_changes<T: AsRef<OsStr>>(
    child: &mut Command,
    changes: impl IntoIterator<Item = (T, Option<T>)>,
) {
    for (name, value) in changes {
        match value {
            Some(value) => child.env(name, value),
            None => child.env_remove(name),
        };
    }
}

/// The names of the variables of this process that force colour.
pub(crate) fn variables_forcing_colour() -> impl Iterator<Item = &'static str> {
    COLOUR_VARIABLES.into_iter().filter(|name| forces_colour(name))
}

fn forces_colour(name: &str) -> bool {
    let Some(value) = env::var_os(name) else { return false };
    !UNFORCED_VALUES.iter().any(|unforced| value == *unforced)
}

/// A list of directories such as `PATH`, with its relative entries taken from `base`. `None` if the
/// list needs no change, or if `base` has a character that cannot be in such a list.
pub(super) fn absolute_path_list(list: &OsStr, base: &Path) -> Option<OsString> {
    if env::split_paths(list).all(|entry| entry.is_absolute()) {
        return None;
    }
    // An empty entry is the current directory on Unix, and nothing on Windows.
    let entries = env::split_paths(list).filter(|entry| cfg!(unix) || entry != Path::new(""));
    env::join_paths(entries.map(|entry| paths::join_lexically(base, &entry))).ok()
}
