//! One tool for people and agents.

mod directories;
mod errors;
mod secrets;
#[cfg(target_os = "linux")]
mod terminal;

use agentcli_tests::{Run, Sandbox};
use std::process::Command;

const PEOPLE: &str = env!("CARGO_BIN_EXE_people");

fn people(w: &Sandbox, line: &str) -> Command {
    let mut command = w.command(PEOPLE);
    command.args(line.split_whitespace());
    command
}

fn stdout(command: &mut Command) -> String {
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

#[test]
fn text_by_default_reaches_a_pipe_unless_json_is_asked_for() {
    let w = Sandbox::new(&[]);
    let shown = |line| stdout(people(&w, line).env("TEXT_BY_DEFAULT", "1").env("AI_AGENT", "x"));
    assert_eq!(shown("who"), "nobody\n");
    assert!(shown("--help").contains("Answer format: text by default"));
    assert!(
        shown("--help").contains("Usage: people")
            && shown("who --json").starts_with(r#"{"ok":true"#)
    );
}

#[test]
fn any_command_with_a_preview_has_a_dry_run() {
    let w = Sandbox::new(&[]);
    let answer = people(&w, "touch f --dry-run").answer();
    assert!(
        answer.data()["value"] == "one file"
            && answer.meta()["dry_run"] == true
            && !w.path("f").exists()
    );
    assert!(people(&w, "touch --help").answer().stderr.contains("--dry-run"));
    people(&w, "who --dry-run").answer().refused("unexpected argument", "--help");
    people(&w, "touch f --confirm-destructive").answer().refused("unexpected argument", "--help");
}

#[test]
fn a_dry_run_is_one_until_the_first_trailing_value() {
    let w = Sandbox::new(&[]);
    let previewed = people(&w, "exec --dry-run rm x").answer();
    assert!(previewed.meta()["dry_run"] == true && previewed.data().is_null(), "{previewed:?}");
    assert_eq!(people(&w, "exec -- rm --dry-run").answer().data()[1], "--dry-run");
}

#[test]
fn render_with_the_context_lays_out_a_preview_of_the_same_type() {
    let w = Sandbox::new(&["f"]);
    let text = |line| stdout(people(&w, line).args(["--output", "text"]));
    assert_eq!(text("remove f --dry-run"), format!("would remove {}\n", w.at("f")));
    assert_eq!(text("remove f --confirm-destructive"), format!("removed {}\n", w.at("f")));
    assert_eq!([text("touch f --dry-run"), text("touch f")], ["one file\n", "1 touched\n"]);
}

#[test]
fn a_framework_flag_does_not_make_an_abbreviation_ambiguous() {
    assert_eq!(people(&Sandbox::new(&[]), "who --he").answer().meta()["help"], true);
}
