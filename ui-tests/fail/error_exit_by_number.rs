use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    #[error("failed")]
    #[agent(exit = 5)]
    NoSuchTask,
}

fn main() {}
