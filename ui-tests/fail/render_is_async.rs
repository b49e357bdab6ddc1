use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Lint;

#[agentcli::command]
impl Lint {
    fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    async fn render(&self, _: &()) -> String {
        String::new()
    }
}

fn main() {}
