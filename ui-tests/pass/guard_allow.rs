//! Every warning can be allowed by name, and so can a helper that is reached only in appearance.

#![deny(deprecated)]

use std::{env, fs, path, process};

use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Reads {}

#[agentcli::command(strict, allow(current_dir, absolute, relative_path, command, exit))]
impl Reads {
    fn run(&self, _cx: &Context) -> Result<()> {
        env::current_dir()?;
        path::absolute(path::Path::new("."))?;
        fs::read("launch.txt")?;
        process::Command::new("pwd").status()?;
        process::exit(0)
    }
}

#[derive(clap::Args, AgentCommand)]
struct Foreground {}

#[agentcli::command(allow(daemon::detach))]
impl Foreground {
    fn run(&self, _cx: &Context) -> Result<()> {
        Ok(daemon::serve(false)?)
    }
}

/// Without `strict`, what a helper reads is its own affair.
#[derive(clap::Args, AgentCommand)]
struct Lenient {}

#[agentcli::command]
impl Lenient {
    fn run(&self, _cx: &Context) -> Result<path::PathBuf> {
        Ok(launch_directory()?)
    }
}

fn launch_directory() -> std::io::Result<path::PathBuf> {
    env::current_dir()
}

mod daemon {
    pub fn serve(background: bool) -> std::io::Result<()> {
        if background { detach() } else { Ok(()) }
    }

    fn detach() -> std::io::Result<()> {
        std::env::set_current_dir("/")
    }
}

fn main() {}
