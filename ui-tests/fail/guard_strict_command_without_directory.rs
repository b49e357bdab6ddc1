use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command(strict)]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        std::process::Command::new("git").arg("status").status()?;
        Ok(())
    }
}

fn main() {}
