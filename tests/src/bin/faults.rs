//! A program for the inputs that real use has turned up.

use agentcli::{AgentCommand, App, Context, Error, Exit, Failure, Result};
use agentcli_tests::run_fixture;
use clap::{Args, Parser};
use schemars::JsonSchema;
use serde::Serialize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

#[derive(Parser, AgentCommand)]
#[command(name = "faults")]
enum Faults {
    /// Its prompt may start with a hyphen.
    Ask {
        #[arg(allow_hyphen_values = true)]
        prompt: Vec<String>,
    },
    Exec {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        words: Vec<String>,
    },
    #[agent(raw)]
    Say(Say),
    Lint {
        #[rooted(exists)]
        paths: Vec<PathBuf>,
    },
    /// Runs a script, and answers with its stdout.
    Child {
        script: String,
        #[rooted]
        #[arg(long, env = "FAULTS_HOMES", value_delimiter = ':')]
        homes: Vec<PathBuf>,
        #[unrooted]
        #[arg(long, env = "FAULTS_NAME")]
        name: Option<PathBuf>,
    },
    /// Says how a forked copy ends when it is sent SIGTERM.
    Fork,
    Advise,
    Publish(Publish),
    Count(Count),
}

#[cfg(windows)]
fn end_of_forked_copy() -> Option<i32> {
    None
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn end_of_forked_copy() -> Option<i32> {
    use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
    unsafe extern "C" {
        fn fork() -> i32;
        fn sleep(seconds: u32) -> u32;
        fn _exit(status: i32) -> !;
    }
    // SAFETY: the copy only makes async-signal-safe calls.
    let copy = Pid::from_raw(unsafe { fork() }).unwrap_or_else(|| unsafe {
        sleep(20);
        _exit(0)
    });
    kill_process(copy, Signal::TERM).ok()?;
    waitpid(Some(copy), WaitOptions::empty()).ok()??.1.terminating_signal()
}

#[agentcli::command]
impl Faults {
    fn run(&self, cx: &Context) -> Result<String> {
        match self {
            Self::Ask { prompt: words } | Self::Exec { words } => Ok(words.join(" ")),
            Self::Child { script, .. } => {
                Ok(String::from_utf8(cx.command("sh").args(["-c", script]).output()?.stdout)?)
            }
            Self::Fork => Ok(format!("{:?}", end_of_forked_copy())),
            _ => {
                let failure =
                    Failure::from(anyhow::anyhow!("the disk is full").context("cannot save"));
                Err(Error::from(failure).with_suggestion("Make room").into())
            }
        }
    }
}

#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Publish {
    #[rooted(stdin)]
    #[arg(default_value = "-")]
    body: PathBuf,
}

#[agentcli::command]
impl Publish {
    fn preview(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    fn run(&self, _: &Context) -> Result<String> {
        Ok(if self.body.as_os_str() == "-" {
            io::read_to_string(io::stdin())
        } else {
            fs::read_to_string(&self.body)
        }?)
    }
}

#[derive(Args, AgentCommand)]
struct Say {
    #[arg(allow_hyphen_values = true)]
    word: String,
}

#[agentcli::command]
impl Say {
    fn run(&self, _: &Context) -> Result<()> {
        println!("{}", self.word);
        Ok(())
    }
}

/// Answers with its numbers.
#[derive(Args, AgentCommand, Serialize, JsonSchema)]
struct Count {
    #[arg(long, default_value_t = u64::MAX)]
    most: u64,
    #[arg(long)]
    float: Option<f64>,
    #[arg(long)]
    small: Option<f32>,
    #[arg(long)]
    huge: Vec<u128>,
    #[arg(long)]
    fail: bool,
}

#[agentcli::command]
impl Count {
    fn run(&self, _: &Context) -> Result<&Self> {
        if self.fail {
            let error = Error::new(Exit::Conflict, "ODD", "odd").with_context("huge", &self.huge);
            Err(error.with_data(self).into())
        } else {
            Ok(self)
        }
    }
}

fn main() -> ExitCode {
    run_fixture(App::new::<Faults>().enable_cwd_flag().enable_mcp())
}
