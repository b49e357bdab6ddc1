use agentcli::{AgentCommand, Rooted};

#[derive(clap::Parser, AgentCommand)]
struct Tool {
    #[unrooted]
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand, Rooted)]
enum Action {
    #[agent(destructive)]
    Wipe,
}

#[agentcli::command]
impl Tool {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
