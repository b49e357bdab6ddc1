//! Runs a shell script, as an adopted tool, or as an isolated one if `ISOLATED` is set.

use agentcli::{AgentCommand, App, Context, Result};
use clap::{CommandFactory, Parser};
use std::process::{Command, ExitCode};

#[derive(Parser, AgentCommand)]
#[agent(raw)]
struct Cli {
    script: String,
}

#[agentcli::command]
impl Cli {
    fn run(&self, _: &Context) -> Result<ExitCode> {
        Ok(shell(&self.script))
    }
}

fn shell(script: &str) -> ExitCode {
    let succeeded = Command::new("sh").args(["-c", script]).status().is_ok_and(|end| end.success());
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn main() -> ExitCode {
    if std::env::var_os("ISOLATED").is_some() {
        return App::new::<Cli>().enable_cwd_flag().enable_isolation().run();
    }
    agentcli::adopt(Cli::command).intercept();
    shell(&Cli::parse().script)
}
