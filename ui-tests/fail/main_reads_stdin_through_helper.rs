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

fn app() -> App {
    App::new::<Tool>()
}

fn read_token() -> String {
    std::io::read_to_string(std::io::stdin()).unwrap()
}

fn main() -> std::process::ExitCode {
    let _token = read_token();
    app().run()
}
