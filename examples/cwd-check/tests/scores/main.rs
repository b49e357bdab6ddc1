//! `cwd-check` on small scripts, each with one known fault or none.

#![cfg(target_os = "linux")]

mod adoption;
mod caller;
mod command_line;
mod copy;
mod damage;
mod faults;
mod git;
mod large;
mod lookalikes;
mod runs;
mod tracing;
mod ways_back;

use agentcli_tests::{Answer, Run, Sandbox, lacks_strace};
use serde_json::Value;
use std::path::Path;
use std::process::Command;

/// Takes `--cwd` from anywhere into `$dir`, and defines `answer`, which prints an envelope.
const PARSE: &str = r#"
dir=.
while [ $# -gt 0 ]; do
    if [ "$1" = --cwd ]; then dir=$2; shift; fi
    shift
done
answer() { printf '{"data":{%s},"meta":{"cwd":"%s"}}\n' "$1" "$dir"; }"#;
const VALIDATE: &str = r#"dir=$(cd "$dir" && pwd -P) || exit 2"#;
const ANSWER: &str = r#"answer "\"files\":[\"$dir/src/main.c\"]""#;

struct Case(Sandbox);

impl Case {
    fn new() -> Self {
        let project =
            ["project/src/main.c", "project/notes.txt", "project/build/", "project/.toolrc"];
        Self(Sandbox::new(&[&project[..], &["tmp/"]].concat()))
    }

    /// A program that does `body` with a valid, absolute `$dir`.
    fn doing(body: &str) -> Self {
        Self::with_script(&format!("{PARSE}\n{VALIDATE}\n{body}"))
    }

    /// A program that does `body`, and then answers faultlessly.
    fn also_doing(body: &str) -> Self {
        Self::doing(&format!("{body}\n{ANSWER}"))
    }

    fn with_script(script: &str) -> Self {
        let case = Self::new();
        case.0.script("program", script);
        case
    }

    fn cwd_check(&self) -> Command {
        let mut command = self.0.command(env!("CARGO_BIN_EXE_cwd-check"));
        command.env("TMPDIR", self.0.path("tmp")).args(["--cwd", "project"]);
        command
    }

    fn check_with(&self, options: &[&str]) -> Answer {
        self.cwd_check().args(options).arg("--").arg(self.0.path("program")).answer()
    }

    fn check(&self) -> Answer {
        self.check_with(&[])
    }

    /// Runs `check`, and expects every file of the sandbox to be as it was.
    #[track_caller]
    fn unharmed_by(&self, check: &mut Command) -> Answer {
        let before = self.0.snapshot("");
        let answer = check.answer();
        let after = self.0.snapshot("");
        let changed = after.iter().filter(|entry| !before.contains(entry));
        let changed: Vec<_> = changed.map(|(path, _)| path).collect();
        assert!(after == before, "{check:?} removed a file, or changed {changed:?}");
        answer
    }

    /// Checks the program, and expects no fault and no harm.
    #[track_caller]
    fn check_harmlessly(&self) -> Answer {
        let answer = self.unharmed_by(self.cwd_check().args(["--", "../program"]));
        answer.scores(3, &[]);
        answer
    }
}

trait Scored {
    /// Expects this score and exactly these findings, and returns all their evidence.
    /// Without strace, it expects what can be seen without it.
    fn scores(&self, score: u8, codes: &[&str]) -> String;
    /// The checks that were not made, with their reasons.
    fn not_checked(&self) -> Vec<(&str, &str)>;
}

impl Scored for Answer {
    #[track_caller]
    fn scores(&self, mut score: u8, codes: &[&str]) -> String {
        let is_traced = |code: &&str| ["READS_LAUNCH_DIR", "CHDIR"].contains(code);
        let mut codes = codes.to_vec();
        if (score == 3 || codes.iter().any(is_traced)) && lacks_strace() {
            score = score.min(2);
            codes.retain(|code| !is_traced(code));
        }
        let data = self.data();
        let findings = data["findings"].as_array().unwrap();
        let found: Vec<&str> = findings.iter().map(|finding| text(&finding["code"])).collect();
        assert_eq!((&data["score"], found), (&score.into(), codes), "{data:#}");
        let mut evidence = Vec::new();
        for finding in findings {
            assert!(!text(&finding["fix"]).is_empty() && finding["evidence"][0].is_string());
            evidence.extend(finding["evidence"].as_array().unwrap().iter().map(text));
        }
        evidence.join("\n")
    }

    fn not_checked(&self) -> Vec<(&str, &str)> {
        let data = &self.json["data"];
        let open = data["not_checked"].as_array().unwrap().iter();
        open.inspect(|open| assert!(!data["passed"].as_array().unwrap().contains(&open["check"])))
            .map(|open| (text(&open["check"]), text(&open["reason"])))
            .collect()
    }
}

/// The path of a program from `tests/programs`.
fn built(name: &str) -> String {
    let path = Path::new(env!("CARGO_BIN_EXE_cwd-check")).with_file_name("examples").join(name);
    assert!(path.exists(), "{name} is not built: run `cargo test` without `--test`");
    path.to_str().unwrap().to_owned()
}

/// This process's `PATH`, with `dir` before it.
fn path_with(dir: &str) -> String {
    format!("{dir}:{}", std::env::var("PATH").unwrap())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
