use agentcli::{AgentCommand, App, Context, Result};

#[derive(clap::Parser, AgentCommand)]
enum Tool {
    List(List),
    #[agent(raw)]
    Count(Count),
}

#[derive(clap::Args, AgentCommand)]
#[agent(raw)]
struct List;

#[agentcli::command]
impl List {
    fn run(&self, _: &Context) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

#[derive(clap::Args, AgentCommand)]
struct Count;

#[agentcli::command]
impl Count {
    fn run(&self, _: &Context) -> Result<(u8, u8)> {
        Ok((1, 2))
    }
}

fn main() -> std::process::ExitCode {
    App::new::<Tool>().run()
}
