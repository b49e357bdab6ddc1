use agentcli::AgentCommand;
use std::path::PathBuf;

type Input = PathBuf;

#[derive(clap::Args, AgentCommand)]
struct Lint {
    inputs: Option<Vec<Input>>,
}

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
