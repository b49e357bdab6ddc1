use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        let workspace = Workspace::new();
        workspace.enter()?;
        Ok(())
    }
}

struct Workspace;

impl Workspace {
    fn new() -> Self {
        Self
    }

    fn enter(&self) -> std::io::Result<()> {
        std::env::set_current_dir("/tmp")
    }
}

fn main() {}
