use agentcli::AgentCommand;

#[derive(clap::Args, AgentCommand)]
struct Lint;

trait Run {
    fn run(&self);
}

#[agentcli::command]
impl Run for Lint {
    fn run(&self) {}
}

fn main() {}
