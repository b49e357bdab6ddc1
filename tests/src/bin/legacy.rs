//! A plain clap tool after the first step of migration: one raw `run` that matches by itself.

use agentcli::{AgentCommand, App, Context, Rooted};
use agentcli_tests::run_fixture;
use clap::{Parser, Subcommand};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Parser, AgentCommand)]
#[command(name = "legacy", version = "0.9.0")]
#[agent(leaf, raw)]
struct Cli {
    #[arg(short = 'C', long, global = true, env = "LEGACY_DIR")]
    #[agent(cwd)]
    directory: Option<PathBuf>,
    #[arg(long, global = true)]
    format: Option<String>,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand, Rooted)]
enum Action {
    Cat {
        #[rooted]
        file: PathBuf,
    },
    Pwd,
    Exit {
        code: u8,
    },
    #[agent(safe)]
    Yes,
    /// Like `yes`, but not declared safe.
    Churn,
}

#[agentcli::command]
impl Cli {
    fn run(&self, _: &Context) -> anyhow::Result<ExitCode> {
        match &self.action {
            Action::Cat { file } => print!("{}", std::fs::read_to_string(file)?),
            Action::Pwd => println!("{:?} {:?}", self.directory, self.format),
            Action::Exit { code } => return Ok(ExitCode::from(*code)),
            Action::Yes | Action::Churn => loop {
                println!("y");
            },
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn main() -> ExitCode {
    run_fixture(&mut App::new::<Cli>())
}
