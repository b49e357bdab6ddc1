use agentcli::AgentCommand;

#[derive(clap::Parser, AgentCommand)]
enum Tool {
    Status,
}

fn main() {}
