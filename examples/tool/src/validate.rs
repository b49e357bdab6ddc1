//! `tool validate`: a command that says which config it read.

use crate::settings::{FILE_NAME, Settings};
use agentcli::{AgentCommand, Context, Result};
use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;
use std::path::PathBuf;

/// Find the nearest .toolrc, check it, and show the settings in force.
#[derive(Args, AgentCommand)]
#[agent(safe)]
pub(crate) struct Validate;

#[derive(Serialize, JsonSchema)]
struct Verdict {
    /// The file that was used; null if there is none, and the defaults apply.
    config: Option<PathBuf>,
    settings: Settings,
}

#[agentcli::command]
impl Validate {
    fn run(&self, cx: &Context) -> Result<Verdict> {
        let settings = Settings::find(cx)?;
        if settings.is_none() {
            let cwd = cx.cwd().display();
            cx.warn(
                "NO_CONFIG",
                format!("no {FILE_NAME} at or above {cwd}, so the defaults apply"),
            );
        }
        Ok(Verdict { config: cx.config_sources().pop(), settings: settings.unwrap_or_default() })
    }
}
