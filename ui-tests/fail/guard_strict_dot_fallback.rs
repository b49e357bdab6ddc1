use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {
    #[rooted]
    root: Option<std::path::PathBuf>,
}

#[agentcli::command(strict)]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        let _root = self.root.clone().unwrap_or_else(|| ".".into());
        Ok(())
    }
}

fn main() {}
