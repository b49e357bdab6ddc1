use agentcli::AgentCommand;

#[derive(clap::Args, AgentCommand)]
struct Lint {
    #[agent(cwd)]
    level: u8,
}

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
