use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    #[error("failed")]
    #[agent(context)]
    NoSuchTask { name: String },
}

fn main() {}
