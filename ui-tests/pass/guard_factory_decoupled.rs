//! The couplings in factory's README, written the right way: run from elsewhere, each one
//! lands in the target.

use std::{fs, path::PathBuf};

use agentcli::{AgentCommand, App, Context, Result, Rooted};

#[derive(serde::Deserialize, Rooted)]
struct Config {
    #[rooted(base = "project_root")]
    data_dir: PathBuf,
    #[rooted(base = "project_root")]
    db: PathBuf,
    #[rooted]
    system_prompt: PathBuf,
}

#[derive(clap::Parser, AgentCommand)]
#[agent(project_root = [".git"])]
struct Factory {
    #[agent(cwd)]
    #[arg(long)]
    target_root: PathBuf,
    #[rooted(file)]
    #[arg(long, default_value = "adws/config.json")]
    config: PathBuf,
    prompt: String,
}

#[agentcli::command(strict)]
impl Factory {
    fn run(&self, cx: &Context) -> Result<Vec<String>> {
        let config: Config = cx.config_at(&self.config)?;
        fs::write(self.target_root.join("justfile"), "")?;
        fs::create_dir_all(&config.data_dir)?;
        fs::write(config.data_dir.join("events.jsonl"), "")?;
        fs::write(&config.db, "")?;
        let prompt = fs::read_to_string(cx.resolve(&self.prompt))?;
        fs::copy(&config.system_prompt, config.data_dir.join("prompt.md"))?;
        let root = cx.project_root().unwrap_or(cx.cwd());
        git(cx, &["config", "user.name", "Target"])?;
        let agent = cx.command("pwd").current_dir(root).output()?.stdout;
        let name = git(cx, &["config", "user.name"])?;
        Ok(vec![prompt, String::from_utf8(agent)?, name])
    }
}

fn git(cx: &Context, args: &[&str]) -> Result<String> {
    Ok(String::from_utf8(cx.command("git").args(args).output()?.stdout)?)
}

fn main() -> Result<()> {
    let (launch, target) = (tempfile::tempdir()?, tempfile::tempdir()?);
    std::env::set_current_dir(&launch)?;
    let target = target.path().canonicalize()?;
    git(&Context::new(&target), &["init"])?;
    fs::create_dir(target.join("adws"))?;
    let config = r#"{"data_dir": "data", "db": "sssf.db", "system_prompt": "system.md"}"#;
    fs::write(target.join("adws/config.json"), config)?;
    fs::write(target.join("adws/system.md"), "system")?;
    fs::write(target.join("task.md"), "task")?;

    let root = target.to_str().unwrap();
    let response = App::new::<Factory>().call(["--target-root", root, "task.md"]).json();

    assert_eq!(response["data"][0], "task", "{response}");
    assert_eq!(response["data"][1], format!("{root}\n"));
    assert_eq!(response["data"][2], "Target\n");
    for file in ["justfile", "sssf.db", "data/events.jsonl", "data/prompt.md"] {
        assert!(target.join(file).is_file(), "{file}");
    }
    assert_eq!(fs::read_dir(&launch)?.count(), 0);
    Ok(())
}
