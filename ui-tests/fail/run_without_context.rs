use agentcli::{AgentCommand, Result};

#[derive(clap::Args, AgentCommand)]
struct Lint;

#[agentcli::command]
impl Lint {
    fn run(&self) -> Result<()> {
        Ok(())
    }
}

fn main() {}
