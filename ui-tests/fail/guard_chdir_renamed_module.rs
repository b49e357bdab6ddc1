use std::env as e;

use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        e::set_current_dir("/tmp")?;
        Ok(())
    }
}

fn main() {}
