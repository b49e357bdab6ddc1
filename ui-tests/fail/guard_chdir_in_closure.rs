use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        ["/tmp"].iter().try_for_each(|dir| std::env::set_current_dir(dir))?;
        Ok(())
    }
}

fn main() {}
