use agentcli::AgentCommand;

#[derive(clap::Parser, AgentCommand)]
enum Tool {
    Lint(Lint),
}

#[derive(clap::Args)]
struct Lint;

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
