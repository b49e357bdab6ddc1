//! A plain clap tool with the one line, compared with itself as it was.

mod captured;
mod declarations;
mod flags;
mod invisible;

use agentcli_tests::{Sandbox, TMPDIR};
use std::process::Command;

const ADOPTED: &str = env!("CARGO_BIN_EXE_adopted");

fn adopted(w: &Sandbox, args: &[&str]) -> Command {
    let mut command = w.command(ADOPTED);
    command.args(args).env(TMPDIR, w.root());
    command
}

/// Expects success, and returns stdout.
#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim_end().to_owned()
}

/// Expects this exit code and nothing on stdout, and returns stderr.
#[track_caller]
fn complaint(command: &mut Command, exit_code: i32) -> String {
    let output = command.output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(exit_code), &b""[..]), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}
