use std::env::set_current_dir as cd;

use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        cd("/tmp")?;
        Ok(())
    }
}

fn main() {}
