//! Programs that fail, hang, linger or flood.

use crate::{Case, Scored, assert_has};
use agentcli_tests::{Answer, Run, lacks_strace};
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

/// Starts a child that holds the pipes and would outlive any test, and records its id.
const LINGER: &str = r#"sleep 9999 & echo $! >> "$0.children""#;

#[track_caller]
fn assert_no_child_is_left(case: &Case) {
    for id in fs::read_to_string(case.0.path("program.children")).unwrap().lines() {
        let command = fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default();
        assert!(!command.starts_with(b"sleep"), "{id} still runs");
    }
    assert_eq!(case.0.path("tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn a_program_that_cannot_start() {
    let case = Case::new();
    let answer = case.cwd_check().args(["--", "./absent"]).answer();
    answer.error(5, "CANNOT_START");
    assert_has(answer.message(), &case.0.at("project/absent"));
    case.cwd_check().args(["--", "./notes.txt"]).answer().error(4, "CANNOT_START");
}

#[test]
fn a_program_that_fails_everywhere_gets_no_score() {
    let answer = Case::also_doing("echo 'no such subcommand' >&2; exit 2").check();
    answer.error(1, "PROGRAM_FAILED");
    assert_has(answer.message(), "exited with 2: no such subcommand");
    assert_has(answer.suggestion(), "--expect-exit 2");
}

#[test]
fn unless_that_exit_is_expected() {
    let case = Case::doing(r#"answer '"issues":1'; exit 2"#);
    case.check_with(&["--expect-exit", "2"]).scores(3, &[]);
}

#[test]
fn a_run_that_hangs_is_ended_with_its_descendants() {
    let case = Case::also_doing(&format!("trap '' TERM; {LINGER}; wait"));
    let answer = case.check_with(&["--run-timeout", "3"]);
    answer.error(10, "TIMEOUT");
    assert_has(answer.suggestion(), "--run-timeout");
    assert_no_child_is_left(&case);
}

#[test]
fn a_run_that_hangs_only_elsewhere_is_a_finding() {
    let answer = Case::also_doing("[ -d src ] || sleep 9999").check_with(&["--run-timeout", "10"]);
    assert_has(&answer.scores(1, &["RESULT_DIFFERS", "READS_LAUNCH_DIR"]), "it timed out");
}

#[test]
fn a_cancelled_check_cleans_up() {
    let case = Case::also_doing(&format!("{LINGER}; kill -TERM $PPID; wait"));
    case.check().error(143, "CANCELLED");
    assert_no_child_is_left(&case);
}

#[test]
fn a_slow_check_says_which_run_it_has_reached() {
    let case =
        Case::also_doing(r#"[ "$PWD" = "$dir" ] || until [ -e "$0.go" ]; do sleep 0.05; done"#);
    let mut command = case.cwd_check();
    command.args(["--heartbeat-interval=0.05", "--no-trace", "--", "../program"]);
    let mut check = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(check.stderr.as_mut().unwrap()).lines();
    let has_said =
        lines.any(|line| line.unwrap().ends_with("] running the command in the decoy (2)"));
    case.0.write("program.go", "");
    assert!(has_said);
    Answer::of(&check.wait_with_output().unwrap()).scores(2, &[]);
}

#[test]
fn a_child_that_lingers_delays_nothing() {
    let case = Case::also_doing(LINGER);
    case.check().scores(3, &[]);
    assert_no_child_is_left(&case);
}

#[test]
fn output_too_long_to_examine_has_not_passed() {
    if lacks_strace() {
        return;
    }
    let answer = Case::also_doing("head -c 17000000 /dev/zero | tr '\\0' x").check();
    answer.scores(1, &[]);
    let open: Vec<_> = answer.not_checked().into_iter().map(|(check, _)| check).collect();
    assert_eq!(open, ["same_result", "absolute_paths", "meta_cwd"]);
}
