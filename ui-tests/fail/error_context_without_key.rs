use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    #[error("failed")]
    NoSuchTask(#[agent(context)] String),
}

fn main() {}
