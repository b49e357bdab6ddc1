//! The benchmark's tool on agentcli.

use agentcli::{AgentCommand, App, Context, Result};
use clap::{Args, Parser};
use serde::Serialize;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Parser, AgentCommand)]
#[command(name = "bench", version)]
enum Tool {
    /// List made-up files.
    List(List),
}

#[derive(Args, AgentCommand)]
#[agent(safe)]
struct List {
    /// How many.
    count: usize,
    /// Where they are.
    #[rooted]
    #[arg(long, default_value = "src")]
    dir: PathBuf,
}

#[derive(Serialize)]
struct Listing {
    files: Vec<PathBuf>,
}

#[agentcli::command]
impl List {
    fn run(&self, _: &Context) -> Result<Listing> {
        Ok(Listing {
            files: (0..self.count)
                .map(|number| self.dir.join(format!("file-{number}.rs")))
                .collect(),
        })
    }
}

fn main() -> ExitCode {
    App::new::<Tool>().enable_cwd_flag().run()
}
