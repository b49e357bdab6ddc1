use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        use std::env::set_current_dir as cd;
        cd("/tmp")?;
        Ok(())
    }
}

fn main() {}
