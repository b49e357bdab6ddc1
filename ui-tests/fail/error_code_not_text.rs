use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    #[error("failed")]
    #[agent(code = RED)]
    Failed,
}

fn main() {}
