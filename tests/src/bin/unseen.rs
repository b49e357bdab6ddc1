//! A derived program whose commands lean on the process in ways that no macro can see.

use agentcli::{AgentCommand, App, Context, Error, Exit, Result};
use agentcli_tests::run_fixture;
use clap::{Args, Parser};
use std::path::PathBuf;
use std::process::{self, ExitCode};
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::{fs, hint};

#[derive(Parser, AgentCommand)]
#[command(name = "unseen", version = "1.0.0")]
enum Unseen {
    /// Reads a file that a `String` names.
    Read {
        name: String,
        #[arg(long, value_parser = |name: &str| fs::read_to_string(name))]
        parsed: Option<String>,
        #[agent(cwd)]
        #[arg(short = 'C')]
        directory: Option<PathBuf>,
    },
    /// Works in `dist`, unless it is told otherwise.
    Site {
        #[agent(cwd)]
        #[arg(short = 'C', default_value = "dist", value_parser = |dir: &str| fs::canonicalize(dir))]
        directory: PathBuf,
    },
    /// Runs a script behind the context's back.
    Shell {
        script: String,
    },
    /// Counts the calls that this process has seen.
    Count,
    /// Answers with the id of its process.
    Process,
    Abort,
    Overflow,
    Exit {
        status: i32,
    },
    Locate(Locate),
    Print(Print),
}

fn recurse(depth: u64) -> u64 {
    if hint::black_box(depth) == u64::MAX { 0 } else { hint::black_box(recurse(depth + 1)) + 1 }
}

#[agentcli::command(allow(exit, command))]
impl Unseen {
    fn run(&self, _: &Context) -> Result<String> {
        static CALLS: AtomicU8 = AtomicU8::new(1);
        Ok(match self {
            Self::Read { name, parsed, .. } => {
                fs::read_to_string(name)? + parsed.as_deref().unwrap_or("")
            }
            Self::Shell { script } => String::from_utf8(
                process::Command::new("sh").args(["-c", script]).output()?.stdout,
            )?,
            Self::Process => process::id().to_string(),
            Self::Abort => process::abort(),
            Self::Overflow => recurse(0).to_string(),
            Self::Exit { status } => process::exit(*status),
            _ => CALLS.fetch_add(1, SeqCst).to_string(),
        })
    }
}

/// Answers with paths as they were typed, or as the context resolves them.
#[derive(Args, AgentCommand)]
struct Locate {
    names: Vec<String>,
    #[arg(long)]
    resolve: bool,
}

#[agentcli::command]
impl Locate {
    fn run(&self, cx: &Context) -> Result<Vec<PathBuf>> {
        Ok(self
            .names
            .iter()
            .map(|name| if self.resolve { cx.resolve(name) } else { name.into() })
            .collect())
    }
}

/// Prints a file.
#[derive(Args, AgentCommand)]
#[agent(raw)]
struct Print {
    #[rooted(file)]
    file: PathBuf,
    #[arg(long, default_value_t = 0)]
    exit: u8,
}

#[agentcli::command]
impl Print {
    fn validate(&self, _: &Context) -> Result<()> {
        if self.exit == 99 {
            Err(Error::new(Exit::ArgError, "UNLUCKY", "not that one").into())
        } else {
            Ok(())
        }
    }

    fn run(&self, _: &Context) -> Result<ExitCode> {
        print!("{}", fs::read_to_string(&self.file)?);
        Ok(self.exit.into())
    }
}

fn main() -> ExitCode {
    run_fixture(App::new::<Unseen>().enable_cwd_flag().enable_manifest().enable_mcp())
}
