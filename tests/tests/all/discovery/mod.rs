//! How an agent in a shell learns a program: `--schema` and the skill.

mod copies;
mod error_codes;
mod schema;
mod skill;

use agentcli_tests::Sandbox;
use std::process::Command;

/// A test program, with `line` split at spaces. `name:variant` picks one of its variants.
fn program(w: &Sandbox, name: &str, line: &str) -> Command {
    let (name, variant) = name.split_once(':').unwrap_or((name, ""));
    let mut command = w.command(match name {
        "served" => env!("CARGO_BIN_EXE_served"),
        "adopted" => env!("CARGO_BIN_EXE_adopted"),
        "lists" => env!("CARGO_BIN_EXE_lists"),
        "people" => env!("CARGO_BIN_EXE_people"),
        _ => env!("CARGO_BIN_EXE_offered"),
    });
    command.envs((!variant.is_empty()).then(|| (name.to_uppercase(), variant)));
    command.args(line.split_whitespace());
    command
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}
