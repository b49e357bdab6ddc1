use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        fn enter() -> std::io::Result<()> {
            std::env::set_current_dir("/tmp")
        }
        enter()?;
        Ok(())
    }
}

fn main() {}
