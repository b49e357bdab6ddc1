use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        os::enter("/tmp")?;
        Ok(())
    }
}

mod os {
    pub use std::env::set_current_dir as enter;
}

fn main() {}
