use agentcli::{AgentCommand, App, Context, Result};

#[derive(clap::Parser, AgentCommand)]
enum Tool {
    Count(Count),
}

#[derive(clap::Args, AgentCommand)]
struct Count {}

#[agentcli::command]
impl Count {
    fn run(&self, _cx: &Context) -> Result<()> {
        Ok(())
    }
}

fn main() -> std::process::ExitCode {
    let mut token = String::new();
    std::io::stdin().read_line(&mut token).unwrap();
    App::new::<Tool>().run()
}
