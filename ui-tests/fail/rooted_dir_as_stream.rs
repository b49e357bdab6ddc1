use agentcli::AgentCommand;
use std::path::PathBuf;

#[derive(clap::Args, AgentCommand)]
struct Lint {
    #[rooted(stdin, dir)]
    file: PathBuf,
}

#[agentcli::command]
impl Lint {
    fn run(&self, _: &agentcli::Context) -> agentcli::Result<()> {
        Ok(())
    }
}

fn main() {}
