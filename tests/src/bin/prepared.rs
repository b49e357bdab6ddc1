//! A program that uses `App::setup`. `SETUP` says what more that does.

use agentcli::{AgentCommand, AgentError, App, Context, Result};
use agentcli_tests::run_fixture;
use clap::Parser;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};
use std::sync::OnceLock;
use std::time::Duration;
use std::{env, thread};

#[derive(Parser, AgentCommand)]
#[command(name = "prepared", version = "1")]
#[agent(errors = Unprepared)]
struct Prepared {
    #[arg(long, env = "STAGE", default_value = "none")]
    stage: String,
    #[arg(long, env = "KEY", required_if_eq("stage", "live"))]
    #[agent(secret)]
    key: Option<String>,
    #[arg(short = 'C', env = "PREPARED_DIR", value_parser = project)]
    #[agent(cwd)]
    directory: Option<PathBuf>,
    #[arg(long)]
    hang: bool,
    #[arg(long)]
    exit: bool,
}

#[derive(Debug, thiserror::Error, AgentError)]
#[error("the database is not there")]
#[agent(exit = Unavailable)]
struct Unprepared;

/// A value parser that looks at the disk.
fn project(dir: &str) -> io::Result<PathBuf> {
    fs::metadata(Path::new(dir).join(".env")).map(|_| dir.into())
}

static INPUT: OnceLock<String> = OnceLock::new();

#[agentcli::command(allow(exit))]
impl Prepared {
    fn run(&self, cx: &Context) -> Result<[&str; 2]> {
        log(cx.cwd(), &format!("run in {}", process::id()));
        if self.hang {
            thread::sleep(Duration::from_mins(10));
        }
        if self.exit {
            process::exit(3);
        }
        Ok([&self.stage, INPUT.get().map_or("", String::as_str)])
    }
}

fn log(base: &Path, line: &str) {
    let mut file = File::options().append(true).create(true).open(base.join("log")).unwrap();
    file.write_all(format!("{line}\n").as_bytes()).unwrap();
}

struct Guard(PathBuf, &'static str);

impl Drop for Guard {
    fn drop(&mut self) {
        log(&self.0, &format!("drop {}", self.1));
    }
}

fn set_up(base: &Path) -> Result<Guard> {
    log(base, &format!("setup in {}", process::id()));
    dotenvy::dotenv().ok();
    match env::var("SETUP").unwrap_or_default().as_str() {
        "fail" => Err(Unprepared)?,
        "quote-key" => Err(io::Error::other(format!("bad key {}", env::var("KEY")?)))?,
        "panic-with-key" => panic!("bad key {}", env::var("KEY")?),
        "panic" => panic!("not ready"),
        "print" => println!("starting"),
        "hang" => thread::sleep(Duration::from_mins(10)),
        "leave" => env::set_current_dir("..")?,
        "read" => _ = INPUT.set(io::read_to_string(io::stdin())?),
        "threads" => _ = INPUT.set(fs::read_dir("/proc/self/task")?.count().to_string()),
        _ => {}
    }
    Ok(Guard(base.to_owned(), "second"))
}

fn main() -> ExitCode {
    let mut app = App::new::<Prepared>();
    app.enable_manifest().enable_mcp();
    app.setup(|base| Ok(Guard(base.to_owned(), "first"))).setup(set_up);
    if env::var_os("CALL").is_some() {
        println!("{}", app.call(env::args_os().skip(1)));
        return ExitCode::SUCCESS;
    }
    run_fixture(&mut app)
}
