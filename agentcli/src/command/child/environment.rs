//! The variables that would tie a child to the wrong directory, or leave it waiting for a person.

use crate::paths;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::Command;

/// Each ties git to one repository. All but the last are what `git rev-parse --local-env-vars` lists,
/// less `GIT_CONFIG_COUNT`: that carries the caller's own settings, and git too takes it along into
/// another repository.
const GIT_LOCAL: [&str; 16] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_CONFIG_PARAMETERS",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
    "GIT_QUARANTINE_PATH",
];

/// How the names start of what git tells a hook or an alias about the operation in progress.
const GIT_OPERATION: [&str; 12] = [
    "GIT_ATTR_SOURCE",
    "GIT_CHERRY_PICK_HELP",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NAMESPACE",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_PROTOCOL",
    "GIT_PUSH_CERT",
    "GIT_PUSH_OPTION_",
    "GIT_REFLOG_ACTION",
    "GITHEAD_",
];

/// The same, for what it says of a commit in progress.
const GIT_COMMIT: [&str; 3] = ["GIT_AUTHOR_", "GIT_COMMITTER_DATE", "GIT_EDITOR"];

/// The variables that belong to the repository where this process was launched.
pub(crate) fn of_other_repository() -> Vec<OsString> {
    let mut names = Vec::from(GIT_LOCAL.map(OsString::from));
    // git sets this for whatever it runs. Without it, the rest is the caller's own choice.
    if env::var_os("GIT_EXEC_PATH").is_some() {
        let is_gits_date = |date: OsString| date.as_encoded_bytes().starts_with(b"@");
        let is_committing = env::var_os("GIT_INDEX_FILE").is_some()
            || env::var_os("GIT_AUTHOR_DATE").is_some_and(is_gits_date);
        let starts = || GIT_OPERATION.iter().chain(GIT_COMMIT.iter().filter(|_| is_committing));
        let all = env::vars_os().map(|(name, _)| name);
        names.extend(all.filter(|name| {
            starts().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
        }));
    }
    names
}

/// Pagers pass text through, editors return at once, and credential prompts fail.
const UNATTENDED: [(&str, &str); 10] = [
    ("PAGER", "cat"),
    ("GIT_PAGER", "cat"),
    ("MANPAGER", "cat"),
    ("EDITOR", "true"),
    ("VISUAL", "true"),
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
    env::join_paths(env::split_paths(search_path).map(|entry| paths::attach(base, &entry))).ok()
}
