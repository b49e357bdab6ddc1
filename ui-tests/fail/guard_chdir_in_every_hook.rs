use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
#[agent(destructive)]
struct Build {}

#[agentcli::command]
impl Build {
    fn validate(&self, _cx: &Context) -> Result<()> {
        Ok(std::env::set_current_dir("/tmp")?)
    }

    fn before(&self, _cx: &Context) -> Result<()> {
        Ok(std::env::set_current_dir("/tmp")?)
    }

    fn preview(&self, _cx: &Context) -> Result<()> {
        Ok(std::env::set_current_dir("/tmp")?)
    }

    fn run(&self, _cx: &Context) -> Result<()> {
        Ok(())
    }
}

fn main() {}
