use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        std::r#env::r#set_current_dir("/tmp")?;
        Ok(())
    }
}

fn main() {}
