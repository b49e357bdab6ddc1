use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command(allow(set_current_dir))]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        enter()?;
        Ok(())
    }
}

fn enter() -> std::io::Result<()> {
    std::env::set_current_dir("/tmp")
}

fn main() {}
