//! The person stays in control of what is destructive.

mod adopted;
mod input;
mod lines;
mod permissions;
mod person;
#[cfg(target_os = "linux")]
mod questions;
mod tokens;

use agentcli_tests::{Answer, Run, Sandbox};
use std::process::Command;

const GUARDED: &str = env!("CARGO_BIN_EXE_guarded");

fn guarded(w: &Sandbox, line: &str) -> Command {
    let mut command = w.command(GUARDED);
    command.args(line.split_whitespace());
    command
}

fn files_in(w: &Sandbox, dir: &str) -> usize {
    w.path(dir).read_dir().unwrap().count()
}

#[track_caller]
fn token_in(answer: &Answer) -> String {
    let token = answer.meta()["preview_token"].as_str();
    token.unwrap_or_else(|| panic!("no token in {answer:#?}")).to_owned()
}

#[track_caller]
fn token_for(w: &Sandbox, line: &str) -> String {
    token_in(&guarded(w, line).arg("--dry-run").answer())
}

fn confirmed(w: &Sandbox, line: &str, token: &str) -> Command {
    let mut command = guarded(w, line);
    command.args(["--confirm-destructive", "--preview-token", token]);
    command
}

/// The suggested line, without the program.
#[track_caller]
fn suggested_words(answer: &Answer) -> &str {
    answer.suggestion().split_once(' ').unwrap().1
}
