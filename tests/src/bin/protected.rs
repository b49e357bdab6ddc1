//! A program with write protection, whose commands do whatever a script says.

use agentcli::{AgentCommand, App, Context, Items, Result};
use clap::{Args, Parser};
use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

#[derive(Parser, AgentCommand)]
#[command(name = "protected")]
enum Protected {
    #[agent(safe)]
    Look(Shell),
    Change(Shell),
    #[agent(destructive)]
    Wipe(Shell),
    #[agent(safe, raw)]
    Show(Shell),
    #[agent(safe)]
    Write(Write),
    #[agent(safe, raw)]
    Print(Print),
    #[agent(safe)]
    Lines(Lines),
    #[agent(safe)]
    Export(Export),
}

/// Every hook runs the script.
#[derive(Args, AgentCommand)]
struct Shell {
    script: String,
    /// A script for `validate` to run.
    #[arg(long)]
    early: Option<String>,
    /// Has `run` show the script's output, whatever comes of it.
    #[arg(long)]
    tee: bool,
}

fn shell(script: &str, cx: &Context) -> Result<String> {
    let output = cx.command("sh").args(["-ec", script]).output()?;
    if !output.status.success() {
        return Err(String::from_utf8(output.stderr)?.into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

#[agentcli::command]
impl Shell {
    fn validate(&self, cx: &Context) -> Result<()> {
        self.early.iter().try_for_each(|script| shell(script, cx).map(drop))
    }

    fn preview(&self, cx: &Context) -> Result<String> {
        shell(&self.script, cx)
    }

    fn run(&self, cx: &Context) -> Result<String> {
        if self.tee {
            return Ok(cx.command("sh").args(["-c", &self.script]).tee()?.status().to_string());
        }
        shell(&self.script, cx)
    }
}

#[derive(Args, AgentCommand)]
struct Write {
    #[rooted]
    file: PathBuf,
    /// Ends the process if that fails.
    #[arg(long)]
    or_exit: bool,
}

#[agentcli::command(allow(exit))]
impl Write {
    fn run(&self, _: &Context) -> Result<()> {
        match fs::write(&self.file, "written") {
            Err(_) if self.or_exit => std::process::exit(3),
            written => Ok(written?),
        }
    }
}

/// The script has the command's own streams.
#[derive(Args, AgentCommand)]
struct Print {
    script: String,
}

#[agentcli::command]
impl Print {
    fn run(&self, cx: &Context) -> Result<()> {
        cx.command("sh").args(["-ec", &self.script]).status()?;
        Ok(())
    }
}

/// Lists the lines that the script prints.
#[derive(Args, AgentCommand)]
struct Lines {
    script: String,
}

#[agentcli::command]
impl Lines {
    fn run(&self, cx: &Context, out: &mut Items<String>) -> Result<()> {
        for line in shell(&self.script, cx)?.lines() {
            out.push(line.to_owned())?;
        }
        Ok(())
    }
}

#[derive(Args, AgentCommand)]
struct Export {
    #[rooted(stdout)]
    #[arg(long, default_value = "export")]
    to: PathBuf,
    /// A script to run before.
    #[arg(long, default_value = "true")]
    first: String,
}

#[agentcli::command]
impl Export {
    fn run(&self, cx: &Context) -> Result<()> {
        shell(&self.first, cx)?;
        Ok(fs::write(&self.to, "exported")?)
    }
}

fn main() -> ExitCode {
    // A thread from before `run` would escape a restriction that the worker put on itself.
    if let Some(file) = env::var_os("WRITE_FROM_THREAD") {
        let _ = std::thread::spawn(|| fs::write(file, "early")).join();
    }
    if let Some(log) = env::var_os("LOG_FROM_MAIN") {
        fs::File::create(log).expect("the log opens");
    }
    let writable = env::var_os("WRITABLE");
    let files = env::var_os("WRITABLE_FILES");
    App::new::<Protected>()
        .writable(writable.iter().flat_map(env::split_paths))
        .writable_files(files.iter().flat_map(env::split_paths))
        .enable_write_protection()
        .enable_cwd_flag()
        .enable_prompts()
        .enable_mcp()
        .run()
}
