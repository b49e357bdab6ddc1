use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        assert!(std::env::set_current_dir("/tmp").is_ok());
        Ok(())
    }
}

fn main() {}
