use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    #[error("failed")]
    NoSuchTask {
        #[agent(code = "NAME")]
        name: String,
    },
}

fn main() {}
