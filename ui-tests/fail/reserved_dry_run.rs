use agentcli::AgentCommand;

#[derive(clap::Args, AgentCommand)]
#[agent(destructive)]
struct Lint {
    #[arg(long)]
    dry_run: bool,
}

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
