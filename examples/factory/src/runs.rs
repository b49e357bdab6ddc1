//! `factory runs`.

use crate::errors::NoSuchRun;
use crate::settings::{ConfigFlag, Settings};
use crate::store::{self, Database, Record};
use agentcli::{AgentCommand, Context};
use anyhow::Result;
use clap::Args;
use serde::Serialize;
use serde_json::Value;

/// List the target's runs, newest first.
#[derive(Args, AgentCommand)]
#[agent(safe, errors = NoSuchRun)]
pub(crate) struct Runs {
    /// Show only this run, with its events.
    run: Option<String>,
    /// List at most this many, instead of all.
    #[arg(long, value_name = "COUNT", conflicts_with = "run")]
    limit: Option<u32>,
    #[command(flatten)]
    config: ConfigFlag,
}

#[derive(Serialize)]
struct History {
    runs: Vec<Record>,
    #[serde(skip_serializing_if = "Option::is_none")]
    events: Option<Vec<Value>>,
}

#[agentcli::command]
impl Runs {
    fn run(&self, cx: &Context) -> Result<History> {
        let database = Database::read(&Settings::load(cx, &self.config)?)?;
        let Some(id) = &self.run else {
            return Ok(History { runs: database.runs(None, self.limit)?, events: None });
        };
        let record = database.find(Some(id))?;
        let events = store::read_events(cx, &record.events_file())?;
        Ok(History { runs: vec![record], events: Some(events) })
    }
}
