//! A program with one command for each thing that can befall a call.

use agentcli::{AgentCommand, App, Context, Error, Exit, Result};
use agentcli_tests::run_fixture;
use anyhow::Context as _;
use clap::{Args, Parser, ValueEnum};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};
use std::time::Duration;
use std::{fs, thread};

/// Things that befall a call.
#[derive(Parser, AgentCommand)]
#[command(name = "events", version = "1.2.3")]
enum Events {
    /// Prints in every way but the right one.
    Chatter {
        #[arg(long, value_parser = noisy_parser)]
        number: Option<u8>,
    },
    Panic {
        #[arg(long)]
        in_thread: bool,
    },
    Exit {
        status: i32,
    },
    /// Blocks for good, holding the locks of stdout and stderr.
    Block,
    #[agent(safe, timeout = "100ms")]
    Slow,
    /// Works until it is cancelled.
    Cooperate {
        #[arg(long)]
        fail: bool,
    },
    /// Starts a child behind the context's back, well after it is cancelled.
    Linger,
    /// Runs a shell script, through the context or behind its back.
    Shell {
        script: String,
        #[arg(long)]
        unmanaged: bool,
        #[arg(long)]
        detach: bool,
    },
    /// Answers with the given JSON.
    Say {
        json: String,
    },
    List {
        count: usize,
        #[arg(long)]
        fail: bool,
    },
    Chain,
    Wander {
        #[rooted(dir)]
        to: PathBuf,
    },
    Unserializable(Unserializable),
    Purge(Purge),
    Greet(Greet),
    Graceful(Graceful),
    Task(Task),
}

fn noisy_parser(text: &str) -> Result<u8, std::num::ParseIntError> {
    println!("from a value parser");
    text.parse()
}

/// Tells the test that the command has started.
fn signal_ready(cx: &Context) -> io::Result<()> {
    fs::write(cx.resolve("ready"), "")
}

#[agentcli::command(allow(exit, open_workspace))]
impl Events {
    fn run(&self, cx: &Context) -> Result<Value> {
        match self {
            Self::Chatter { .. } => {
                println!("from println");
                cx.command("echo").arg("from a child").status()?;
                print!("unfinished line");
            }
            Self::Panic { in_thread: false } => panic!("out of cheese"),
            Self::Panic { in_thread: true } => {
                let payload = thread::spawn(|| panic!("out of cheese")).join().unwrap_err();
                std::panic::resume_unwind(payload);
            }
            Self::Exit { status } => std::process::exit(*status),
            Self::Block | Self::Slow => {
                let _locks = (io::stdout().lock(), io::stderr().lock());
                signal_ready(cx)?;
                thread::sleep(Duration::from_secs(999));
            }
            Self::Cooperate { fail } => {
                signal_ready(cx)?;
                while !cx.cancelled() {
                    thread::sleep(Duration::from_millis(5));
                }
                if *fail {
                    return Err(Error::new(Exit::PartialFailure, "STOPPED", "stopped")
                        .with_data([3])
                        .into());
                }
                let late_child = cx.command("true").status().map_err(|error| error.to_string());
                return Ok(json!({ "done": 3, "late_child": late_child.err() }));
            }
            Self::Linger => {
                signal_ready(cx)?;
                while !cx.cancelled() {
                    thread::sleep(Duration::from_millis(5));
                }
                thread::sleep(Duration::from_millis(200));
                let mut sleep = std::process::Command::new("sleep");
                return Ok(json!({ "child": sleep.arg("60").current_dir(cx.cwd()).spawn()?.id() }));
            }
            Self::Shell { script, unmanaged: true, .. } => {
                std::process::Command::new("sh")
                    .args(["-c", script])
                    .current_dir(cx.cwd())
                    .status()?;
            }
            Self::Shell { script, detach: true, .. } => {
                cx.command("sh").args(["-c", script]).stderr(Stdio::null()).spawn()?;
            }
            Self::Shell { script, .. } => {
                _ = cx.command("sh").args(["-c", script]).stdin(Stdio::inherit()).status()?
            }
            Self::Say { json } => return Ok(serde_json::from_str(json)?),
            Self::List { count, fail } => {
                let items: Vec<_> =
                    (0..*count).map(|id| json!({ "id": id, "name": format!("é\"{id}") })).collect();
                let data = json!({ "items": items, "tags": ["a", "b"], "total": count });
                if *fail {
                    cx.warn("LATE", "this is late");
                    return Err(Error::new(Exit::PartialFailure, "SOME_FAILED", "some failed")
                        .with_suggestion("Try again")
                        .with_data(data)
                        .into());
                }
                return Ok(data);
            }
            Self::Chain => {
                let cause = fs::read(cx.resolve("absent")).context("cannot read the index");
                cause.context("cannot open the store")?;
            }
            Self::Wander { to } => wanderer::open_workspace(to)?,
            _ => {}
        }
        Ok(json!({ "done": true }))
    }
}

#[derive(Args, AgentCommand)]
struct Unserializable;

struct Refuses;

impl Serialize for Refuses {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(serde::ser::Error::custom("this value refuses"))
    }
}

#[agentcli::command]
impl Unserializable {
    fn run(&self, _: &Context) -> Result<(String, Refuses)> {
        Ok(("x".repeat(1 << 20), Refuses))
    }
}

/// Removes files.
#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Purge {
    #[agent(cwd)]
    #[arg(short = 'C')]
    directory: Option<PathBuf>,
    #[rooted(file)]
    paths: Vec<PathBuf>,
}

#[agentcli::command]
impl Purge {
    fn validate(&self, _: &Context) -> Result<()> {
        if self.paths.is_empty() { Err("name at least one file".into()) } else { Ok(()) }
    }

    fn before(&self, _: &Context) -> Result<()> {
        Ok(writeln!(io::stderr(), "set up")?)
    }

    fn preview(&self, _: &Context) -> Result<&[PathBuf]> {
        Ok(&self.paths)
    }

    fn run(&self, _: &Context) -> Result<usize> {
        self.paths.iter().try_for_each(fs::remove_file)?;
        Ok(self.paths.len())
    }
}

#[derive(Args, AgentCommand)]
struct Greet;

#[agentcli::command]
impl Greet {
    fn run(&self, _: &Context) -> Result<Vec<&'static str>> {
        Ok(vec!["hello", "world"])
    }

    fn render(&self, words: &[&str]) -> String {
        words.join(", ")
    }
}

/// Handles SIGTERM by itself.
#[derive(Args, AgentCommand)]
struct Graceful;

#[agentcli::command]
impl Graceful {
    async fn run(&self, cx: &Context) -> Result<&'static str> {
        #[cfg(unix)]
        let mut terminate =
            tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
        #[cfg(windows)]
        let mut terminate = tokio::signal::windows::ctrl_break()?;
        signal_ready(cx)?;
        terminate.recv().await;
        Ok("drained")
    }
}

/// Runs a script, perhaps with a time limit.
#[derive(Args, AgentCommand)]
struct Task {
    how: How,
    script: String,
    #[arg(long)]
    millis: Option<u64>,
    /// Runs first, with a long limit of its own.
    #[arg(long)]
    before: Option<String>,
}

#[derive(Clone, ValueEnum)]
enum How {
    Status,
    Output,
    Tee,
    Spawn,
}

#[agentcli::command]
impl Task {
    fn run(&self, cx: &Context) -> Result<Value> {
        if let Some(script) = &self.before {
            cx.command("sh").args(["-c", script]).timeout(Duration::MAX).status()?;
        }
        cx.progress(1, Some(2), "working");
        let mut task = cx.command("sh");
        task.args(["-c", &self.script]);
        self.millis.map(|millis| task.timeout(Duration::from_millis(millis)));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let ended = match self.how {
            How::Status => task.status().map(|status| json!({"code": status.code()})),
            How::Spawn => task.spawn()?.wait().map(|status| json!({"code": status.code()})),
            How::Output => task.output().map(|run| {
                let [stdout, stderr] = [run.stdout, run.stderr].map(String::from_utf8);
                json!({"code": run.status.code(), "stdout": stdout.ok(), "stderr": stderr.ok()})
            }),
            How::Tee => {
                let run = task.tee()?;
                let (stdout, stderr) = (text(run.stdout()), text(run.stderr()));
                let (code, timed_out) = (run.status().code(), run.timed_out());
                Ok(
                    json!({"code": code, "stdout": stdout, "stderr": stderr, "timed_out": timed_out}),
                )
            }
        };
        Ok(ended.unwrap_or_else(|it| json!({"kind": it.kind().to_string(), "why": it.to_string()})))
    }
}

fn main() -> ExitCode {
    let cap = std::env::var("EVENTS_CAP").map_or(0, |cap| cap.parse().unwrap());
    run_fixture(App::new::<Events>().enable_cwd_flag().max_output(cap))
}
