//! What strace shows, and what is reported without it.

use crate::{ANSWER, Case, PARSE, Scored, VALIDATE, assert_has};
use agentcli_tests::{Answer, Run};

const CHDIR: &str = r#"cd "$dir""#;

#[test]
fn a_chdir_by_the_program() {
    assert_has(&Case::also_doing(CHDIR).check().scores(2, &["CHDIR"]), "called chdir to <project>");
}

#[test]
fn placed_children_are_fine_and_so_are_their_reads() {
    let case = Case::also_doing(
        r#"(cd "$dir" && [ -r notes.txt ] && cat .toolrc) > /dev/null
        git -C "$dir" status > /dev/null"#,
    );
    case.0.repository("project", "Someone");
    case.check().scores(3, &[]);
}

#[test]
fn a_child_that_is_not_placed() {
    let case = Case::doing(r#"answer "\"user\":\"$(git config user.name)\"""#);
    case.0.repository("project", "Someone");
    let evidence = case.check().scores(1, &["RESULT_DIFFERS", "READS_LAUNCH_DIR"]);
    assert_has(&evidence, r#""Someone" inside the project, "Decoy" from elsewhere"#);
}

#[test]
fn a_chdir_behind_a_wrapper() {
    for start in ["exec ", ""] {
        let case = Case::with_script(&format!("{start}\"$0-real\" \"$@\"\nexit $?"));
        case.0.script("program-real", &format!("{PARSE}\n{VALIDATE}\n{CHDIR}\n{ANSWER}"));
        case.check().scores(2, &["CHDIR"]);
    }
}

/// Not a test: the program that `a_chdir_on_another_thread` checks.
#[test]
#[ignore = "run by another test"]
fn threaded_program() {
    if let Some(dir) = std::env::var_os("DIRECTORY_TO_ENTER") {
        std::thread::spawn(|| std::env::set_current_dir(dir)).join().unwrap().unwrap();
    }
}

#[test]
fn a_chdir_on_another_thread() {
    let this = std::env::current_exe().unwrap();
    let case = Case::also_doing("");
    let run = format!("exec '{}' --ignored threaded_program >&2", this.display());
    case.0.script(
        "program",
        &format!("{PARSE}\n{VALIDATE}\n{ANSWER}\nDIRECTORY_TO_ENTER=$dir {run}"),
    );
    case.check().scores(2, &["CHDIR"]);
}

#[test]
fn reads_that_leave_no_mark_on_the_result() {
    let case = Case::also_doing("cat src/main.c > /dev/null; [ -e 'not, \"there\"' ]");
    let evidence = case.check().scores(2, &["READS_LAUNCH_DIR"]);
    assert_has(&evidence, "cat opened <decoy>/src/main.c");
    assert_has(&evidence, "looked for <decoy>/not, \"there\"");
}

#[test]
fn a_scratch_file_that_is_gone_by_the_end() {
    let case = Case::also_doing("echo > scratch; cat scratch > /dev/null; rm scratch");
    assert_has(&case.check().scores(2, &["WRITES_LAUNCH_DIR"]), "wrote <decoy>/scratch");
}

#[test]
fn a_version_managers_look_around_is_not_the_programs() {
    let case = Case::also_doing("[ -f .nvmrc ]; cat .python-version > /dev/null");
    case.0.write("project/.python-version", "3.12\n");
    case.check().scores(3, &[]);
}

#[track_caller]
fn assert_untraced(answer: &Answer, reason: &str) {
    answer.scores(2, &[]);
    let open = answer.not_checked();
    assert_eq!(open.iter().map(|(check, _)| *check).collect::<Vec<_>>(), ["launch_reads", "chdir"]);
    assert_has(open[1].1, reason);
}

#[test]
fn without_strace_nothing_that_needs_it_has_passed() {
    let case = Case::also_doing(CHDIR);
    let mut command = case.cwd_check();
    command.env("PATH", case.0.path("nowhere")).args(["--", &case.0.at("program")]);
    assert_untraced(&command.answer(), "strace is not installed");
    assert_untraced(&case.check_with(&["--no-trace"]), "turned off");
}

#[test]
fn nor_where_ptrace_is_refused() {
    // A process can have only one tracer, so the outer strace makes the inner one fail.
    let case = Case::also_doing(CHDIR);
    let mut command = case.0.command("strace");
    command.args(["-f", "-o", "/dev/null", "-e", "trace=none", env!("CARGO_BIN_EXE_cwd-check")]);
    command.args(["--cwd", "project", "--", &case.0.at("program")]);
    assert_untraced(&command.answer(), "Operation not permitted");
}
