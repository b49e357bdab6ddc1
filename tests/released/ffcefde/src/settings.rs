//! `.toolrc`, in JSON or TOML.

use crate::checks::Rule;
use agentcli::{Context, Error, Rooted};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub(crate) const FILE_NAME: &str = ".toolrc";

#[derive(Default, Deserialize, Serialize, JsonSchema, Rooted)]
#[serde(default)]
pub(crate) struct Settings {
    /// Files and directories that `lint` skips, written relative to the config file.
    #[rooted]
    exclude: Vec<PathBuf>,
    /// Rules that `lint` does not report.
    allow: Vec<Rule>,
}

impl Settings {
    pub(crate) fn find(cx: &Context) -> Result<Option<Self>, Error> {
        cx.config(FILE_NAME)
    }

    pub(crate) fn excludes(&self, path: &Path) -> bool {
        self.exclude.iter().any(|excluded| path.starts_with(excluded))
    }

    pub(crate) fn allows(&self, rule: Rule) -> bool {
        self.allow.contains(&rule)
    }
}
