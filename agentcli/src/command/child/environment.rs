//! The variables that would tie a child to the wrong directory, or leave it waiting for a person.

use crate::paths;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// What `git rev-parse --local-env-vars` lists: each overrides the repository that git would find.
pub(super) const GIT_LOCAL: [&str; 16] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_CONFIG_COUNT",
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
];

/// Pagers pass text through, editors return at once, and credential prompts fail.
pub(super) const UNATTENDED: [(&str, &str); 10] = [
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

/// `search_path` with its relative entries taken from `base`; `None` if it has none.
pub(super) fn anchored(search_path: &OsStr, base: &Path) -> Option<OsString> {
    if env::split_paths(search_path).all(|entry| entry.is_absolute()) {
        return None;
    }
    env::join_paths(env::split_paths(search_path).map(|entry| paths::attach(base, &entry))).ok()
}
