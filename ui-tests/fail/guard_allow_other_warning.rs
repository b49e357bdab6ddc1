use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command(strict, allow(exit))]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        std::env::current_dir()?;
        Ok(())
    }
}

fn main() {}
