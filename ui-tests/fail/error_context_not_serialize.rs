use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    #[error("failed")]
    Unreadable {
        #[agent(context)]
        cause: std::io::Error,
    },
}

fn main() {}
