use agentcli::AgentError;

#[derive(AgentError)]
union KitError {
    code: u8,
}

fn main() {}
