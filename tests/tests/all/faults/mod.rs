//! Inputs from real use, by kind.

mod children;
mod input;
mod intent;
mod stopping;

use agentcli_tests::Sandbox;
use std::process::Command;

const FAULTS: &str = env!("CARGO_BIN_EXE_faults");
const EVENTS: &str = env!("CARGO_BIN_EXE_events");
const PATHS: &str = env!("CARGO_BIN_EXE_paths");

fn run(w: &Sandbox, program: &str, args: &[&str]) -> Command {
    let mut command = w.command(program);
    command.args(args).env("TMPDIR", w.root());
    command
}
