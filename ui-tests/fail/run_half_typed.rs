use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Lint;

#[agentcli::command]
impl Lint {
    fn run(&self, cx: &Context) -> Result<()> {
        let base = cx.cwd()
        Ok(assert!(base.is_absolute()))
    }
}

fn main() {}
