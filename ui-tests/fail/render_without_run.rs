use agentcli::AgentCommand;

#[derive(clap::Args, AgentCommand)]
struct Lint;

#[agentcli::command]
impl Lint {
    fn render(&self, _: &()) -> String {
        String::new()
    }
}

fn main() {}
