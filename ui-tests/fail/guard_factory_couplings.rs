//! The couplings in factory's README, each with its error; the third, sixth and eighth have none.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use agentcli::{AgentCommand, Context, Result, Rooted};

#[derive(serde::Deserialize, Rooted)]
struct Config {
    data_dir: PathBuf,
    db: PathBuf,
    system_prompt: PathBuf,
}

#[derive(clap::Args, AgentCommand)]
struct Factory {
    #[arg(long, default_value = "adws/sssf.config.yaml")]
    config: PathBuf,
    id: String,
    prompt: String,
}

#[agentcli::command(strict)]
impl Factory {
    fn run(&self, _cx: &Context) -> Result<()> {
        let id = &self.id;
        let _root = env::current_dir()?;
        fs::File::create(format!("adws/sessions/{id}/events.jsonl"))?;
        fs::read_to_string(&self.prompt)?;
        fs::write(Path::new("adws/sessions").join(id).join("prompt.md"), "")?;
        Command::new("git").args(["rev-parse", "--show-toplevel"]).output()?;
        git(&["commit", "--all"])?;
        Command::new("agent").current_dir(repo_root()?).status()?;
        Command::new("git").args(["config", "user.name"]).output()?;
        Ok(())
    }
}

fn git(args: &[&str]) -> io::Result<Output> {
    Command::new("git").args(args).output()
}

fn repo_root() -> io::Result<PathBuf> {
    env::current_dir()
}

fn main() {}
