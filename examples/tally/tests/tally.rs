//! `tally`, launched beside a decoy of the file that it is asked about.

use agentcli_tests::{Run, Sandbox};
use serde_json::json;
use std::fs;
use std::process::Command;

fn sandbox() -> Sandbox {
    let w = Sandbox::new(&[]);
    w.write("project/notes.txt", "one\ntwo\n")
        .write("elsewhere/notes.txt", "decoy\n")
        .write("elsewhere/stray.txt", "decoy\n");
    w
}

fn tally(w: &Sandbox, line: &str) -> Command {
    let mut command = w.command(env!("CARGO_BIN_EXE_tally"));
    command.current_dir(w.path("elsewhere")).args(line.split(' '));
    command
}

#[test]
fn without_our_flags_it_is_the_plain_tool() {
    let output = tally(&sandbox(), "notes.txt").output().unwrap();
    assert_eq!(output.stdout, b"1 notes.txt\n");
}

#[test]
fn it_reads_and_writes_in_the_base() {
    let w = sandbox();
    assert!(tally(&w, "notes.txt --save counts --cwd ../project").status().unwrap().success());
    assert_eq!(fs::read_to_string(w.path("project/counts")).unwrap(), "2 notes.txt\n");
    assert!(!w.path("elsewhere/counts").exists());
}

#[test]
fn json_holds_the_output_or_the_failure() {
    let w = sandbox();
    let counted = tally(&w, "notes.txt --cwd ../project --envelope").answer();
    let counts = json!({"exit_code": 0, "json": {"notes.txt": 2}, "stdout": "", "stderr": ""});
    assert_eq!(*counted.data(), counts);
    tally(&w, "stray.txt --cwd ../project --envelope").answer().error(1, "COMMAND_FAILED");
}

#[test]
fn a_long_file_is_a_finding_and_no_failure() {
    let found = tally(&sandbox(), "notes.txt --limit 1 --cwd ../project --envelope").answer();
    assert_eq!(found.data()["exit_code"], 3);
    assert_eq!(found.data()["meaning"], "a file has more lines than the limit");
}

#[test]
fn agents_are_offered_a_safe_command_that_cannot_save() {
    let manifest = tally(&sandbox(), "--schema").answer();
    assert_eq!(manifest.data()["commands"]["tally"]["danger_level"], "safe");
    assert!(!manifest.data().to_string().contains("Write the counts"));
}

#[test]
fn cutting_needs_a_confirmation_once_an_envelope_is_asked_for() {
    let w = sandbox();
    let read = || fs::read_to_string(w.path("project/notes.txt")).unwrap();
    let line = "--cwd ../project --envelope --limit 1 --cut notes.txt";
    tally(&w, line).answer().error(2, "CONFIRMATION_REQUIRED");
    assert_eq!(read(), "one\ntwo\n");

    let cut = tally(&w, &format!("--confirm-destructive {line}")).answer();
    assert_eq!(cut.data()["json"], json!({"notes.txt": 1}));
    assert_eq!(read(), "one\n");
}
