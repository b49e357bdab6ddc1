use agentcli::AgentCommand;

#[derive(Debug, thiserror::Error, agentcli::AgentError)]
#[error("failed")]
struct KitError;

#[derive(clap::Parser, AgentCommand)]
struct Kit {
    #[agent(errors = KitError)]
    task: String,
}

#[agentcli::command]
impl Kit {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
