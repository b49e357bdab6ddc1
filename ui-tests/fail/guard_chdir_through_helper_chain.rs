use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        prepare()?;
        Ok(())
    }
}

fn prepare() -> std::io::Result<()> {
    workspace::enter()
}

mod workspace {
    pub fn enter() -> std::io::Result<()> {
        std::env::set_current_dir("/tmp")
    }
}

fn main() {}
