//! A program with write protection, whose commands do whatever a script says.

use agentcli::{AgentCommand, App, Context, Result};
use clap::{Args, Parser};
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

#[derive(Parser, AgentCommand)]
#[command(name = "protected")]
enum Protected {
    #[agent(safe)]
    Look(Script),
    Change(Script),
    #[agent(destructive)]
    Wipe(Script),
    #[agent(safe, raw)]
    Show(Script),
    #[agent(safe)]
    Write(Write),
}

/// Every hook runs the script.
#[derive(Args, AgentCommand)]
struct Script {
    script: String,
    /// A script for `validate` to run.
    #[arg(long)]
    early: Option<String>,
}

fn shell(script: &str, cx: &Context) -> Result<String> {
    let output = cx.command("sh").args(["-ec", script]).output()?;
    if !output.status.success() {
        return Err(String::from_utf8(output.stderr)?.into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

#[agentcli::command]
impl Script {
    fn validate(&self, cx: &Context) -> Result<()> {
        self.early.iter().try_for_each(|script| shell(script, cx).map(drop))
    }

    fn preview(&self, cx: &Context) -> Result<String> {
        shell(&self.script, cx)
    }

    fn run(&self, cx: &Context) -> Result<String> {
        shell(&self.script, cx)
    }
}

#[derive(Args, AgentCommand)]
struct Write {
    #[rooted]
    file: PathBuf,
}

#[agentcli::command]
impl Write {
    fn run(&self, _: &Context) -> Result<()> {
        Ok(fs::write(&self.file, "written")?)
    }
}

fn main() -> ExitCode {
    // A thread from before `run` would escape a restriction that the worker put on itself.
    if let Some(file) = env::var_os("WRITE_FROM_THREAD") {
        let _ = std::thread::spawn(|| fs::write(file, "early")).join();
    }
    let writable = env::var_os("WRITABLE");
    App::new::<Protected>()
        .writable(writable.iter().flat_map(env::split_paths))
        .enable_write_protection()
        .enable_cwd_flag()
        .enable_prompts()
        .enable_mcp()
        .run()
}
