use agentcli::AgentError;

#[derive(Debug, thiserror::Error, AgentError)]
enum KitError {
    #[error("failed")]
    #[agent(sugestion = "Run `kit tasks`")]
    NoSuchTask,
}

fn main() {}
