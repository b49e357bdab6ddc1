use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Parser, AgentCommand)]
enum Tool {
    Lint(Lint),
}

impl Tool {
    fn before(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

#[derive(clap::Args, AgentCommand)]
struct Lint;

#[agentcli::command]
impl Lint {
    fn run(&self, _: &Context) -> Result<u8> {
        Ok(1)
    }
}

#[allow(dead_code)]
impl Lint {
    fn validate(&self, _: &agentcli::Context) -> Result<()> {
        Ok(())
    }

    fn preview(&self, _: &Context) -> Result<u8> {
        Ok(0)
    }

    fn render(&self, count: &u8) -> String {
        count.to_string()
    }
}

fn main() {}
