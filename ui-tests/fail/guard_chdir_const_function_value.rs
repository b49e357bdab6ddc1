use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        ENTER("/tmp")?;
        Ok(())
    }
}

const ENTER: fn(&'static str) -> std::io::Result<()> = std::env::set_current_dir;

fn main() {}
