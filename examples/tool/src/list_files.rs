//! `tool list-files`.

use crate::unreadable::Unreadable;
use crate::walk;
use agentcli::{AgentCommand, Context, Result};
use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;
use std::path::PathBuf;

/// List the files that git does not ignore.
#[derive(Args, AgentCommand)]
#[agent(safe)]
pub(crate) struct ListFiles {
    /// Files or directories to list.
    #[rooted(exists)]
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
struct Listing {
    files: Vec<PathBuf>,
}

#[agentcli::command]
impl ListFiles {
    fn run(&self, cx: &Context) -> Result<Listing> {
        let unreadable = Unreadable::default();
        let files = walk::files(cx, &self.paths, &unreadable);
        Ok(unreadable.check(Listing { files })?)
    }
}
