use agentcli::AgentCommand;
use std::path::PathBuf;

type Inputs = Option<Vec<PathBuf>>;

#[derive(clap::Args, AgentCommand)]
struct Lint {
    inputs: Inputs,
}

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
