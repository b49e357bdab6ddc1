use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
#[agent(destructive)]
struct Clean {
    #[arg(long)]
    preview_token: Option<String>,
}

#[agentcli::command]
impl Clean {
    fn preview(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

fn main() {}
