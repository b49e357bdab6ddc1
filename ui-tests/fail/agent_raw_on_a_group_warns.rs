#![deny(deprecated)]

use agentcli::AgentCommand;

#[derive(clap::Parser, AgentCommand)]
#[agent(raw)]
enum Tool {
    Lint(Lint),
}

#[derive(clap::Args, AgentCommand)]
struct Lint;

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
