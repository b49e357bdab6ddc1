use agentcli::{AgentCommand, Context};

#[derive(clap::Args, AgentCommand)]
struct Lint;

#[agentcli::command]
impl Lint {
    fn run(&self, _: &Context) {}
}

fn main() {}
