//! Follows a page of the manual as its reader would, and checks that all goes as the page says.
//!
//! | Block | What the reader does |
//! |---|---|
//! | `rust` | Saves it in the file that its first line names |
//! | `diff` | Adds the lines with `+` to the file that its first line names |
//! | `sh` | Runs each line, which must succeed |
//! | `console` | Runs each line with `$`, which must print what the page shows |

use crate::project;
use regex::Regex;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

/// Where the pages say that the reader began.
const HOME_IN_PAGE: &str = "/tmp";
const CHECKOUT_IN_PAGE: &str = "path/to/checkout";
const TOKEN: &str = r"\bp[0-9a-f]{16}\b";

pub(crate) struct Reader {
    _scratch: TempDir,
    home: PathBuf,
    dir: PathBuf,
    /// The preview token that was printed last.
    token: String,
    /// How many blocks have been acted on.
    pub(crate) steps: usize,
}

impl Reader {
    pub(crate) fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let home = scratch.path().canonicalize().unwrap();
        Self { _scratch: scratch, dir: home.clone(), home, token: String::new(), steps: 0 }
    }

    pub(crate) fn follow(&mut self, page: &str) {
        for block in page.split("```").skip(1).step_by(2) {
            match block.split_once('\n').unwrap() {
                ("rust", code) => self.save(code),
                ("diff", diff) => self.patch(diff),
                ("sh", script) => self.run_all(script),
                ("console", session) => self.replay(session),
                (language, _) => panic!("what would a reader do with a block of {language}?"),
            }
            self.steps += 1;
        }
    }

    fn save(&self, code: &str) {
        let path = self.dir.join(named_file(code));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, code).unwrap();
    }

    fn patch(&self, diff: &str) {
        let path = self.dir.join(named_file(diff));
        let mut source = fs::read_to_string(&path).unwrap();
        let (_, hunks) = diff.split_once('\n').unwrap();
        for hunk in hunks.split(" ...\n") {
            let old = without_marks(hunk.lines().filter(|line| !line.starts_with('+')));
            assert_eq!(source.matches(&old).count(), 1, "this does not apply:\n{hunk}");
            source = source.replace(&old, &without_marks(hunk.lines()));
        }
        fs::write(path, source).unwrap();
    }

    pub(crate) fn run_all(&mut self, script: &str) {
        for line in script.lines() {
            if let Some(name) = line.strip_prefix("cd ") {
                self.enter_crate(name);
                continue;
            }
            let output = self.run(line);
            let printed = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.success(), "`{line}` failed:\n{printed}");
            assert!(!printed.contains("warning"), "`{line}` warned:\n{printed}");
        }
    }

    /// The crate gets this project's versions, since only those are there offline.
    fn enter_crate(&mut self, name: &str) {
        self.dir.push(name);
        fs::copy(project::repository().join("Cargo.lock"), self.dir.join("Cargo.lock")).unwrap();
    }

    fn replay(&mut self, session: &str) {
        let token = Regex::new(TOKEN).unwrap();
        let mut transcript = String::new();
        for line in session.lines().filter_map(|line| line.strip_prefix("$ ")) {
            let output = self.run(&token.replace(line, &self.token));
            let printed = String::from_utf8(output.stdout).unwrap();
            if let Some(new_token) = token.find(&printed) {
                new_token.as_str().clone_into(&mut self.token);
            }
            transcript.extend(["$ ", line, "\n", &printed]);
        }

        let transcript = transcript
            .replace(project::target().to_str().unwrap(), self.dir.join("target").to_str().unwrap())
            .replace(self.home.to_str().unwrap(), HOME_IN_PAGE);
        let varying = Regex::new(&format!(r#"{TOKEN}|"duration_ms":\d+"#)).unwrap();
        assert_eq!(varying.replace_all(&transcript, "_"), varying.replace_all(session, "_"));
    }

    /// The output has stderr within stdout, as on a terminal.
    fn run(&self, line: &str) -> Output {
        let line = line.replace(CHECKOUT_IN_PAGE, r#""$CHECKOUT""#);
        Command::new("sh")
            .args(["-c", &format!("exec 2>&1; {line}")])
            .current_dir(&self.dir)
            .env("CHECKOUT", project::repository())
            .env("CARGO_TARGET_DIR", project::target())
            .env("CARGO_NET_OFFLINE", "true")
            .env("NO_COLOR", "1")
            .env_remove("RUSTFLAGS")
            .env_remove("RUST_LOG")
            .output()
            .unwrap()
    }
}

/// The file that a block's first line names, as in `// src/lib.rs`.
fn named_file(block: &str) -> &Path {
    let first_line = block.lines().next().unwrap().trim();
    Path::new(first_line.strip_prefix("// ").expect("the block names no file"))
}

fn without_marks<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.flat_map(|line| [&line[1..], "\n"]).collect()
}
