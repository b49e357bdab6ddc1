use std::env::*;

use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        set_current_dir("/tmp")?;
        Ok(())
    }
}

fn main() {}
