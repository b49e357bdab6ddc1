//! Tools that run in a worker, and the advice for clap tools that do not yet.

use crate::{Case, Scored, assert_has, built, path_with, text};
use agentcli_tests::{Answer, Run, lacks_strace};

const ONE_LINE: &str = "agentcli::adopt(Cli::command).intercept();";

/// The answers for an adopted tool and for an isolated one, each of which runs `script`.
fn check_both(script: &str) -> [Answer; 2] {
    ["ADOPTED", "ISOLATED"].map(|mode| {
        let case = Case::new();
        case.cwd_check()
            .env(mode, "1")
            .args(["--", &built("with-worker"), "--json", script])
            .answer()
    })
}

fn fixes(answer: &Answer) -> Vec<&str> {
    let findings = answer.data()["findings"].as_array().unwrap();
    findings.iter().map(|finding| text(&finding["fix"])).collect()
}

#[test]
fn the_start_of_a_worker_is_no_chdir() {
    for answer in check_both("realpath src/main.c; wc -c < notes.txt") {
        answer.scores(3, &[]);
    }
}

#[test]
fn relative_paths_in_a_captured_answer() {
    for (script, evidence) in [
        ("find src -type f", "src/main.c"),
        ("ls", "notes.txt"),
        ("echo done; echo 'warning: src/main.c:3 is odd' >&2", "src/main.c, in: warning"),
        (r#"echo '{"out_dir": "build"}'"#, r#"out_dir: "build""#),
    ] {
        for answer in check_both(script) {
            assert_has(&answer.scores(1, &["RELATIVE_PATH"]), evidence);
        }
    }
}

#[test]
fn a_volatile_word_in_captured_output_hides_nothing_else() {
    let case = Case::doing(r#"answer "\"stdout\":\"job $$\\nsaw ${#PWD} files\\n\"""#);
    assert_has(&case.check().scores(1, &["RESULT_DIFFERS"]), "saw # files");
}

#[test]
fn an_answer_that_a_cap_has_cut_has_not_passed() {
    let case = Case::new();
    let words = ["--json", "--max-output=900", "seq 900; echo src/main.c; seq 900"];
    let answer = case.cwd_check().args(["--", &built("with-worker")]).args(words).answer();
    assert!(
        answer.not_checked().iter().any(|(check, _)| *check == "absolute_paths"),
        "{answer:#?}"
    );
}

#[test]
fn a_captured_failure_is_quoted_in_the_tools_own_words() {
    for answer in check_both("echo no such recipe | tr a-z A-Z >&2; exit 3") {
        answer.error(1, "PROGRAM_FAILED");
        assert_has(answer.message(), "NO SUCH RECIPE");
    }
}

#[test]
fn a_clap_tool_is_told_the_one_line() {
    if lacks_strace() {
        return;
    }
    let (case, tool) = (Case::new(), built("plain-clap"));
    let on_path = path_with(tool.rsplit_once('/').unwrap().0);
    for words in [&["--", &tool][..], &["--flag=-C", "--", "env", "A=1", "plain-clap"]] {
        let answer = case.cwd_check().env("PATH", &on_path).args(words).answer();
        assert!(fixes(&answer).len() > 1);
        for fix in fixes(&answer) {
            assert_has(fix, ONE_LINE);
        }
    }
}

#[test]
fn so_is_one_behind_a_script_that_shows_itself_by_its_refusal() {
    let case = Case::with_script(&format!("'{}' ${{1:+-C}}", built("plain-clap")));
    assert_has(fixes(&case.check())[0], ONE_LINE);
}

#[test]
fn but_not_an_adopted_one_that_cargo_starts() {
    if lacks_strace() {
        return;
    }
    let case = Case::new();
    case.0.script("bin/cargo-x", &format!(r#"shift; exec '{}' "$@""#, built("with-worker")));
    let mut command = case.cwd_check();
    command.env("PATH", path_with(&case.0.at("bin")));
    let answer = command.args(["--", env!("CARGO"), "x", "--json", "true"]).answer();
    assert_has(&answer.scores(2, &["READS_LAUNCH_DIR"]), "cargo looked for <decoy>/.cargo");
    assert_has(fixes(&answer)[0], "Join these names");
}

#[test]
fn other_programs_are_not() {
    let case = Case::with_script("[ $# = 0 ]");
    assert_has(fixes(&case.check())[0], "Give every command a --cwd flag");

    let answer = case.cwd_check().args(["--", &built("with-worker"), "true"]).answer();
    answer.scores(1, &["META_CWD_MISSING"]);
    assert_has(fixes(&answer)[0], "Add --envelope");
}
