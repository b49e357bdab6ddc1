//! A tool as a newcomer writes it: default settings, and other crates used in their ordinary way.

use agentcli::{AgentCommand, App, Context, Result};
use cargo_metadata::MetadataCommand;
use clap::{Args, Parser};
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, fs, io, thread};

#[derive(Parser, AgentCommand)]
#[command(name = "ordinary")]
enum Ordinary {
    Clean(Clean),
    Bump(Bump),
    Note(Note),
    History(History),
    Deploy(Deploy),
    Serve(Serve),
    Slow(Slow),
}

/// Removes the archives.
#[derive(Args, AgentCommand)]
#[agent(destructive)]
struct Clean;

#[agentcli::command(allow(relative_path))]
impl Clean {
    fn preview(&self, _: &Context) -> Result<Vec<PathBuf>> {
        Ok(glob::glob("dist/*.tgz")?.collect::<Result<_, _>>()?)
    }

    fn run(&self, cx: &Context) -> Result<Vec<PathBuf>> {
        let archives = self.preview(cx)?;
        archives.iter().try_for_each(fs::remove_file)?;
        Ok(archives)
    }
}

/// Raises the minor version of each package.
#[derive(Args, AgentCommand)]
struct Bump;

#[agentcli::command]
impl Bump {
    fn run(&self, _: &Context) -> Result<Vec<PathBuf>> {
        let mut manifests = Vec::new();
        for package in MetadataCommand::new().no_deps().exec()?.packages {
            let mut next = package.version.clone();
            next.minor += 1;
            let text = fs::read_to_string(&package.manifest_path)?;
            let text = text.replace(&package.version.to_string(), &next.to_string());
            fs::write(&package.manifest_path, text)?;
            manifests.push(package.manifest_path.into());
        }
        Ok(manifests)
    }
}

/// Writes a note from a template, and has a child stamp it.
#[derive(Args, AgentCommand)]
struct Note {
    to: String,
    #[arg(long, value_parser = |name: &str| fs::read_to_string(name))]
    template: String,
}

fn stamp() -> io::Result<String> {
    let output = Command::new("cat").arg("stamp").output()?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[agentcli::command]
impl Note {
    fn run(&self, _: &Context) -> Result<String> {
        let note = self.template.clone() + &stamp()?;
        fs::write(&self.to, &note)?;
        Ok(note)
    }
}

/// Names the last commit's author.
#[derive(Args, AgentCommand)]
struct History;

#[agentcli::command]
impl History {
    fn run(&self, cx: &Context) -> Result<String> {
        let log =
            Command::new("git").args(["log", "--format=%an"]).current_dir(cx.cwd()).output()?;
        Ok(String::from_utf8(log.stdout)?.trim().to_owned())
    }
}

/// Says where it would deploy.
#[derive(Args, AgentCommand)]
struct Deploy {
    #[arg(long, env = "STAGE", default_value = "none")]
    stage: String,
    #[arg(long, default_value_t = fs::read_to_string("stamp").unwrap_or_default())]
    stamp: String,
}

#[agentcli::command]
impl Deploy {
    fn run(&self, _: &Context) -> Result<&str> {
        Ok(&self.stage)
    }
}

/// Sets itself up as if it had the process to itself.
#[derive(Args, AgentCommand)]
struct Serve;

#[agentcli::command]
impl Serve {
    fn before(&self, cx: &Context) -> Result<()> {
        dotenvy::from_path(cx.resolve("serve.env")).ok();
        env_logger::init();
        Ok(())
    }

    fn run(&self, _: &Context) -> Result<String> {
        Ok(env::var("PORT").unwrap_or_default())
    }
}

/// Writes `late` once there is a file `go`, however long that takes.
#[derive(Args, AgentCommand)]
struct Slow;

#[agentcli::command]
impl Slow {
    fn run(&self, cx: &Context) -> Result<()> {
        fs::write(cx.resolve("pid"), format!("{}\n", std::process::id()))?;
        while !cx.resolve("go").exists() {
            thread::sleep(Duration::from_millis(5));
        }
        Ok(fs::write(cx.resolve("late"), "")?)
    }
}

fn main() -> ExitCode {
    dotenvy::dotenv().ok();
    App::new::<Ordinary>().enable_cwd_flag().enable_manifest().enable_mcp().run()
}
