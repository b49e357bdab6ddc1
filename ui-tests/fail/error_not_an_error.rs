use agentcli::AgentError;

#[derive(AgentError)]
enum KitError {
    Failed,
}

fn main() {}
