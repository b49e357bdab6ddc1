use agentcli::AgentCommand;

#[derive(clap::Parser, AgentCommand)]
struct Tool {
    #[command(subcommand)]
    command: Option<Lint>,
}

#[derive(clap::Subcommand, AgentCommand)]
enum Lint {
    All,
}

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
