use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        std::env::set_current_dir("/tmp")?;
        Ok(())
    }
}

#[derive(clap::Args, AgentCommand)]
struct Release {}

#[agentcli::command]
impl Release {
    fn run(&self, cx: &Context) -> Result<()> {
        Build {}.run(cx)
    }
}

fn main() {}
