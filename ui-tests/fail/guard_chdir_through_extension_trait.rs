use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, cx: &Context) -> Result<()> {
        cx.cwd().enter()?;
        Ok(())
    }
}

trait Enter {
    fn enter(&self) -> std::io::Result<()>;
}

impl Enter for std::path::Path {
    fn enter(&self) -> std::io::Result<()> {
        std::env::set_current_dir(self)
    }
}

fn main() {}
