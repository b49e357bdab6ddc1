use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command(pedantic)]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        Ok(())
    }
}

fn main() {}
