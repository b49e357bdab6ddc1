use agentcli::AgentCommand;

#[derive(clap::Args, AgentCommand)]
struct Lint {
    #[agent(safe)]
    fix: bool,
}

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
