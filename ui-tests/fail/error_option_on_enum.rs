use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
#[agent(exit = NotFound)]
enum KitError {
    #[error("failed")]
    Failed,
}

fn main() {}
