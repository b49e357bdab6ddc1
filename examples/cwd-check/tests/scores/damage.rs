//! A program that knows where the project really is. Its damage is reported however the check ends.

use crate::{Case, Scored, assert_has, text};
use agentcli::check::Check;
use agentcli_tests::Answer;

const REMOVE: &str = r#"rm "${0%/*}/project/notes.txt""#;

#[track_caller]
fn assert_warned(answer: &Answer) {
    assert_eq!(answer.warning_codes(), ["PROJECT_CHANGED"], "{answer:#?}");
    assert_has(text(&answer.json["warnings"][0]["message"]), "removed notes.txt");
}

#[test]
fn when_it_makes_the_next_run_fail() {
    let answer = Case::also_doing(&format!("{REMOVE} || exit 1")).check();
    answer.error(1, "PROGRAM_FAILED");
    assert_warned(&answer);
}

#[test]
fn when_a_run_times_out() {
    let answer = Case::doing(&format!("{REMOVE}; sleep 9999")).check_with(&["--run-timeout=5"]);
    answer.error(10, "TIMEOUT");
    assert_warned(&answer);
}

#[test]
fn when_the_whole_check_times_out() {
    let answer = Case::doing(&format!("{REMOVE}; sleep 9999")).check_with(&["--timeout=5"]);
    answer.error(10, "TIMEOUT");
    assert_warned(&answer);
}

#[test]
fn when_the_check_is_cancelled() {
    let answer = Case::doing(&format!("{REMOVE}; kill -TERM $PPID; sleep 9999")).check();
    answer.error(143, "CANCELLED");
    assert_warned(&answer);
}

#[test]
fn when_a_gate_fails() {
    let answer = Case::doing(&format!("{REMOVE} -f")).check_with(&["--min-score=3"]);
    answer.error(1, "SCORE_TOO_LOW");
    assert_warned(&answer);
}

#[test]
fn when_all_else_is_well_each_change_is_named() {
    let grow = r#"truncate -s 3G "${0%/*}/project/src/huge""#;
    let answer = Case::also_doing(&format!("{REMOVE} -f; {grow}")).check();
    answer.scores(3, &[]);
    assert_warned(&answer);
    assert_has(text(&answer.data()["notes"][0]), "(removed notes.txt, created src/huge)");
}

#[test]
fn in_the_librarys_error() {
    let case = Case::also_doing(&format!("{REMOVE} || exit 1"));
    let error = Check::new(case.0.path("project"), case.0.path("program")).run().unwrap_err();
    assert_eq!(error.code(), "PROGRAM_FAILED");
    assert_has(&error.to_string(), "removed notes.txt");
}

#[test]
fn when_it_keeps_the_files_length_and_time() {
    let case = Case::also_doing(r#"cp -p "${0%/*}/twin" "${0%/*}/project/notes.txt""#);
    case.0.write("project/notes.txt", "one").write("twin", "two");
    assert!(
        case.0
            .command("touch")
            .args(["-r", "twin", "project/notes.txt"])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(case.check().warning_codes(), ["PROJECT_CHANGED"]);
}
