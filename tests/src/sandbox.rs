//! A temporary directory to lay files out in, and to launch programs from.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};
use tempfile::TempDir;

/// The variable that names the temporary directory.
pub const TMPDIR: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

/// `PATH`, led by copies of `small-sh` under the names of the Unix programs that it stands in for.
static WINDOWS_PATH: LazyLock<OsString> = LazyLock::new(|| {
    // Beside this program, where its own calls find them too.
    let tools = env::current_exe().unwrap().with_file_name("");
    let built = tools.parent().unwrap();
    for name in ["sh", "cat", "echo", "false", "printenv", "pwd", "sleep", "true"] {
        fs::copy(built.join("small-sh.exe"), tools.join(name).with_extension("exe")).unwrap();
    }
    let inherited = env::var_os("PATH").unwrap();
    env::join_paths([tools.clone()].into_iter().chain(env::split_paths(&inherited))).unwrap()
});

/// A program that was built for Windows on another system is known by a path without a drive.
pub fn with_drive(path: &(impl AsRef<Path> + ?Sized)) -> PathBuf {
    let path = path.as_ref();
    if path.has_root() && !path.is_absolute() {
        std::path::absolute(path).unwrap()
    } else {
        path.into()
    }
}

pub struct Sandbox {
    root: PathBuf,
    _removed_on_drop: TempDir,
}

impl Sandbox {
    /// Creates `entries`: `dir/`, `link -> target`, or a file that holds its own name.
    pub fn new(entries: &[&str]) -> Self {
        if cfg!(windows) {
            LazyLock::force(&WINDOWS_PATH);
        }
        let dir = tempfile::Builder::new().prefix("agentcli-test-").tempdir().unwrap();
        let sandbox = Self { root: dunce::canonicalize(&dir).unwrap(), _removed_on_drop: dir };
        for entry in entries {
            if let Some((link, target)) = entry.split_once(" -> ") {
                sandbox.link(link, target);
            } else if entry.ends_with('/') {
                fs::create_dir_all(sandbox.path(entry)).unwrap();
            } else {
                sandbox.write(entry, format!("{entry}\n"));
            }
        }
        sandbox
    }

    /// Windows lets few users make one, so there it is left out.
    #[cfg_attr(windows, allow(unused_variables))]
    pub fn link(&self, link: impl AsRef<Path>, target: impl AsRef<Path>) {
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, self.with_parent(link)).unwrap();
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        if relative.as_ref().as_os_str().is_empty() {
            self.root.clone()
        } else if cfg!(windows) {
            self.root.join(relative.as_ref().to_str().unwrap().replace('/', r"\"))
        } else {
            self.root.join(relative)
        }
    }

    /// The absolute path as it appears in JSON.
    pub fn at(&self, relative: &str) -> String {
        self.path(relative).to_str().unwrap().to_owned()
    }

    /// The same, as a suggested command has it.
    pub fn word(&self, relative: &str) -> String {
        if cfg!(windows) { format!(r#""{}""#, self.at(relative)) } else { self.at(relative) }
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
        writer
            .args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" > "$2"; chmod 755 "$2""#, "sh", body])
            .arg(&path);
        assert!(writer.status().unwrap().success());
        self
    }

    /// Compiles C `source` for `LD_PRELOAD`, and returns the library's path.
    pub fn library(&self, source: &str) -> String {
        let mut cc = self.write("preload.c", source).command("cc");
        assert!(
            cc.args(["-shared", "-fPIC", "-o", "preload.so", "preload.c"])
                .status()
                .unwrap()
                .success()
        );
        self.at("preload.so")
    }

    /// `program`, launched in the root, with `home/` as its home and none of the machine's git,
    /// colour, CI or agent settings.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(with_drive(&program.as_ref()));
        command.current_dir(&self.root).stdin(Stdio::null());
        for (name, _) in
            env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_"))
        {
            command.env_remove(name);
        }
        let markers = [
            "CI",
            "AI_AGENT",
            "ANTIGRAVITY_AGENT",
            "CLAUDE_CODE_CHILD_SESSION",
            "CLINE_ACTIVE",
            "CODEX_THREAD_ID",
            "COPILOT_CLI",
            "CURSOR_AGENT",
            "GEMINI_CLI",
            "OPENCODE",
            "OPENCODE_TERMINAL",
            "ROO_ACTIVE",
        ];
        let settings =
            ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "XDG_CONFIG_HOME", "RUST_BACKTRACE"];
        for name in markers.into_iter().chain(settings) {
            command.env_remove(name);
        }
        command.env("HOME", self.path("home")).env("GIT_CONFIG_NOSYSTEM", "1");
        if cfg!(windows) {
            command.env("USERPROFILE", self.path("home")).env("PATH", &*WINDOWS_PATH);
        }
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
    ///
    /// There is no git to run under Wine. So on Windows this and [`worktree`](Self::worktree) only
    /// write the files that say where the checkouts are, as Git for Windows spells them.
    pub fn repository(&self, dir: &str, user: &str) -> &Self {
        fs::create_dir_all(self.path(dir)).unwrap();
        if cfg!(windows) {
            return self.write(format!("{dir}/.git/HEAD"), "ref: refs/heads/main\n");
        }
        self.git(dir, &["init", "-q", "-b", "main"]);
        self.git(dir, &["config", "user.name", user]);
        self.git(dir, &["config", "user.email", "test@example.invalid"]);
        self.git(dir, &["add", "-A"]);
        self.git(dir, &["commit", "-q", "--allow-empty", "-m", "Start"]);
        self
    }

    /// Adds a worktree at `dir` to `repository`, on a new branch that has the directory's name.
    pub fn worktree(&self, repository: &str, dir: &str) -> &Self {
        if cfg!(windows) {
            for (path, content) in self.snapshot(repository) {
                let name = path.strip_prefix(self.path(repository)).unwrap();
                if path.is_file() && !name.to_str().unwrap().starts_with('.') {
                    self.write(Path::new(dir).join(name), content);
                }
            }
            let name = dir.rsplit('/').next().unwrap();
            let record = format!("{repository}/.git/worktrees/{name}");
            let spelt = |path: &str| self.at(path).replace('\\', "/");
            return self
                .write(format!("{record}/HEAD"), format!("ref: refs/heads/{name}\n"))
                .write(format!("{record}/commondir"), "../..\n")
                .write(format!("{record}/gitdir"), spelt(dir) + "/.git\n")
                .write(format!("{dir}/.git"), format!("gitdir: {}\n", spelt(&record)));
        }
        self.git(repository, &["worktree", "add", "-q", &self.at(dir)]);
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
