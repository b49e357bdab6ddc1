//! The tool whose confirmation is measured.

use agentcli::{AgentCommand, App, Context, Result};
use clap::Parser;
use serde::Serialize;
use std::path::PathBuf;
use std::process::ExitCode;

/// Preview made-up files. The run does nothing, so all that it costs is the check.
#[derive(Parser, AgentCommand)]
#[command(name = "bench")]
#[agent(destructive)]
struct Remove {
    count: u64,
}

#[derive(Serialize)]
struct Doomed {
    path: PathBuf,
    bytes: u64,
}

#[agentcli::command]
impl Remove {
    fn preview(&self, _: &Context) -> Result<Vec<Doomed>> {
        let doomed = |bytes| Doomed { path: format!("/project/src/{bytes}.rs").into(), bytes };
        Ok((0..self.count).map(doomed).collect())
    }

    fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

fn main() -> ExitCode {
    App::new::<Remove>().run()
}
