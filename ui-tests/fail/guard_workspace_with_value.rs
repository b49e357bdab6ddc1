use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command(workspace = true)]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        Ok(())
    }
}

fn main() {}
