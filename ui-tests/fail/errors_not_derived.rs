use agentcli::AgentCommand;

#[derive(Debug, thiserror::Error)]
#[error("failed")]
struct KitError;

#[derive(clap::Parser, AgentCommand)]
#[agent(errors = KitError)]
struct Kit;

#[agentcli::command]
impl Kit {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
