//! The environment variables that the checked program runs with.

use super::path_rewrite::ProjectPathRewriter;
use crate::child::git_variables;
use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};

pub(super) struct RunEnvironment {
    /// The variables that differ from this process's own.
    pub(super) overrides: BTreeMap<OsString, OsString>,
}

impl RunEnvironment {
    /// This process's environment, with the `extra` variables from `Check::env`.
    pub(super) fn new(extra: &[(OsString, OsString)]) -> Self {
        Self { overrides: extra.iter().cloned().collect() }
    }

    /// The environment with its paths into the real project pointed at the copy.
    pub(super) fn rewritten(&self, rewriter: &ProjectPathRewriter) -> Self {
        let mut overrides = BTreeMap::new();

        // `Command` gives a child its own `PWD`, and removes git's variables such as a hook's
        // `GIT_DIR`. An override would bring the inherited value back.
        let git_variables = git_variables::names();
        for (name, value) in env::vars_os() {
            if name == "PWD" || git_variables.contains(&name) {
                continue;
            }
            if let Some(rewritten) = rewriter.rewrite_word(&value) {
                overrides.insert(name, rewritten);
            }
        }

        for (name, value) in &self.overrides {
            let value = rewriter.rewrite_word(value).unwrap_or_else(|| value.clone());
            overrides.insert(name.clone(), value);
        }
        Self { overrides }
    }

    pub(super) fn all_variables(&self) -> BTreeMap<OsString, OsString> {
        env::vars_os().chain(self.overrides.clone()).collect()
    }

    /// The value of `PATH`, which is empty if the variable is not set.
    pub(super) fn search_path(&self) -> OsString {
        match self.overrides.get(OsStr::new("PATH")) {
            Some(path) => path.clone(),
            None => env::var_os("PATH").unwrap_or_default(),
        }
    }
}
