//! Inputs from real use, by kind.

mod captured;
mod children;
mod decisions;
mod input;
mod intent;
mod own_work;
mod signals;
mod starting;
mod stopping;

use agentcli_tests::{Sandbox, TMPDIR};
use std::process::Command;

const ADOPTED: &str = env!("CARGO_BIN_EXE_adopted");
const LISTS: &str = env!("CARGO_BIN_EXE_lists");
const FAULTS: &str = env!("CARGO_BIN_EXE_faults");
const EVENTS: &str = env!("CARGO_BIN_EXE_events");
const PATHS: &str = env!("CARGO_BIN_EXE_paths");

fn run(w: &Sandbox, program: &str, args: &[&str]) -> Command {
    let mut command = w.command(program);
    command.args(args).env(TMPDIR, w.root());
    command
}
