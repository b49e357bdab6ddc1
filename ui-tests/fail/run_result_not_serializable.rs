use agentcli::{AgentCommand, Context, Result};

struct Report;

#[derive(clap::Args, AgentCommand)]
struct Lint;

#[agentcli::command]
impl Lint {
    fn run(&self, _: &Context) -> Result<Report> {
        Ok(Report)
    }
}

fn main() {}
