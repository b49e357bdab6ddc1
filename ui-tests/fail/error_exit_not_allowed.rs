use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    #[error("failed")]
    #[agent(exit = 0)]
    Zero,
    #[error("failed")]
    #[agent(exit = 126)]
    High,
    #[error("failed")]
    #[agent(exit = Missing)]
    Unknown,
    #[error("failed")]
    #[agent(exit = "NotFound")]
    Quoted,
}

fn main() {}
