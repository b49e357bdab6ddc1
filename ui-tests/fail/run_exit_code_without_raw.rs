use agentcli::{AgentCommand, App, Context, Result};
use std::process::ExitCode;

#[derive(clap::Parser, AgentCommand)]
enum Tool {
    Lint(Box<Lint>),
    Check(Check),
    #[agent(raw)]
    Exec(Exec),
}

#[derive(clap::Args, AgentCommand)]
struct Lint;

#[agentcli::command]
impl Lint {
    fn run(&self, _: &Context) -> Result<ExitCode> {
        Ok(ExitCode::FAILURE)
    }
}

type Outcome = anyhow::Result<ExitCode>;

#[derive(clap::Args, AgentCommand)]
struct Check;

#[agentcli::command]
impl Check {
    fn run(&self, _: &Context) -> Outcome {
        Ok(ExitCode::FAILURE)
    }
}

#[derive(clap::Args, AgentCommand)]
struct Exec;

#[agentcli::command]
impl Exec {
    fn run(&self, _: &Context) -> Result<ExitCode> {
        Ok(ExitCode::FAILURE)
    }
}

fn main() -> ExitCode {
    App::new::<Tool>().run()
}
