//! The variables that tie git to the repository where this process was launched.

use super::environment::anchored;
use super::git_settings;
use crate::paths::{self, Site};
use crate::sys::{self, value_in};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::OnceLock;

pub(crate) type Variables = Vec<(OsString, OsString)>;

/// In a worker, those that its supervisor kept from it.
pub(crate) static WITHHELD: OnceLock<Variables> = OnceLock::new();

/// Each ties git to one repository. All but the last are what `git rev-parse --local-env-vars` lists,
/// less `GIT_CONFIG_COUNT` and `GIT_CONFIG_PARAMETERS`: those carry the caller's own settings, and
/// git too takes them along into another repository.
const GIT_LOCAL: [&str; 15] = [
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

/// How the names end of those that hold a path.
const PATH_ENDINGS: [&str; 6] = ["_DIR", "_FILE", "_DIRECTORY", "_TREE", "_PATH", "GIT_CONFIG"];

/// Those of this process that are about the launch directory's repository.
pub(crate) fn names() -> Vec<OsString> {
    names_in(&env::vars_os().collect())
}

/// What to change in `environment` for a child that may work in another repository: each name with
/// its new value, or with none if it is to be removed.
pub(crate) fn changes(environment: &Variables) -> Vec<(OsString, Option<OsString>)> {
    let change = |name: OsString| {
        let is_settings = name == git_settings::VARIABLE;
        (name, if is_settings { settings_less_identity(environment) } else { None })
    };
    names_in(environment).into_iter().map(change).collect()
}

fn settings_less_identity(environment: &Variables) -> Option<OsString> {
    git_settings::without_identity(value_in(environment, git_settings::VARIABLE.as_ref())?)
}

fn names_in(environment: &Variables) -> Vec<OsString> {
    let mut names = Vec::from(GIT_LOCAL.map(OsString::from));
    let value = |name: &str| value_in(environment, name.as_ref());
    // git sets this for whatever it runs. Without it, the rest is the caller's own choice.
    if value("GIT_EXEC_PATH").is_some() {
        let is_gits_date = |date: &OsStr| date.as_encoded_bytes().starts_with(b"@");
        let is_committing =
            value("GIT_INDEX_FILE").is_some() || value("GIT_AUTHOR_DATE").is_some_and(is_gits_date);
        let starts = || GIT_OPERATION.iter().chain(GIT_COMMIT.iter().filter(|_| is_committing));
        for (name, _) in environment {
            if starts().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes())) {
                names.push(name.clone());
            }
        }
        if settings_less_identity(environment).is_some() {
            names.push(git_settings::VARIABLE.into());
        }
    }
    names
}

/// Those that this process would have had if it were no worker, and then those that it has.
pub(crate) fn inherited() -> Variables {
    let withheld = WITHHELD.get().cloned().unwrap_or_default();
    [withheld, among(&env::vars_os().collect())].concat()
}

/// Those that are set in `environment`, with values that mean the same in any directory.
pub(crate) fn among(environment: &Variables) -> Variables {
    let with_value = |name: OsString| {
        let value = value_in(environment, &name)?.to_owned();
        Some((name, value))
    };
    let mut variables: Variables =
        names_in(environment).into_iter().filter_map(with_value).collect();
    if variables.is_empty() {
        return variables;
    }
    let launch = env::current_dir().unwrap_or_default();
    // Left to find the repository by itself, git goes to its top first.
    let top = match value_in(environment, "GIT_DIR".as_ref()) {
        Some(_) => None,
        None => Site::checkout_of(&launch),
    };
    for (name, value) in variables.iter_mut().filter(|(_, value)| !value.is_empty()) {
        let from =
            top.as_ref().filter(|_| name == "GIT_INDEX_FILE").map_or(&launch, |top| &top.root);
        if PATH_ENDINGS.iter().any(|end| name.as_encoded_bytes().ends_with(end.as_bytes())) {
            *value = paths::attach(from, value.as_ref()).into();
        } else if name == "GIT_ALTERNATE_OBJECT_DIRECTORIES" {
            *value = anchored(value, from).unwrap_or(value.clone());
        }
    }
    variables
}

/// What a worker in `base` should have, if these variables are about that place at all.
pub(crate) fn for_worker(variables: &Variables, base: &Path) -> Option<Variables> {
    let (launch, mut kept) = (env::current_dir().ok()?, variables.clone());
    if base == launch {
        return Some(kept);
    }
    let dir_in = |wanted: &str| {
        let (_, dir) = variables.iter().find(|(name, _)| name == wanted)?;
        sys::canonicalize(dir.as_ref()).ok()
    };
    let work_tree = dir_in("GIT_WORK_TREE");
    match (Site::of(&launch), Site::of(base)) {
        (Some(own), Some(named)) if own.root == named.root => {
            // With `GIT_DIR` alone, git would take the base for the top of the work tree.
            if work_tree.is_none()
                && dir_in("GIT_DIR").as_ref() == Some(&own.git_dir)
                && own.is_checkout()
            {
                kept.push(("GIT_WORK_TREE".into(), own.root.into()));
            }
            Some(kept)
        }
        // Only the variables make this a work tree.
        (None, None) => base.starts_with(work_tree.unwrap_or(launch)).then_some(kept),
        _ => None,
    }
}
