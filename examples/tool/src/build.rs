//! `tool build`: a command that works on the whole project, from anywhere inside it.

use crate::unreadable::Unreadable;
use crate::walk;
use agentcli::{AgentCommand, Context, Result};
use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;
use std::path::{Path, PathBuf};

/// Find the project's root, and take stock of the files that a build would read.
#[derive(Args, AgentCommand)]
#[agent(safe, project_root = ["package.json", "Cargo.toml", "pyproject.toml", "go.mod", ".git"])]
pub(crate) struct Build {
    /// Files or directories to take, from the project's root.
    #[rooted(exists, base = "project_root")]
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
struct Inventory {
    /// Null if there is none, which is only so when every path is given in full.
    project_root: Option<PathBuf>,
    total_bytes: u64,
    inputs: Vec<PathBuf>,
}

#[agentcli::command]
impl Build {
    fn run(&self, cx: &Context) -> Result<Inventory> {
        let unreadable = Unreadable::default();
        let inputs = walk::files(cx, &self.paths, &unreadable);
        let total_bytes =
            inputs.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum();
        let project_root = cx.project_root().map(Path::to_owned);
        Ok(unreadable.check(Inventory { project_root, total_bytes, inputs })?)
    }
}
