//! The variables that tie git to the repository where this process was launched.

use super::environment::{self, EnvVars};
use super::git_settings;
use crate::paths::{self, GitRoot};
use crate::sys::{self, find_variable};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// In a worker, git's variables that the supervisor has removed from the worker's environment.
static WITHHELD: OnceLock<EnvVars> = OnceLock::new();

/// The variables that name a repository, or a part of one.
///
/// All but the last are what `git rev-parse --local-env-vars` lists, less `GIT_CONFIG_COUNT` and
/// `GIT_CONFIG_PARAMETERS`. Those two carry the caller's settings, and git too takes them along
/// into another repository.
const REPOSITORY_VARIABLES: [&str; 15] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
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

/// The prefixes of the variables that tell a hook or an alias about the operation in progress.
const OPERATION_PREFIXES: [&str; 12] = [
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

/// The prefixes of the variables that tell a hook about the commit in progress.
const COMMIT_PREFIXES: [&str; 3] = ["GIT_AUTHOR_", "GIT_COMMITTER_DATE", "GIT_EDITOR"];

/// The suffixes of the variables that hold one path.
const PATH_SUFFIXES: [&str; 6] = ["_DIR", "_FILE", "_DIRECTORY", "_TREE", "_PATH", "GIT_CONFIG"];

/// The names of the variables that would tie a child of this process to the launch directory's
/// repository. Not all of them need be set.
pub(crate) fn names() -> Vec<OsString> {
    names_in(&environment::current())
}

/// As [`names`], for a child that would inherit `environment`.
fn names_in(environment: &EnvVars) -> Vec<OsString> {
    let mut names = Vec::from(REPOSITORY_VARIABLES.map(OsString::from));

    // git sets `GIT_EXEC_PATH` for whatever it runs. Without it, it is the caller who has set any
    // of the other variables, and they stay.
    let is_run_by_git = find_variable(environment, "GIT_EXEC_PATH".as_ref()).is_some();
    if !is_run_by_git {
        return names;
    }

    let is_committing = is_commit_in_progress(environment);
    for (name, _) in environment {
        let is_about_operation = has_prefix(name, &OPERATION_PREFIXES);
        let is_about_commit = is_committing && has_prefix(name, &COMMIT_PREFIXES);
        if is_about_operation || is_about_commit {
            names.push(name.clone());
        }
    }
    if settings_without_identity(environment).is_some() {
        names.push(git_settings::VARIABLE.into());
    }
    names
}

fn is_commit_in_progress(environment: &EnvVars) -> bool {
    if find_variable(environment, "GIT_INDEX_FILE".as_ref()).is_some() {
        return true;
    }
    // git itself writes a date as `@` and a number of seconds.
    find_variable(environment, "GIT_AUTHOR_DATE".as_ref())
        .is_some_and(|date| has_prefix(date, &["@"]))
}

/// The settings from `git -c`, less those that say who commits. `None` if none says so.
fn settings_without_identity(environment: &EnvVars) -> Option<OsString> {
    let settings = find_variable(environment, git_settings::VARIABLE.as_ref())?;
    git_settings::without_identity(settings)
}

/// What to change in `environment` for a child that may work in another repository: each name with
/// its new value, or with none if the variable is to be removed.
pub(crate) fn changes_to_leave_repository(
    environment: &EnvVars,
) -> Vec<(OsString, Option<OsString>)> {
    let mut changes = Vec::new();
    for name in names_in(environment) {
        if name == git_settings::VARIABLE {
            changes.push((name, settings_without_identity(environment)));
        } else {
            changes.push((name, None));
        }
    }
    changes
}

/// Records in a worker what its supervisor has removed, so that [`inherited`] can give it back.
pub(crate) fn remember_withheld(variables: EnvVars) {
    WITHHELD.get_or_init(|| variables);
}

/// git's variables for a child that is to stay tied to the repository. Those that a supervisor has
/// withheld come first, so that a variable which this process has set since then wins.
pub(super) fn inherited() -> EnvVars {
    let mut variables = WITHHELD.get().cloned().unwrap_or_default();
    variables.extend(with_absolute_paths(&environment::current()));
    variables
}

/// git's variables that are set in `environment`, with values that mean the same in any directory.
pub(crate) fn with_absolute_paths(environment: &EnvVars) -> EnvVars {
    let mut variables = EnvVars::new();
    for name in names_in(environment) {
        if let Some(value) = find_variable(environment, &name) {
            variables.push((name, value.to_owned()));
        }
    }
    if variables.is_empty() {
        return variables;
    }

    // If the current directory has been removed, then relative paths stay relative.
    let current_dir = env::current_dir().unwrap_or_default();
    let index_dir = dir_for_relative_index(environment, &current_dir);
    for (name, value) in &mut variables {
        if value.is_empty() {
            continue;
        }
        if name == "GIT_INDEX_FILE" {
            *value = paths::join_lexically(&index_dir, value.as_ref()).into();
        } else if has_suffix(name, &PATH_SUFFIXES) {
            *value = paths::join_lexically(&current_dir, value.as_ref()).into();
        } else if name == "GIT_ALTERNATE_OBJECT_DIRECTORIES"
            && let Some(absolute) = environment::absolute_path_list(value, &current_dir)
        {
            *value = absolute;
        }
    }
    variables
}

/// The directory from which git takes a relative `GIT_INDEX_FILE`. When git has to find the
/// repository by itself, it goes to the top of the checkout first.
fn dir_for_relative_index(environment: &EnvVars, current_dir: &Path) -> PathBuf {
    if find_variable(environment, "GIT_DIR".as_ref()).is_none()
        && let Some(checkout) = GitRoot::checkout_containing(current_dir)
    {
        return checkout.root;
    }
    current_dir.to_owned()
}

/// git's variables for a worker in `base`, given the launch directory's `variables`. `None` if
/// `base` is outside the work tree that they describe, so that the worker must not get them.
pub(crate) fn for_worker(variables: &EnvVars, base: &Path) -> Option<EnvVars> {
    let launch_dir = env::current_dir().ok()?;
    let mut kept = variables.clone();
    if base == launch_dir {
        return Some(kept);
    }

    let work_tree = canonical_dir(variables, "GIT_WORK_TREE");
    match (GitRoot::containing(&launch_dir), GitRoot::containing(base)) {
        (Some(at_launch), Some(at_base)) if at_launch.root == at_base.root => {
            // With `GIT_DIR` alone, git would take the base for the top of the work tree.
            if work_tree.is_none() && is_checkout_named_by_git_dir(&at_launch, variables) {
                kept.push(("GIT_WORK_TREE".into(), at_launch.root.into()));
            }
            Some(kept)
        }
        // Neither directory is in a repository, so only the variables say where the work tree is.
        (None, None) => {
            let work_tree = work_tree.unwrap_or(launch_dir);
            if base.starts_with(work_tree) { Some(kept) } else { None }
        }
        _ => None,
    }
}

fn is_checkout_named_by_git_dir(checkout: &GitRoot, variables: &EnvVars) -> bool {
    let git_dir = canonical_dir(variables, "GIT_DIR");
    git_dir.as_ref() == Some(&checkout.git_dir) && checkout.is_checkout()
}

/// The directory that the variable `wanted` names. `None` if it is not set, or names nothing.
fn canonical_dir(variables: &EnvVars, wanted: &str) -> Option<PathBuf> {
    let (_, dir) = variables.iter().find(|(name, _)| name == wanted)?;
    sys::canonicalize(dir.as_ref()).ok()
}

fn has_prefix(text: &OsStr, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.as_encoded_bytes().starts_with(prefix.as_bytes()))
}

fn has_suffix(text: &OsStr, suffixes: &[&str]) -> bool {
    suffixes.iter().any(|suffix| text.as_encoded_bytes().ends_with(suffix.as_bytes()))
}
