use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    #[error("failed")]
    #[agent(exit = 80, code = "RED")]
    Failed,
    #[error("failed")]
    #[agent(exit = 80)]
    Red,
}

fn main() {}
