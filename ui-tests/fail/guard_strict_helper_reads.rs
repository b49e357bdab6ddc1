use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command(strict)]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        root()?;
        Ok(())
    }
}

fn root() -> std::io::Result<std::path::PathBuf> {
    std::env::current_dir()
}

fn main() {}
