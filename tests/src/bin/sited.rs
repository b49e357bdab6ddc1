//! A program that says which checkout it found, and what git's variables came to.

use agentcli::{AgentCommand, App, Context, Result, Rooted};
use clap::{Args, Parser};
use serde::Deserialize;
use std::path::PathBuf;
use std::process::{self, ExitCode};

#[derive(Parser, AgentCommand)]
#[command(name = "sited")]
enum Sited {
    Find(Find),
    Name(Name),
    Script(Shell),
    /// It takes no directory.
    #[agent(safe)]
    Log {
        #[arg(long, conflicts_with = "tail")]
        all: bool,
        #[arg(long, default_value_t = 20)]
        tail: u8,
    },
}

#[agentcli::command]
impl Sited {
    fn run(&self, _: &Context) -> Result<Option<u8>> {
        Ok(if let Self::Log { all: false, tail } = self { Some(*tail) } else { None })
    }
}

#[derive(Args, AgentCommand)]
#[agent(safe, project_root = ["marker"])]
struct Find {
    #[rooted]
    paths: Vec<PathBuf>,
}

#[derive(Deserialize, Rooted)]
struct Config {}

#[agentcli::command]
impl Find {
    fn run(&self, cx: &Context) -> Result<()> {
        cx.config::<Config>("sited.json")?;
        Ok(())
    }
}

/// It has no project root.
#[derive(Args, AgentCommand)]
struct Name {
    #[rooted]
    paths: Vec<PathBuf>,
}

#[agentcli::command]
impl Name {
    fn run(&self, _: &Context) -> Result<usize> {
        Ok(self.paths.len())
    }
}

#[derive(Args, AgentCommand)]
struct Shell {
    script: String,
    /// Run it through the context, with git's variables.
    #[arg(long)]
    inherit: bool,
    #[agent(cwd)]
    #[arg(short = 'C')]
    directory: Option<PathBuf>,
}

#[agentcli::command(allow(command))]
impl Shell {
    fn run(&self, cx: &Context) -> Result<String> {
        let args = ["-c", &self.script];
        let output = if self.inherit {
            cx.command("sh").args(args).inherit_git_env().output()
        } else {
            process::Command::new("sh").args(args).output()
        };
        Ok(String::from_utf8(output?.stdout)?.trim_end().to_owned())
    }
}

fn main() -> ExitCode {
    agentcli_tests::run_fixture(App::new::<Sited>().enable_mcp())
}
