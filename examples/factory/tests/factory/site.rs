//! Two repositories: `target/`, and `launch/`, which every test must leave byte for byte as it was.

use agentcli_tests::{Answer, Run, Sandbox};
use serde_json::Value;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

pub(crate) struct Site {
    sandbox: Sandbox,
    launch_as_it_was: Vec<(PathBuf, Vec<u8>)>,
}

impl Site {
    /// The target holds `README.md` and `src/lib.rs`, and has no factory files.
    pub(crate) fn bare() -> Self {
        let sandbox = Sandbox::new(&["target/README.md", "target/src/lib.rs", "home/"]);
        // Decoys, under each name that a slip would look for in the launch directory.
        for name in
            ["task.md", "custom.md", ".factory/prompts/system.md", ".factory/prompts/user.md"]
        {
            sandbox.write(format!("launch/{name}"), "DECOY");
        }
        sandbox.write("launch/factory.yaml", "decoy: 1").write("launch/other.yaml", "decoy: 1");
        sandbox.script("launch/agent.sh", "touch decoy-ran; exit 9");
        sandbox.repository("launch", "Launch User").repository("target", "Target User");
        sandbox.git("launch", &["switch", "-qc", "launch-only"]);
        sandbox.write("launch/uncommitted.txt", "DECOY");
        Self { launch_as_it_was: sandbox.snapshot("launch"), sandbox }
    }

    /// Also installed, with that committed.
    pub(crate) fn installed() -> Self {
        let site = Self::bare();
        site.call(&["install"]).data();
        site.commit_everything();
        site
    }

    pub(crate) fn commit_everything(&self) {
        self.git("target", &["add", "-A"]);
        self.git("target", &["commit", "-qm", "Set up"]);
    }

    /// `factory`, started as a git hook of `launch/` would start it.
    pub(crate) fn factory(&self) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_factory"));
        command.current_dir(self.path("launch")).env("PWD", self.path("launch"));
        command.env("GIT_DIR", self.path("launch/.git")).env("GIT_WORK_TREE", self.path("launch"));
        command.env("GIT_INDEX_FILE", self.path("launch/.git/index"));
        command.env("GIT_CEILING_DIRECTORIES", self.root());
        command
    }

    pub(crate) fn factory_in(&self, base: &str, args: &[&str]) -> Command {
        let mut command = self.factory();
        command.arg("--target-root").arg(self.path(base)).args(args);
        command
    }

    #[track_caller]
    pub(crate) fn call(&self, args: &[&str]) -> Answer {
        self.factory_in("target", args).answer()
    }

    /// `factory run` in `base`, with a shell script as the agent.
    pub(crate) fn run_in(&self, base: &str, script: &str, args: &[&str]) -> Command {
        let agent = format!("agents/{}", fastrand::u64(..));
        self.script(&agent, script);
        let mut command = self.factory_in(base, &["run", "--agent", &self.at(&agent)]);
        command.args(args);
        command
    }

    #[track_caller]
    pub(crate) fn run(&self, script: &str, args: &[&str]) -> Answer {
        self.run_in("target", script, args).answer()
    }

    pub(crate) fn runs(&self) -> Vec<Value> {
        self.call(&["runs"]).data()["runs"].as_array().unwrap().clone()
    }

    pub(crate) fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// The absolute paths of `names` in the target, as JSON.
    pub(crate) fn in_target(&self, names: &[&str]) -> Value {
        names.iter().map(|name| self.at(&format!("target/{name}"))).collect()
    }

    pub(crate) fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("target/.factory/data/factory.db")).unwrap()
    }

    pub(crate) fn wait_for(&self, path: &str) {
        for _ in 0..12_000 {
            if self.path(path).exists() {
                return;
            }
            thread::sleep(Duration::from_millis(10));
        }
        panic!("{path} never appeared");
    }
}

impl Deref for Site {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        if !thread::panicking() {
            assert!(self.snapshot("launch") == self.launch_as_it_was, "launch/ was changed");
        }
    }
}

/// The files of a commit in the target, each after its letter.
pub(crate) fn committed(site: &Site, revision: &str) -> String {
    site.git("target", &["show", "--format=", "--name-status", "--no-renames", revision])
}

/// The text of the file that a JSON value names.
pub(crate) fn content(path: &Value) -> String {
    fs::read_to_string(path.as_str().unwrap()).unwrap()
}

/// One member of each object in a JSON array.
pub(crate) fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

pub(crate) fn start(mut command: Command) -> Child {
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub(crate) fn finish(child: Child) -> Answer {
    Answer::of(&child.wait_with_output().unwrap())
}
