//! The variables that the program runs with.

use super::Check;
use super::redirect::Redirect;
use super::text::os_string;
use crate::command::Command;
use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};

pub(super) struct Environment {
    /// What differs from this process's own variables. `None` removes one.
    changes: BTreeMap<OsString, Option<OsString>>,
}

impl Environment {
    /// With a `redirect`, the paths into the project are pointed at the copy.
    pub(super) fn new(check: &Check, redirect: Option<&Redirect>) -> Self {
        let rewritten = |value: &OsStr| {
            let text = redirect?.rewrite(value.as_encoded_bytes(), Some(&redirect?.original));
            (text != value.as_encoded_bytes()).then(|| os_string(&text))
        };
        let mut changes = BTreeMap::new();
        for (name, value) in env::vars_os().filter(|(name, _)| name != "PWD") {
            if let Some(value) = rewritten(&value) {
                // A child goes without a hook's `GIT_DIR`, unless it is given one.
                let is_kept = !picks_repository(&name);
                changes.insert(name, is_kept.then_some(value));
            }
        }
        for (name, value) in &check.env {
            changes.insert(name.clone(), rewritten(value).or_else(|| Some(value.clone())));
        }
        Self { changes }
    }

    pub(super) fn all(&self) -> BTreeMap<OsString, OsString> {
        let kept = env::vars_os().filter(|(name, _)| !self.changes.contains_key(name));
        let set =
            self.changes.iter().filter_map(|(name, value)| Some((name.clone(), value.clone()?)));
        kept.chain(set).collect()
    }

    pub(super) fn search_path(&self) -> OsString {
        let own = || env::var_os("PATH");
        self.changes.get(OsStr::new("PATH")).cloned().unwrap_or_else(own).unwrap_or_default()
    }

    pub(super) fn apply(&self, command: &mut Command) {
        for (name, value) in &self.changes {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }
}

fn picks_repository(name: &OsStr) -> bool {
    let kept = ["ASKPASS", "CONFIG_GLOBAL", "CONFIG_KEY", "CONFIG_SYSTEM", "CONFIG_VALUE", "SSH"];
    let name = name.to_str().and_then(|name| name.strip_prefix("GIT_"));
    name.is_some_and(|name| !kept.iter().any(|start| name.starts_with(start)))
}
