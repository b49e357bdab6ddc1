//! Commands that are easy to call wrongly. No option of `App` is on that would make them safer.

use agentcli::{AgentCommand, App, Context, Items, Result};
use clap::{Args, Parser};
use serde_json::{Value, json};
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Parser, AgentCommand)]
#[command(name = "mistaken")]
enum Mistaken {
    Clean(Clean),
    Write(Write),
    Adopt(Adopt),
    Each(Each),
    Own(Own),
    Grep(Grep),
    Pass(Pass),
    Late(Late),
    Ages(Ages),
    Leak(Leak),
    #[agent(raw)]
    LeakRaw(Leak),
    #[command(external_subcommand)]
    External(Vec<OsString>),
}

#[agentcli::command]
impl Mistaken {
    fn run(&self, _: &Context) -> Result<usize> {
        Ok(if let Self::External(words) = self { words.len() } else { 0 })
    }
}

/// Removes a directory, by a name that is plain text.
#[derive(Args, AgentCommand)]
struct Clean {
    name: String,
    /// Has a child empty it instead.
    #[arg(long)]
    by_child: bool,
}

#[agentcli::command]
impl Clean {
    fn preview(&self, cx: &Context) -> Result<[PathBuf; 1]> {
        Ok([cx.resolve(&self.name)])
    }

    fn run(&self, cx: &Context) -> Result<()> {
        if self.by_child {
            cx.command("sh").args(["-c", "echo > f"]).current_dir(&self.name).status()?;
        } else {
            fs::remove_dir_all(cx.resolve(&self.name))?;
        }
        Ok(())
    }
}

/// Writes each file, and says how it was spelt.
#[derive(Args, AgentCommand)]
#[agent(project_root = ["marker"])]
struct Write {
    #[rooted]
    files: Vec<PathBuf>,
    #[rooted(confined)]
    #[arg(long)]
    inside: Option<PathBuf>,
}

#[agentcli::command]
impl Write {
    fn run(&self, _: &Context) -> Result<Vec<&PathBuf>> {
        let files: Vec<_> = self.files.iter().chain(&self.inside).collect();
        for file in &files {
            file.parent().map(fs::create_dir_all).transpose()?;
            fs::write(file, "written")?;
        }
        Ok(files)
    }
}

/// A command of a tool that manages worktrees.
#[derive(Args, AgentCommand)]
struct Adopt {
    #[rooted(dir, any_checkout)]
    worktree: PathBuf,
}

#[agentcli::command]
impl Adopt {
    fn run(&self, _: &Context) -> Result<()> {
        Ok(fs::write(self.worktree.join("adopted"), "")?)
    }
}

/// Writes its words into the file `ran`.
#[derive(Args, AgentCommand)]
struct Each {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

#[agentcli::command]
impl Each {
    fn preview(&self, _: &Context) -> Result<&[String]> {
        Ok(&self.words)
    }

    fn run(&self, cx: &Context) -> Result<&[String]> {
        fs::write(cx.resolve("ran"), self.words.join(" "))?;
        Ok(&self.words)
    }
}

/// Its `--dry-run` is its own.
#[derive(Args, AgentCommand)]
struct Own {
    #[arg(long)]
    dry_run: bool,
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

#[agentcli::command]
impl Own {
    fn run(&self, _: &Context) -> Result<Value> {
        Ok(json!({"dry_run": self.dry_run, "words": self.words}))
    }
}

#[derive(Args, AgentCommand)]
struct Grep {
    #[arg(allow_hyphen_values = true)]
    pattern: String,
}

#[agentcli::command]
impl Grep {
    fn run(&self, cx: &Context) -> Result<&str> {
        fs::write(cx.resolve("ran"), &self.pattern)?;
        Ok(&self.pattern)
    }
}

/// Prints its words.
#[derive(Args, AgentCommand)]
#[agent(raw)]
struct Pass {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

#[agentcli::command]
impl Pass {
    fn preview(&self, _: &Context) -> Result<&[String]> {
        Ok(&self.words)
    }

    fn run(&self, _: &Context) -> Result<()> {
        println!("{}", self.words.join(" "));
        Ok(())
    }
}

/// Runs a script, and only then looks for its config.
#[derive(Args, AgentCommand)]
struct Late {
    script: String,
}

#[agentcli::command]
impl Late {
    fn run(&self, cx: &Context) -> Result<Option<Value>> {
        cx.command("sh").args(["-c", &self.script]).status()?;
        Ok(cx.config("mistaken.json")?)
    }
}

/// The lines of the file `lines`, each with an age that differs on every run.
#[derive(Args, AgentCommand)]
#[agent(safe, identity = ["path"])]
struct Ages {
    /// The key that holds each line.
    #[arg(long, default_value = "path")]
    key: String,
}

#[agentcli::command]
impl Ages {
    fn run(&self, cx: &Context, items: &mut Items<Value>) -> Result<()> {
        let age = std::time::UNIX_EPOCH.elapsed()?.as_nanos().to_string();
        for line in fs::read_to_string(cx.resolve("lines"))?.lines() {
            items.push(json!({"files": [{&self.key: line, "age": age}]}))?;
        }
        Ok(())
    }
}

#[derive(Args, AgentCommand)]
struct Leak {
    #[agent(secret)]
    #[arg(long, env = "MISTAKEN_TOKEN")]
    token: String,
    /// Prints it on stderr this many times, and does not panic.
    #[arg(long)]
    times: Option<usize>,
}

#[agentcli::command]
impl Leak {
    fn run(&self, _: &Context) -> Result<()> {
        let Some(times) = self.times else { panic!("{:?} was refused", self.token) };
        eprint!("{}", format!("token={};", self.token).repeat(times));
        Ok(())
    }
}

fn main() -> ExitCode {
    App::new::<Mistaken>().enable_cwd_flag().enable_manifest().enable_mcp().run()
}
