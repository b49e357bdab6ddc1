use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        let enter = std::env::set_current_dir::<&str>;
        enter("/tmp")?;
        enter("/")?;
        Ok(())
    }
}

fn main() {}
