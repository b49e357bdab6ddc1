use agentcli::AgentCommand;
use std::path::PathBuf;

#[derive(clap::Parser, AgentCommand)]
#[agent(leaf)]
enum Tool {
    Lint(Lint),
}

#[derive(clap::Args)]
struct Lint {
    file: PathBuf,
}

#[agentcli::command]
impl Tool {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
