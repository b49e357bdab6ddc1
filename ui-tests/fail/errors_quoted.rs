use agentcli::AgentCommand;

#[derive(clap::Parser, AgentCommand)]
#[agent(errors = "KitError")]
struct Kit;

#[agentcli::command]
impl Kit {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
