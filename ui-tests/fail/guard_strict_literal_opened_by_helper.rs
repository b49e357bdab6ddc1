use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command(strict)]
impl Build {
    fn run(&self, _cx: &Context) -> Result<()> {
        load("tool.toml")?;
        Ok(())
    }
}

fn load(path: &str) -> std::io::Result<String> {
    std::fs::read_to_string(path)
}

fn main() {}
