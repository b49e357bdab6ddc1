use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Lint;

#[agentcli::command]
impl Lint {
    async fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

fn main() {}
