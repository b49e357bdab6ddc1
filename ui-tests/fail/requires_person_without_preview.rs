use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
#[agent(requires_person)]
struct Release;

#[agentcli::command]
impl Release {
    fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

fn main() {}
