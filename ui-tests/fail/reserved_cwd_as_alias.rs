use agentcli::AgentCommand;

#[derive(clap::Args, AgentCommand)]
struct Lint {
    #[arg(long, visible_alias = "cwd")]
    dir: String,
}

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
