use agentcli::AgentCommand;

#[derive(clap::Args, AgentCommand)]
#[agent(timeout = "soon")]
struct Lint;

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
