//! One installed program that runs a coding agent in any number of target repositories.

mod agent;
mod diff;
mod errors;
mod git;
mod install;
mod prompt;
mod run;
mod runs;
mod settings;
mod store;

use agentcli::{AgentCommand, App};
use clap::{Parser, Subcommand};
use std::path::PathBuf;
use std::process::ExitCode;

/// Run a coding agent in a target repository, and keep a record of every run.
#[derive(Parser, AgentCommand)]
#[command(name = "factory", version)]
#[agent(project_root = ["factory.yaml", ".git"])]
struct Factory {
    /// The directory to work in; another spelling of --cwd.
    #[arg(long, global = true, value_name = "DIR")]
    #[agent(cwd)]
    target_root: Option<PathBuf>,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand, AgentCommand)]
enum Action {
    Install(install::Install),
    Run(run::Run),
    Runs(runs::Runs),
    Diff(diff::Diff),
}

fn main() -> ExitCode {
    let mut app = App::new::<Factory>();
    app.enable_manifest().enable_skill();
    app.skill_notes(include_str!("skill_notes.md"));
    app.run()
}
