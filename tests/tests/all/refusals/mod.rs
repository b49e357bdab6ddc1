//! Calls that would do the wrong thing. Each is refused before any side effect, and following its
//! suggestion does what was meant.

mod arguments;
mod endings;
mod flags;
mod leaks;
mod look_alikes;
mod searches;
mod spelling;
mod stale;

use agentcli_tests::{Answer, Run, Sandbox, TMPDIR};
use std::process::Command;

const MISTAKEN: &str = env!("CARGO_BIN_EXE_mistaken");
const ADOPTED: &str = env!("CARGO_BIN_EXE_adopted");
const SITED: &str = env!("CARGO_BIN_EXE_sited");

fn launch(w: &Sandbox, program: &str, args: &[&str]) -> Command {
    let mut command = w.command(program);
    command.args(args).env(TMPDIR, w.root());
    command
}

#[track_caller]
fn mistaken(w: &Sandbox, args: &[&str]) -> Answer {
    launch(w, MISTAKEN, args).answer()
}

/// Expects exit 2 with `code`, and that nothing in the sandbox has changed.
#[track_caller]
fn refused(w: &Sandbox, command: &mut Command, code: &str) -> Answer {
    let before = w.snapshot("");
    let answer = command.answer();
    answer.error(2, code);
    assert_eq!(w.snapshot(""), before, "{answer:?}");
    answer
}

/// What the suggestion has between backticks: the words to write.
#[track_caller]
fn offers(answer: &Answer) -> Vec<&str> {
    answer.suggestion().split('`').skip(1).step_by(2).collect()
}

/// The shell that runs a suggested `line`.
fn follow(w: &Sandbox, line: &str) -> Command {
    launch(w, "sh", &["-c", line])
}

/// A repository `main`, with a worktree `beside`.
fn with_worktree() -> Sandbox {
    let w = Sandbox::new(&["main/src/f"]);
    w.repository("main", "Tester").worktree("main", "beside");
    w
}
