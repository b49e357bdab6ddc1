#![deny(deprecated)]

use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        let _root = std::path::Path::new(".");
        Ok(())
    }
}

fn main() {}
