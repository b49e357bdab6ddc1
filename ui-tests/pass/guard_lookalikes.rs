//! Nothing here changes or reads the directory within a command, though all of it looks so.

#![deny(warnings)]

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use agentcli::{AgentCommand, Context, Result};

#[derive(clap::Args, AgentCommand)]
struct Build {}

#[agentcli::command(strict)]
impl Build {
    /// Never calls `std::env::set_current_dir`.
    fn run(&self, cx: &Context) -> Result<Vec<String>> {
        // std::env::set_current_dir("/tmp")
        let chdir = "std::env::set_current_dir(\"/tmp\")";
        let mut remote = Remote::default();
        remote.set_current_dir(chdir);
        set_current_dir(&mut remote);
        remote.enter();
        clean::prepare();
        perform(&Remote::default());

        let shell = xshell::Shell::new()?;
        shell.change_dir(cx.cwd());

        let mut child = Command::new("git");
        child.arg("status");
        child.current_dir(cx.cwd());
        git().current_dir(cx.cwd());
        let _ = clap::Command::new("tool");

        assert!(cx.cwd() != Path::new("."));
        assert!(cx.cwd().join(PathBuf::from(".")).exists());
        assert!(!cx.resolve("no-such-file").exists());

        #[cfg(all(test, unix))]
        std::env::set_current_dir("/tmp")?;
        Ok(remote.history)
    }
}

#[derive(Default)]
struct Remote {
    history: Vec<String>,
}

impl Remote {
    fn set_current_dir(&mut self, dir: &str) {
        self.history.push(dir.to_owned());
    }

    fn enter(&self) {}
}

fn set_current_dir(remote: &mut Remote) {
    remote.set_current_dir("/srv");
}

fn git() -> Command {
    Command::new("git")
}

struct Local;

impl Local {
    fn enter(&self) {
        dirty::prepare();
    }
}

trait Step {
    fn perform(&self);
}

impl Step for Remote {
    fn perform(&self) {}
}

impl Step for Local {
    fn perform(&self) {
        self.enter();
    }
}

fn perform(step: &dyn Step) {
    step.perform();
}

mod clean {
    #[cfg(not(test))]
    pub fn prepare() {}

    #[cfg(test)]
    pub use super::dirty::prepare;
}

mod dirty {
    pub fn prepare() {
        std::env::set_current_dir(std::env::temp_dir()).unwrap();
    }
}

fn main() {
    perform(&Local);
    let cx = Context::new(std::env::temp_dir());
    assert_eq!(Build {}.run(&cx).unwrap().len(), 2);
}
