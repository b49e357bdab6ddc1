//! A program with one command for each way of using a path.

use agentcli::{AgentCommand, App, Context, Result, Rooted};
use agentcli_tests::run_fixture;
use clap::{Args, Parser, Subcommand};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::io::Write;
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

#[derive(Parser, AgentCommand)]
#[command(name = "t", version = "1.2.3")]
struct Cli {
    #[rooted]
    #[arg(long, global = true, env = "T_LOG")]
    log: Option<PathBuf>,
    #[command(subcommand)]
    command: Commands,
}

#[derive(Subcommand, AgentCommand)]
enum Commands {
    Where,
    /// Says where the process itself stands.
    Standing,
    Add {
        #[rooted]
        #[arg(long, default_value = "index")]
        index: PathBuf,
    },
    Echo {
        #[rooted]
        paths: Vec<PathBuf>,
        #[arg(long)]
        text: Option<String>,
    },
    /// Says which file each path names, without following a final link.
    Identify {
        #[rooted]
        path: PathBuf,
    },
    Read {
        #[rooted(file, stdin)]
        path: PathBuf,
    },
    Rm {
        #[rooted(exists)]
        path: PathBuf,
    },
    /// Lists the base by relative names.
    Info,
    Write(WriteFile),
    Kinds(Kinds),
    Run(RunChild),
    Show(Show),
    Status(Status),
    #[command(subcommand)]
    Remote(Remote),
}

#[agentcli::command(allow(current_dir))]
impl Commands {
    fn run(&self, cx: &Context) -> Result<Reply> {
        Ok(match self {
            Self::Standing => Reply::Paths { paths: vec![std::env::current_dir()?] },
            Self::Add { index } => {
                fs::create_dir_all(index)?;
                Reply::Paths { paths: vec![index.clone()] }
            }
            // As text, so that the way out cannot hide a fault on the way in.
            Self::Echo { paths, .. } => Reply::Json(json!(
                paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>()
            )),
            #[cfg(windows)]
            Self::Identify { path } => Reply::Json(json!({ "path": path })),
            #[cfg(unix)]
            Self::Identify { path } => {
                Reply::Json(json!({ "inode": path.symlink_metadata()?.ino(), "path": path }))
            }
            Self::Read { path } if path == Path::new("-") => {
                Reply::Json(json!({ "text": io::read_to_string(io::stdin())? }))
            }
            Self::Read { path } => Reply::Json(
                json!({ "path": path.to_string_lossy(), "text": fs::read_to_string(path)? }),
            ),
            Self::Rm { path } => {
                fs::remove_file(path)?;
                Reply::Paths { paths: vec![path.clone()] }
            }
            Self::Info => {
                let names = cx.cwd().read_dir()?.map(|entry| Ok(entry?.file_name().into()));
                Reply::Paths { paths: names.collect::<io::Result<_>>()? }
            }
            _ => Reply::Json(Value::Null),
        })
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reply {
    Paths { paths: Vec<PathBuf> },
    Json(Value),
}

#[derive(Args, AgentCommand)]
struct WriteFile {
    #[rooted(stdout)]
    #[arg(long)]
    out: Option<PathBuf>,
    #[rooted(confined)]
    inside: Option<PathBuf>,
}

#[agentcli::command]
impl WriteFile {
    fn run(&self, _: &Context) -> Result<Vec<&PathBuf>> {
        let paths: Vec<_> = self.out.iter().chain(&self.inside).collect();
        for path in &paths {
            if *path == Path::new("-") {
                io::stdout().write_all(b"written")?;
            } else {
                fs::write(path, "written")?;
            }
        }
        Ok(paths)
    }
}

#[derive(Args, AgentCommand)]
struct Kinds {
    #[rooted(exists)]
    #[arg(long)]
    any: Option<PathBuf>,
    #[rooted(file)]
    #[arg(short)]
    file: Option<PathBuf>,
    #[rooted(dir)]
    #[arg(long = "into", id = "destination")]
    dir: Option<PathBuf>,
}

#[agentcli::command]
impl Kinds {
    fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

#[derive(Args, AgentCommand)]
struct RunChild {
    #[unrooted]
    #[arg(long = "in")]
    dir: Option<PathBuf>,
    #[arg(long)]
    as_hook: bool,
    /// The child's own `PATH`.
    #[arg(long)]
    search: Option<OsString>,
    #[arg(required = true)]
    argv: Vec<OsString>,
}

#[agentcli::command]
impl RunChild {
    fn run(&self, cx: &Context) -> Result<String> {
        let mut child = cx.command(&self.argv[0]);
        if let Some(dir) = &self.dir {
            child.current_dir(dir);
        }
        child.envs(self.search.iter().map(|entries| ("PATH", entries)));
        if self.as_hook {
            child.inherit_git_env();
        }
        Ok(String::from_utf8(child.args(&self.argv[1..]).output()?.stdout)?.trim_end().to_owned())
    }
}

#[derive(Args, AgentCommand)]
#[agent(project_root = ".git")]
struct Show {
    #[arg(default_value = "t.toml")]
    name: String,
    #[rooted]
    #[arg(long)]
    config: Option<PathBuf>,
}

#[derive(Default, Deserialize, Serialize, Rooted)]
#[serde(default)]
struct Config {
    v: u32,
    name: String,
    #[rooted]
    pkgs: Option<PathBuf>,
    #[rooted(base = "cwd")]
    here: Option<PathBuf>,
    #[rooted(base = "project_root")]
    top: Option<PathBuf>,
    #[rooted]
    jobs: Vec<Job>,
}

#[derive(Deserialize, Serialize, Rooted)]
struct Job {
    #[rooted(file)]
    script: PathBuf,
}

#[agentcli::command]
impl Show {
    fn run(&self, cx: &Context) -> Result<Option<Config>> {
        Ok(match &self.config {
            Some(path) => Some(cx.config_at(path)?),
            None => cx.config(&self.name)?,
        })
    }
}

#[derive(Args, AgentCommand)]
#[agent(project_root = [".git", "t.root"])]
struct Status {
    #[rooted(base = "project_root")]
    paths: Vec<PathBuf>,
}

#[agentcli::command]
impl Status {
    fn run(&self, cx: &Context) -> Result<Value> {
        Ok(json!({ "root": cx.project_root(), "paths": self.paths }))
    }
}

#[derive(Subcommand, AgentCommand)]
#[agent(project_root = ["t.root"])]
enum Remote {
    Add(RemoteAdd),
}

#[derive(Args, AgentCommand)]
struct RemoteAdd {
    #[command(flatten)]
    keys: Keys,
}

#[derive(Args, Rooted)]
struct Keys {
    #[rooted]
    #[arg(long, default_value = "keys/id")]
    key: PathBuf,
}

#[agentcli::command]
impl RemoteAdd {
    fn run(&self, cx: &Context) -> Result<Value> {
        Ok(json!({ "key": self.keys.key, "log": cx.cli::<Cli>().and_then(|cli| cli.log.as_ref()) }))
    }
}

fn main() -> ExitCode {
    run_fixture(App::new::<Cli>().enable_cwd_flag())
}
