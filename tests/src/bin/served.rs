//! The program behind the tests of `manifest` and `mcp`: one command for each shape and mishap.

use agentcli::{AgentCommand, App, Context, Error, Exit, Result, Rooted};
use agentcli_tests::run_fixture;
use clap::{ArgAction, Args, Parser, Subcommand, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::io::{self, Read as _};
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};
use std::time::Duration;
use std::{fs, thread};

/// Serve the tests.
#[derive(Parser, AgentCommand)]
#[command(name = "served", version = "1.2.3")]
struct Served {
    /// Say more.
    #[arg(short, long, global = true, action = ArgAction::Count)]
    verbose: u8,
    /// Whose settings to use.
    #[arg(long)]
    profile: Option<String>,
    #[command(subcommand)]
    command: Top,
}

#[derive(Subcommand, AgentCommand)]
#[command(defer = true)]
enum Top {
    /// Show the files and the config of the base.
    #[command(visible_alias = "ls")]
    Look(Look),
    /// Answer with the arguments.
    Echo(Box<Echo>),
    /// Work on remotes.
    Remote(Remote),
    /// Turn a light on or off.
    Light(Light),
    /// Copy a file.
    Copy(Duplicate),
    /// Remove a file.
    Remove(Remove),
    /// Work in a directory that has its own flag.
    Within(Within),
    /// Misbehave.
    Mishap(Mishap),
    /// Run a shell script.
    Shell(Shell),
    /// Wait for a file to appear.
    Wait(Wait),
    /// List numbers.
    Numbers(Numbers),
    /// Print plain text.
    Plain(Plain),
    #[command(hide = true)]
    Secret(Look),
}

#[derive(Args, AgentCommand)]
#[agent(safe, project_root = [".git"])]
struct Look;

#[derive(Deserialize, Serialize, JsonSchema, Rooted)]
struct Config {
    label: String,
    #[rooted]
    notes: PathBuf,
}

#[derive(Serialize, JsonSchema)]
struct Seen {
    files: Vec<PathBuf>,
    config: Option<Config>,
}

#[agentcli::command]
impl Look {
    fn run(&self, cx: &Context) -> Result<Seen> {
        let entries = fs::read_dir(cx.cwd())?.map(|entry| Ok(entry?.path()));
        let mut files = entries.collect::<io::Result<Vec<_>>>()?;
        files.sort();
        Ok(Seen { files, config: cx.config("served.toml")? })
    }
}

#[derive(Clone, Copy, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Pace {
    Slow,
    Fast,
}

#[derive(Args, AgentCommand, Serialize)]
#[agent(safe)]
struct Echo {
    /// Any text.
    #[arg(long = "message", env = "SERVED_TEXT")]
    text: Option<String>,
    #[arg(short = 's')]
    short: Option<String>,
    #[arg(long, default_value_t = 7)]
    number: i64,
    #[arg(long)]
    ratio: Option<f64>,
    #[arg(long, value_enum, default_value = "slow")]
    pace: Pace,
    #[arg(long, env = "SERVED_LOUD", conflicts_with = "ratio")]
    loud: bool,
    #[arg(long = "no-colour", action = ArgAction::SetFalse)]
    colour: bool,
    #[arg(long)]
    tag: Vec<String>,
    #[arg(long, value_delimiter = ',', default_value = "a,b")]
    split: Vec<String>,
    #[arg(long, num_args = 2)]
    pair: Vec<String>,
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "auto")]
    maybe: Option<String>,
    #[arg(long, default_value = "2k", value_parser = kilo)]
    size: u64,
    #[arg(long = "shown-cwd")]
    cwd: Option<String>,
    #[arg(long)]
    timeout: Option<String>,
    #[arg(long, hide = true)]
    hidden: bool,
    #[arg(id = "First.Word")]
    first: Option<String>,
    words: Vec<String>,
    #[arg(last = true)]
    last: Vec<String>,
}

fn kilo(text: &str) -> Result<u64, std::num::ParseIntError> {
    text.strip_suffix('k').map_or_else(|| text.parse(), |count| Ok(count.parse::<u64>()? * 1000))
}

#[agentcli::command]
impl Echo {
    fn run(&self, _: &Context) -> Result<serde_json::Value> {
        Ok(serde_json::to_value(self)?)
    }
}

#[derive(Args, AgentCommand)]
struct Remote {
    /// The group of remotes.
    name: Option<String>,
    #[command(subcommand)]
    action: Option<RemoteAction>,
}

#[agentcli::command]
impl Remote {
    fn run(&self, _: &Context) -> Result<Option<String>> {
        Ok(self.name.clone())
    }
}

#[derive(Subcommand, AgentCommand)]
enum RemoteAction {
    /// Add a remote.
    Add(Add),
}

#[derive(Args, AgentCommand)]
struct Add {
    name: String,
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    rest: Vec<String>,
}

#[agentcli::command]
impl Add {
    fn run(&self, cx: &Context) -> Result<serde_json::Value> {
        let (top, remote) = (cx.cli::<Served>().unwrap(), cx.cli::<Remote>().unwrap());
        Ok(serde_json::json!({
            "verbose": top.verbose,
            "profile": top.profile,
            "group": remote.name,
            "name": self.name,
            "rest": self.rest,
        }))
    }
}

#[derive(Args, AgentCommand)]
#[agent(leaf, safe)]
struct Light {
    #[command(subcommand)]
    switch: Switch,
}

#[derive(Subcommand, Rooted)]
enum Switch {
    On { level: u8 },
    Off,
}

#[agentcli::command]
impl Light {
    fn run(&self, _: &Context) -> Result<u8> {
        Ok(if let Switch::On { level } = self.switch { level } else { 0 })
    }
}

#[derive(Args, AgentCommand)]
struct Duplicate {
    #[rooted(file, stdin)]
    from: PathBuf,
    #[rooted(stdout)]
    #[arg(long)]
    to: PathBuf,
}

#[agentcli::command]
impl Duplicate {
    fn run(&self, _: &Context) -> Result<u64> {
        Ok(fs::copy(&self.from, &self.to)?)
    }
}

#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Remove {
    #[rooted(exists)]
    path: PathBuf,
}

#[agentcli::command]
impl Remove {
    fn preview(&self, _: &Context) -> Result<[PathBuf; 1]> {
        Ok([self.path.clone()])
    }

    fn run(&self, cx: &Context) -> Result<[PathBuf; 1]> {
        fs::remove_file(&self.path)?;
        self.preview(cx)
    }
}

#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Within {
    #[agent(cwd)]
    #[arg(short = 'C')]
    directory: PathBuf,
}

#[agentcli::command]
impl Within {
    async fn run(&self, _: &Context) -> Result<[PathBuf; 1]> {
        tokio::time::sleep(Duration::from_millis(1)).await;
        Ok([self.directory.clone()])
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Panic,
    Print,
    ReadStdin,
    Fail,
    Hang,
}

#[derive(Args, AgentCommand)]
struct Mishap {
    kind: Kind,
}

#[agentcli::command]
impl Mishap {
    fn run(&self, cx: &Context) -> Result<String> {
        let mut read = String::new();
        match self.kind {
            Kind::Panic => panic!("on purpose"),
            Kind::Print => println!("stray output"),
            Kind::ReadStdin => _ = io::stdin().read_to_string(&mut read)?,
            Kind::Fail => Err(Error::new(Exit::NotFound, "NO_SUCH_THING", "it is not there"))?,
            Kind::Hang => loop {
                fs::write(cx.resolve("hanging"), "")?;
                thread::park();
            },
        }
        Ok(read)
    }
}

#[derive(Args, AgentCommand)]
struct Shell {
    script: String,
}

#[agentcli::command]
impl Shell {
    fn run(&self, cx: &Context) -> Result<bool> {
        let mut shell = cx.command("sh");
        Ok(shell.args(["-c", &self.script]).stdin(Stdio::inherit()).status()?.success())
    }
}

#[derive(Args, AgentCommand)]
struct Wait {
    #[rooted]
    until: PathBuf,
}

#[agentcli::command]
impl Wait {
    fn run(&self, cx: &Context) -> Result<Seen> {
        fs::write(cx.resolve("started"), "")?;
        while !self.until.exists() && !cx.cancelled() {
            thread::sleep(Duration::from_millis(10));
        }
        if cx.cancelled() {
            fs::write(cx.resolve("cancelled"), "")?;
        }
        Look.run(cx)
    }
}

#[derive(Args, AgentCommand)]
#[agent(safe)]
struct Numbers {
    count: u32,
}

#[agentcli::command]
impl Numbers {
    fn run(&self, _: &Context) -> Result<Vec<u32>> {
        Ok((0..self.count).collect())
    }
}

#[derive(Args, AgentCommand)]
#[agent(safe, raw)]
struct Plain;

#[agentcli::command]
impl Plain {
    fn run(&self, _: &Context) -> Result<()> {
        println!("plain");
        Ok(())
    }
}

/// A program of one command.
#[derive(Parser, AgentCommand, Serialize)]
#[command(name = "alone", version, disable_version_flag = true)]
struct Alone {
    #[agent(cwd)]
    #[arg(long)]
    cwd: PathBuf,
    #[command(flatten)]
    choice: Choice,
    #[arg(long, requires = "left")]
    json: bool,
    #[arg(long, global = true)]
    allow: Option<u8>,
    #[arg(long, action = ArgAction::Version)]
    version: Option<bool>,
}

#[derive(Args, Rooted, Serialize)]
#[group(required = true, multiple = false)]
struct Choice {
    #[arg(long, alias = "right")]
    left: Option<String>,
    #[rooted]
    #[arg(index = 1)]
    right: Option<PathBuf>,
}

#[agentcli::command]
impl Alone {
    fn run(&self, _: &Context) -> Result<serde_json::Value> {
        Ok(serde_json::to_value(self)?)
    }
}

fn main() -> ExitCode {
    let is_alone = std::env::var_os("SERVED_ALONE").is_some();
    let mut app = if is_alone { App::new::<Alone>() } else { App::new::<Served>() };
    run_fixture(app.enable_manifest().enable_mcp())
}
