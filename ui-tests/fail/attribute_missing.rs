use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Lint;

impl Lint {
    fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

#[derive(clap::Parser, AgentCommand)]
enum Tool {
    Lint(Lint),
}

fn main() {}
