use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    #[error("failed")]
    #[agent(suggestion = "Add a task named {name}")]
    NoSuchTask { name: String },
}

fn main() {}
