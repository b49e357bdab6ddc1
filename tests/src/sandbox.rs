//! A temporary directory to lay files out in, and to launch programs from.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

pub struct Sandbox {
    root: PathBuf,
    _removed_on_drop: TempDir,
}

impl Sandbox {
    /// Creates `entries`: `dir/`, `link -> target`, or a file that holds its own name.
    pub fn new(entries: &[&str]) -> Self {
        let dir = tempfile::Builder::new().prefix("agentcli-test-").tempdir().unwrap();
        let sandbox = Self { root: dir.path().canonicalize().unwrap(), _removed_on_drop: dir };
        for entry in entries {
            if let Some((link, target)) = entry.split_once(" -> ") {
                symlink(target, sandbox.with_parent(link)).unwrap();
            } else if entry.ends_with('/') {
                fs::create_dir_all(sandbox.path(entry)).unwrap();
            } else {
                sandbox.write(entry, format!("{entry}\n"));
            }
        }
        sandbox
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        if relative.as_ref().as_os_str().is_empty() {
            self.root.clone()
        } else {
            self.root.join(relative)
        }
    }

    /// The absolute path as it appears in JSON.
    pub fn at(&self, relative: &str) -> String {
        self.path(relative).to_str().unwrap().to_owned()
    }

    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.with_parent(relative), content).unwrap();
        self
    }

    /// Writes an executable shell script.
    pub fn script(&self, relative: &str, body: &str) -> &Self {
        // Written by a child: a descriptor open here could leak into another test's fork, and
        // make the file busy when it is executed.
        let path = self.with_parent(relative);
        let mut writer = Command::new("sh");
        writer.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$2""#, "sh", body]).arg(&path);
        assert!(writer.status().unwrap().success());
        fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// `program`, launched in the root, with `home/` as its home and none of the machine's git,
    /// colour, CI or agent settings.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).stdin(Stdio::null());
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_"))
        {
            command.env_remove(name);
        }
        let markers = [
            "CI",
            "AI_AGENT",
            "CLAUDE_CODE_CHILD_SESSION",
            "CODEX_THREAD_ID",
            "COPILOT_CLI",
            "GEMINI_CLI",
        ];
        let settings =
            ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "XDG_CONFIG_HOME", "RUST_BACKTRACE"];
        for name in markers.into_iter().chain(settings) {
            command.env_remove(name);
        }
        command.env("HOME", self.path("home")).env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    /// Runs git in `dir`, expects success, and returns its trimmed stdout.
    pub fn git(&self, dir: &str, args: &[&str]) -> String {
        let output = self.command("git").current_dir(self.path(dir)).args(args).output().unwrap();
        assert!(
            output.status.success(),
            "git {args:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    /// Makes `dir` a repository whose user is `user`, and commits what is in it.
    pub fn repository(&self, dir: &str, user: &str) -> &Self {
        fs::create_dir_all(self.path(dir)).unwrap();
        self.git(dir, &["init", "-q", "-b", "main"]);
        self.git(dir, &["config", "user.name", user]);
        self.git(dir, &["config", "user.email", "test@example.invalid"]);
        self.git(dir, &["add", "-A"]);
        self.git(dir, &["commit", "-q", "--allow-empty", "-m", "Start"]);
        self
    }

    /// Every entry under `dir` with its content or target, for showing that nothing changed.
    pub fn snapshot(&self, dir: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let (mut entries, mut pending) = (Vec::new(), vec![self.path(dir)]);
        while let Some(path) = pending.pop() {
            let content = if let Ok(target) = path.read_link() {
                target.into_os_string().into_encoded_bytes()
            } else if path.is_dir() {
                pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
                Vec::new()
            } else {
                fs::read(&path).unwrap()
            };
            entries.push((path, content));
        }
        entries.sort();
        entries
    }

    fn with_parent(&self, relative: impl AsRef<Path>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}
