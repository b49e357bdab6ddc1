use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Lint;

#[agentcli::command]
impl Lint {
    fn validate(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

fn main() {}
