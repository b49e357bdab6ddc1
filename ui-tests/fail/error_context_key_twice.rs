use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    #[error("failed")]
    NoSuchTask {
        #[agent(context)]
        name: String,
        #[agent(context = "name")]
        alias: String,
    },
}

fn main() {}
