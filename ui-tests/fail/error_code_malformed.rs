use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    #[error("failed")]
    #[agent(code = "no-such-task")]
    NoSuchTask,
    #[error("failed")]
    X,
}

fn main() {}
