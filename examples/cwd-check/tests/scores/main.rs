//! `cwd-check` on small scripts, each with one known fault or none. These tests need strace.

#![cfg(target_os = "linux")]

mod caller;
mod command_line;
mod copy;
mod faults;
mod lookalikes;
mod runs;
mod tracing;

use agentcli_tests::{Answer, Run, Sandbox};
use serde_json::Value;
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
}

trait Scored {
    /// Expects this score and exactly these findings, and returns all their evidence.
    fn scores(&self, score: u8, codes: &[&str]) -> String;
    /// The checks that were not made, with their reasons.
    fn not_checked(&self) -> Vec<(&str, &str)>;
}

impl Scored for Answer {
    #[track_caller]
    fn scores(&self, score: u8, codes: &[&str]) -> String {
        let data = self.data();
        let findings = data["findings"].as_array().unwrap();
        let found: Vec<&str> = findings.iter().map(|finding| text(&finding["code"])).collect();
        assert_eq!((&data["score"], &found[..]), (&score.into(), codes), "{data:#}");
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

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
