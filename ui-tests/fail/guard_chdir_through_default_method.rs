use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        self.enter()?;
        Ok(())
    }
}

trait Enter {
    fn enter(&self) -> std::io::Result<()> {
        std::env::set_current_dir("/tmp")
    }
}

impl Enter for Build {}

fn main() {}
