use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command(allow(curent_dir))]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        Ok(())
    }
}

fn main() {}
