use agentcli::{AgentCommand, Rooted};

#[derive(clap::Args, Rooted)]
struct Group;

#[derive(clap::Args, AgentCommand)]
struct Lint {
    #[rooted(exists)]
    #[command(flatten)]
    group: Group,
}

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
