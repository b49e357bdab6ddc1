use agentcli::AgentCommand;

#[derive(clap::Parser, AgentCommand)]
enum Tool {
    #[agent(destructive)]
    Lint(Lint),
}

#[derive(clap::Args, AgentCommand)]
struct Lint;

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
