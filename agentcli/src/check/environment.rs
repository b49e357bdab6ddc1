//! The variables that the program runs with.

use super::Check;
use super::path_rewrite::Redirect;
use crate::command::git_variables;
use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};

pub(super) struct Environment {
    /// What differs from this process's own variables.
    pub(super) changes: BTreeMap<OsString, OsString>,
}

impl Environment {
    /// With a `redirect`, the paths into the project are pointed at the copy.
    pub(super) fn new(check: &Check, redirect: Option<&Redirect>) -> Self {
        let rewritten = |value: &OsStr| redirect?.rewritten(value);
        // A child goes without a hook's `GIT_DIR`. Setting it anew would bring it back.
        let dropped = git_variables::names();
        let inherited = env::vars_os()
            .filter(|(name, _)| name != "PWD" && !dropped.contains(name))
            .filter_map(|(name, value)| Some((name, rewritten(&value)?)));
        let given = (check.env.iter())
            .map(|(name, value)| (name.clone(), rewritten(value).unwrap_or_else(|| value.clone())));
        Self { changes: inherited.chain(given).collect() }
    }

    pub(super) fn all(&self) -> BTreeMap<OsString, OsString> {
        env::vars_os().chain(self.changes.clone()).collect()
    }

    pub(super) fn search_path(&self) -> OsString {
        let changed = self.changes.get(OsStr::new("PATH")).cloned();
        changed.or_else(|| env::var_os("PATH")).unwrap_or_default()
    }
}
