use agentcli::AgentCommand;

#[derive(clap::Args, AgentCommand)]
struct Lint {
    #[rooted]
    file: Option<String>,
}

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
