use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, cx: &Context) -> Result<()> {
        Ok(wanderer::open_workspace(cx.cwd())?)
    }
}

fn main() {}
