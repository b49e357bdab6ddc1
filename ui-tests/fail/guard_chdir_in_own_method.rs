use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn enter(&self) -> std::io::Result<()> {
        std::env::set_current_dir("/tmp")
    }

    fn run(&self, _cx: &Context) -> Result<()> {
        self.enter()?;
        Ok(())
    }
}

fn main() {}
