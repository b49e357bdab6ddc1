use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command(strict)]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        std::fs::read(CONFIG)?;
        Ok(())
    }
}

const CONFIG: &str = "tool.toml";

fn main() {}
