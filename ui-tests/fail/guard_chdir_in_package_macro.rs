#[macro_use]
mod macros {
    macro_rules! enter {
        ($dir:expr) => {
            std::env::set_current_dir($dir)
        };
    }
}

use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        enter!("/tmp")?;
        Ok(())
    }
}

fn main() {}
