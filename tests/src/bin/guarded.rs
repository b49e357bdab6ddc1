//! A tool with each kind of destructive command. `PROMPTS` turns the y/N question on.

use agentcli::{AgentCommand, App, Context, Result};
use clap::{Args, Parser, Subcommand};
use serde::Serialize;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs, io};

#[derive(Parser, AgentCommand)]
#[command(name = "guarded", infer_subcommands = env::var_os("INFER").is_some())]
struct Guarded {
    #[arg(long, short, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    #[arg(long)]
    profile: Option<String>,
    #[agent(cwd)]
    #[arg(short = 'C')]
    directory: Option<PathBuf>,
    #[command(subcommand)]
    command: Commands,
}

#[derive(Subcommand, AgentCommand)]
enum Commands {
    #[command(alias = "rm")]
    Sweep(Sweep),
    Expire(Expire),
    Forget(Forget),
    Drain(Drain),
    Discard(Discard),
    Rename(Rename),
    #[agent(raw)]
    Shred(Shred),
    #[agent(requires_person)]
    #[command(subcommand)]
    Release(Release),
}

#[derive(Subcommand, AgentCommand)]
enum Release {
    Publish(Publish),
}

/// Publish a version.
#[derive(Args, AgentCommand)]
struct Publish {
    version: String,
}

#[agentcli::command]
impl Publish {
    fn preview(&self, _: &Context) -> Result<&str> {
        Ok(&self.version)
    }

    fn run(&self, cx: &Context) -> Result<()> {
        Ok(fs::write(cx.resolve("published"), &self.version)?)
    }
}

/// The files in `dir` that end in `.extension`.
fn files(dir: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(dir)? {
        let path = entry?.path();
        if path.extension().is_some_and(|its| its == extension) {
            files.push(path);
        }
    }
    Ok(files)
}

fn remove(files: Vec<PathBuf>) -> Result<usize> {
    let count = files.len();
    files.into_iter().try_for_each(fs::remove_file)?;
    Ok(count)
}

/// Remove temporary files.
#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Sweep {
    #[arg(default_value = "tmp")]
    extension: String,
    #[arg(long)]
    reason: Option<String>,
    #[agent(secret)]
    #[arg(long)]
    key: Option<String>,
}

/// Its keys and its items have another order in each process.
#[derive(Serialize)]
struct Doomed {
    sizes: HashMap<String, u64>,
    names: Vec<String>,
}

#[agentcli::command]
impl Sweep {
    fn preview(&self, cx: &Context) -> Result<Doomed> {
        eprintln!("previewing");
        cx.warn("NO_COPY", "there is no copy");
        let mut sizes = HashMap::new();
        for file in files(cx.cwd(), &self.extension)? {
            let name = file.file_name().unwrap_or_default().display().to_string();
            sizes.insert(name, file.metadata()?.len());
        }
        Ok(Doomed { names: sizes.keys().cloned().collect(), sizes })
    }

    fn run(&self, cx: &Context) -> Result<usize> {
        cx.warn("NO_COPY", "there is no copy");
        remove(files(cx.cwd(), &self.extension)?)
    }
}

/// Remove the logs that are empty. Its preview is never the same twice.
#[derive(Args, AgentCommand)]
#[agent(destructive, identity = ["path"])]
struct Expire;

#[derive(Serialize)]
struct Expiry {
    checked_at: u128,
    removed: Vec<Log>,
    kept: Vec<Log>,
    other: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Log {
    path: PathBuf,
    times: [u128; 1],
}

#[agentcli::command]
impl Expire {
    fn preview(&self, cx: &Context) -> Result<Expiry> {
        let checked_at = SystemTime::now().duration_since(UNIX_EPOCH)?.as_nanos();
        let logs = files(cx.cwd(), "log")?.into_iter();
        let logs = logs.map(|path| Log { path, times: [checked_at] });
        let (removed, kept) =
            logs.partition(|log| log.path.metadata().is_ok_and(|it| it.len() == 0));
        Ok(Expiry { checked_at, removed, kept, other: files(cx.cwd(), "other")? })
    }

    fn run(&self, cx: &Context) -> Result<usize> {
        remove(self.preview(cx)?.removed.into_iter().map(|log| log.path).collect())
    }
}

/// Remove the files that a list names.
#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Forget {
    #[rooted(stdin)]
    list: PathBuf,
}

#[agentcli::command]
impl Forget {
    fn preview(&self, cx: &Context) -> Result<Vec<PathBuf>> {
        let list = if self.list.as_os_str() == "-" {
            io::read_to_string(io::stdin())?
        } else {
            fs::read_to_string(&self.list)?
        };
        Ok(list.lines().map(|name| cx.resolve(name)).collect())
    }

    fn run(&self, cx: &Context) -> Result<usize> {
        remove(self.preview(cx)?)
    }
}

/// Remove the file on the first line of stdin, which no argument names.
#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Drain;

#[agentcli::command]
impl Drain {
    fn preview(&self, cx: &Context) -> Result<Vec<PathBuf>> {
        let first = io::stdin().lines().next().transpose()?;
        Ok(first.into_iter().map(|name| cx.resolve(name)).collect())
    }

    fn run(&self, cx: &Context) -> Result<usize> {
        remove(self.preview(cx)?)
    }
}

/// Remove the files that a JSON list on stdin names. It panics on any other input.
#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Discard {
    /// Read stdin once, and keep it.
    #[arg(long)]
    once: bool,
}

#[agentcli::command]
impl Discard {
    fn preview(&self, cx: &Context) -> Result<Vec<PathBuf>> {
        static KEPT: OnceLock<String> = OnceLock::new();
        let read = || io::read_to_string(io::stdin()).unwrap();
        let names: Vec<String> = if self.once {
            serde_json::from_str(KEPT.get_or_init(read)).unwrap_or_default()
        } else {
            serde_json::from_str(&read()).unwrap()
        };
        Ok(names.iter().map(|name| cx.resolve(name)).collect())
    }

    fn run(&self, cx: &Context) -> Result<usize> {
        remove(self.preview(cx)?)
    }
}

/// Put the longer of the files `a` and `b` in place of the other.
#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Rename {
    /// Add a pair that is never the same twice to the preview.
    #[arg(long)]
    timed: bool,
}

#[agentcli::command]
impl Rename {
    fn preview(&self, cx: &Context) -> Result<Vec<(PathBuf, PathBuf)>> {
        let [a, b] = ["a", "b"].map(|name| cx.resolve(name));
        let is_a_longer = a.metadata()?.len() > b.metadata()?.len();
        let mut pairs = vec![if is_a_longer { (a, b) } else { (b, a) }];
        if self.timed {
            let now =
                cx.resolve(SystemTime::now().duration_since(UNIX_EPOCH)?.as_nanos().to_string());
            pairs.push((now.clone(), now));
        }
        Ok(pairs)
    }

    fn run(&self, cx: &Context) -> Result<()> {
        let (from, to) = &self.preview(cx)?[0];
        Ok(fs::rename(from, to)?)
    }
}

/// Remove temporary files, and print the words.
#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Shred {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

#[agentcli::command]
impl Shred {
    fn preview(&self, cx: &Context) -> Result<Vec<PathBuf>> {
        Ok(files(cx.cwd(), "tmp")?)
    }

    fn run(&self, cx: &Context) -> Result<()> {
        remove(self.preview(cx)?)?;
        println!("{}", self.words.join(" "));
        Ok(())
    }
}

fn main() -> ExitCode {
    let mut app = App::new::<Guarded>();
    app.enable_cwd_flag().enable_manifest().enable_skill().enable_mcp();
    if env::var_os("PROMPTS").is_some() {
        app.enable_prompts();
    }
    app.run()
}
