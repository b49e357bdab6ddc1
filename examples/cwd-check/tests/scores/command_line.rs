//! Finding the program and the place of its flag; the gate; the report for people.

use crate::{ANSWER, Case, PARSE, Scored, VALIDATE, assert_has, text};
use agentcli_tests::{Run, lacks_strace};
use serde_json::json;

/// Answers faultlessly if its arguments, with the directory as `DIR`, are `plain` or `flagged`.
fn accepting(plain: &str, flagged: &str) -> Case {
    let (before, after) = flagged.split_once("DIR").unwrap();
    Case::with_script(&format!(
        r#"all="$*"; set --; {PARSE}
        case $all in
            '{plain}') ;;
            '{before}'/*'{after}') dir=${{all#'{before}'}}; dir=${{dir%'{after}'}} ;;
            *) exit 2 ;;
        esac
        {VALIDATE}
        {ANSWER}"#
    ))
}

#[test]
fn the_flag_goes_where_the_program_takes_it() {
    for (flag, plain, flagged) in [
        ("-C", "status -s", "-C DIR status -s"),
        ("--cwd", "lint -- a", "lint --cwd DIR -- a"),
        ("--cwd", "lint -q", "lint --cwd DIR -q"),
        ("--dir=", "lint", "--dir=DIR lint"),
    ] {
        let case = accepting(plain, flagged);
        let mut command = case.cwd_check();
        command.args(["--flag", flag, "--", "../program"]).args(plain.split(' '));
        let answer = command.answer();
        answer.scores(3, &[]);
        assert_has(text(&answer.data()["command"]), &flagged.replace("DIR", "<project>"));
    }
}

#[test]
fn a_fault_is_not_blamed_on_the_place_of_the_flag() {
    let takes_it_first = r#"[ $# = 1 ] || [ "$1" = --cwd ] || exit 2"#;
    let needs_launch_dir = "grep -q project .toolrc || exit 1";
    let case =
        Case::with_script(&[takes_it_first, PARSE, VALIDATE, needs_launch_dir, ANSWER].join("\n"));
    let answer = case.cwd_check().args(["--", "../program", "lint"]).answer();
    answer.scores(1, &["RESULT_DIFFERS", "READS_LAUNCH_DIR"]);
}

#[test]
fn its_place_can_be_marked() {
    let case = accepting("a b c", "a b --cwd DIR c");
    for mark in [&["{flag}"][..], &["--cwd", "."], &["--cwd", &case.0.at("project")]] {
        let mut command = case.cwd_check();
        command.args(["--", "../program", "a", "b"]).args(mark).arg("c").answer().scores(3, &[]);
    }
}

#[test]
fn a_flag_that_is_required() {
    accepting("never", "--cwd DIR").check().scores(3, &[]);
}

#[test]
fn a_script_in_the_project_is_found_from_everywhere() {
    let case = Case::new();
    case.0.script("project/bin/run", &format!("{PARSE}\n{VALIDATE}\n{ANSWER}"));
    for words in [&["bin/run"][..], &["sh", "-e", "bin/run"], &["env", "A=1", "sh", "bin/run"]] {
        case.cwd_check().arg("--").args(words).answer().scores(3, &[]);
    }
}

#[test]
fn git() {
    let case = Case::new();
    case.0.repository("project", "Someone").write("project/src/main.c", "changed");
    let answer = case.cwd_check().args(["--flag=-C", "--", "git", "status", "--short"]).answer();
    let evidence = answer.scores(1, &["RELATIVE_PATH", "META_CWD_MISSING", "CHDIR"]);
    assert_has(&evidence, "src/main.c, in: M src/main.c");
}

#[test]
fn min_score_is_a_gate_that_keeps_the_findings() {
    if lacks_strace() {
        return;
    }
    let case = Case::also_doing(r#"cd "$dir""#);
    case.check_with(&["--min-score", "2"]).scores(2, &["CHDIR"]);
    let failed = case.check_with(&["--min-score", "3"]);
    failed.error(1, "SCORE_TOO_LOW");
    assert_eq!(failed.json["data"]["findings"][0]["code"], "CHDIR");
    assert_has(case.check_with(&["--min-score=3", "--no-trace"]).suggestion(), "was not checked");
}

#[test]
fn deny_tells_apart_two_programs_with_one_score() {
    if lacks_strace() {
        return;
    }
    let deny = ["--deny", "WRITES_LAUNCH_DIR,CHDIR"];
    let relative = r#"answer '"file":"src/main.c"'"#;
    Case::doing(relative).check_with(&deny).scores(1, &["RELATIVE_PATH"]);

    let failed = Case::doing(&format!("touch stamp; {relative}")).check_with(&deny);
    assert_eq!(failed.error(1, "FINDING_DENIED")["context"]["codes"], json!(["WRITES_LAUNCH_DIR"]));
    assert_eq!(failed.json["data"]["score"], 1);
}

#[test]
fn a_denied_finding_that_was_not_looked_for_has_not_passed() {
    let case = Case::also_doing("");
    case.check_with(&["--deny=RELATIVE_PATH", "--no-trace"]).scores(2, &[]);
    let failed = case.check_with(&["--deny=RELATIVE_PATH", "--deny=chdir", "--no-trace"]);
    failed.error(1, "NOT_CHECKED");
    assert_has(failed.message(), "tracing was turned off");
}

#[test]
fn the_flag_may_be_a_launchers_own() {
    for launcher in [&["env"][..], &["timeout", "60", "env"]] {
        let case = Case::new();
        let mut command = case.cwd_check();
        let answer = command.args(["--flag=-C", "--"]).args(launcher).args(["wc", "-l"]);
        let answer = answer.args(["notes.txt"]).answer();
        assert_eq!(answer.data()["score"], 1, "{answer:#?}");
        assert_has(text(&answer.data()["command"]), "env -C <project> wc -l notes.txt");
    }
}

#[test]
fn a_switch_followed_by_an_operand_is_no_directory_flag() {
    for (flag, words) in
        [("-C", &["ls"][..]), ("-1", &["ls"]), ("-C", &["ls", "-a"]), ("-C", &["ls", "-1"])]
    {
        let case = Case::new();
        let answer = case.cwd_check().args(["--flag", flag, "--"]).args(words).answer();
        let codes = ["FLAG_MISSING", "RELATIVE_PATH", "META_CWD_MISSING", "READS_LAUNCH_DIR"];
        answer.scores(0, &codes);
    }
}

#[test]
fn a_silent_program_that_passes_over_operands_still_has_its_flag() {
    let parse = r#"dir=.; for word; do [ "$last" = --cwd ] && dir=$word; last=$word; done"#;
    Case::with_script(&format!("{parse}\n{VALIDATE}")).check().scores(1, &["META_CWD_MISSING"]);
}

#[test]
fn bad_options_are_refused() {
    let case = Case::new();
    for (options, expected) in [
        (["--min-score", "4"], "0..=3"),
        (["--flag", ""], "such as --cwd"),
        (["--run-timeout", "soon"], "such as 500ms"),
        (["--deny", "CHDIR,CHDRI"], "'CHDRI'"),
    ] {
        assert_has(case.check_with(&options).refused(options[0], "--help").message(), expected);
    }
}

#[test]
fn the_text_report_is_readable_and_cannot_command_the_terminal() {
    let case = Case::also_doing(r#"touch "$(printf 'a\033]0;b\007')""#);
    let output = case.cwd_check().args(["--output=text", "--", "../program"]).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    for part in ["Score 2 of 3", "\nWRITES_LAUNCH_DIR: ", r"a\u{1b}]0;b", "  Fix: ", "\nPassed:\n"]
    {
        assert_has(&report, part);
    }
}

#[test]
fn the_reported_command_keeps_a_word_with_a_path_in_it_whole() {
    let case = Case::also_doing("");
    let word = format!("see {} now", case.0.at("project/notes.txt"));
    let answer = case.cwd_check().args(["--no-trace", "--", "../program", &word]).answer();
    assert_has(text(&answer.data()["command"]), " 'see <project>/notes.txt now' --cwd <project>");
}

#[test]
fn the_help_says_that_it_executes_the_program() {
    let output = Case::new().cwd_check().args(["--output=text", "-h"]).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), "EXECUTES the command");
}
