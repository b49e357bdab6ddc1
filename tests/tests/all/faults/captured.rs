//! Output that would swamp an answer, or the machine.

use super::{ADOPTED, LISTS, run};
use crate::mcp::client::Client;
use agentcli_tests::{Answer, Run, Sandbox, TMPDIR, eventually};
use serde_json::json;
use std::fs;

const MIB: usize = 1 << 20;

#[track_caller]
fn script(w: &Sandbox, flags: &[&str], script: &str) -> Answer {
    run(w, ADOPTED, flags).args(["--json", "become", script]).answer()
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn past_the_ceiling_only_the_two_ends_are_kept_and_the_tool_runs_on() {
    let flood = "echo first; yes ééééééééééééééééééééé | head -n 6300000; echo last";
    let w = Sandbox::new(&[]);
    let answer = script(&w, &[], flood);
    answer.error(1, "OUTPUT_LIMIT");
    assert!(
        answer.json["data"]["exit_code"] == 0 && answer.suggestion().contains("--max-output 0")
    );
    let text = answer.json["data"]["stdout"].as_str().unwrap();
    let (first, rest) = text.split_once("\n[... ").unwrap();
    let (cut, last) = rest.split_once(" bytes cut ...]\n").unwrap();
    assert!(first.starts_with("first\n") && last.ends_with("é\nlast\n"));
    assert!([first, last].iter().all(|end| (MIB - 3..=MIB).contains(&end.len())));
    assert_eq!(first.len() + cut.parse::<usize>().unwrap() + last.len(), 43 * 6_300_000 + 11);

    let mut client = Client::greet(&mut run(&w, ADOPTED, &["--mcp"]));
    let answer = client.call("sh", json!({"script": flood}));
    assert_eq!(answer.warning_codes(), ["OUTPUT_LIMIT", "OUTPUT_TRUNCATED"]);
    let saved = fs::metadata(answer.meta()["full_output"].as_str().unwrap()).unwrap();
    assert!(saved.len() < 3 << 20);
}

#[test]
fn a_kill_leaves_no_file_behind() {
    let w = Sandbox::new(&["tmp/"]);
    let script = "seq 900000; touch printed; exec sleep 60";
    let mut tool = run(&w, ADOPTED, &["--json", "--max-output=2000", "become", script]);
    let mut tool = tool.env(TMPDIR, w.path("tmp")).spawn().unwrap();
    eventually("it has printed", || w.path("printed").exists());
    tool.kill().unwrap();
    tool.wait().unwrap();
    assert_eq!(w.snapshot("tmp").len(), 1);
}

#[test]
fn stderr_is_what_a_terminal_would_leave_and_stdout_is_exact() {
    let w = Sandbox::new(&[]);
    let redrawn: String = (0..3000).flat_map(|n| ["\r\x1b[2K".to_owned(), n.to_string()]).collect();
    for (printed, left) in [
        (&*format!("start\n{redrawn}\r\x1b[Kdone\n"), "start\ndone\n"),
        ("long line\rédit", "édit line"),
        ("a\r\nb\r\n50%\r", "a\nb\n50%"),
        ("\x1b[1;31merror\x1b[0m: \x1b]8;;file:///x\x1b\\x\x1b]8;;\x07\x1b(B\n", "error: x\n"),
        ("kept\none 1\ntwo 1\n\x1b[2A\x1b[2Kone 2\n\x1b[2Ktwo 2\n", "kept\none 2\ntwo 2\n"),
        ("one\ntwo\n\x1b[2F\x1b[Jgone\x1b[2K\x1b[1Gé|\x08/\x08-\tx", "é-\tx"),
    ] {
        let answer = script(w.write("text", printed), &[], "cat text; cat text >&2");
        assert_eq!(
            (&answer.data()["stderr"], &answer.data()["stdout"]),
            (&json!(left), &json!(printed))
        );
    }
}

#[test]
fn after_a_long_answer_a_known_agent_gets_its_gist_on_stderr() {
    let w = Sandbox::new(&["p/"]);
    let as_agent = |program, args: &[&str]| run(&w, program, args).env("OPENCODE", "1").answer();

    let page = as_agent(LISTS, &["count", "--cwd=p", "--sizes=700"]);
    let cursor = page.meta()["pagination"]["next_cursor"].as_str().unwrap();
    let cwd = w.at("p");
    let gist = format!("ok: true, exit_code: 0, cwd: {cwd}, next_cursor: {cursor}\n");
    assert!(page.stderr.ends_with(&gist), "{}", page.stderr);

    w.write("text", "x".repeat(30_000));
    let failed = as_agent(ADOPTED, &["--json", "--max-output=9000", "sh", "cat text; exit 3"]);
    assert!(failed.stderr.contains("ok: false, exit_code: 1, error: COMMAND_FAILED"));
    assert!(failed.stderr.contains(failed.meta()["full_output"].as_str().unwrap()));

    assert_eq!(as_agent(ADOPTED, &["--json", "sh", "echo short"]).stderr, "");
    assert_eq!(run(&w, ADOPTED, &["--json", "sh", "cat text"]).answer().stderr, "");
}

#[test]
fn a_captured_tool_is_asked_for_no_colour() {
    assert_eq!(script(&Sandbox::new(&[]), &[], "echo $NO_COLOR").data()["stdout"], "1\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_captured_tool_cannot_wait_for_a_person_who_does_not_see_its_question() {
    let w = Sandbox::new(&[]);
    let argv = [ADOPTED, "--json", "sh", "test -t 0 || { read answer; echo got nothing; }"];
    assert!(agentcli_tests::Terminal::start(&w, &argv, &[]).finish().1.contains("got nothing"));
    let piped = ["-c", r#"echo piped | "$0" --json sh cat"#, ADOPTED];
    assert_eq!(run(&w, "sh", &piped).answer().data()["stdout"], "piped\n");
}

#[test]
fn a_long_line_shows_its_start_and_its_end() {
    let (w, line) = (Sandbox::new(&[]), format!("<{}>", "é".repeat(50_000)));
    for text in [format!("one\n{line}\ntwo\n"), format!("{line}\n"), line] {
        let answer = script(w.write("text", &text), &["--max-output=40000"], "cat text");
        let (first, rest) =
            answer.data()["stdout"].as_str().unwrap().split_once("\n[... ").unwrap();
        let (cut, last) = rest.split_once(" bytes cut ...]\n").unwrap();
        assert!(
            text.starts_with(first) && text.ends_with(last) && first.len().min(last.len()) > 19_000
        );
        let shown = first.len() + last.len();
        assert_eq!(cut.parse(), Ok(text.len() - shown));
        assert_eq!(
            answer.json["warnings"][0]["message"],
            format!("{shown} of {} bytes shown", text.len())
        );
    }
}
