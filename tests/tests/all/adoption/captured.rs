//! With an envelope, the answer holds what the tool printed.

use super::{ADOPTED, adopted};
use crate::mcp::client::Client;
use agentcli_tests::{Answer, Descendant, Run, Sandbox, TMPDIR, eventually};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use std::fmt::Write as _;
use std::fs;
use std::process::Stdio;

#[track_caller]
fn script(w: &Sandbox, flags: &[&str], script: &str) -> Answer {
    adopted(w, flags).args(["--json", "become", script]).answer()
}

#[test]
fn the_answer_has_both_streams_and_the_exit_code() {
    let w = Sandbox::new(&["p/"]);
    let answer =
        script(&w, &["--cwd", "p"], "echo out; echo err > /dev/stderr; echo more > /dev/stdout");
    assert_eq!(answer.data(), &json!({"exit_code": 0, "stdout": "out\nmore\n", "stderr": "err\n"}));
    assert_eq!(
        (&answer.meta()["cwd"], &answer.meta()["command"], &*answer.stderr),
        (&json!(w.at("p")), &json!("become"), "")
    );
    for code in [1, 2, 5, 143] {
        let failed = script(&w, &[], &format!("echo why >&2; exit {code}"));
        assert_eq!(failed.error(1, "COMMAND_FAILED")["phase"], "execution");
        assert_eq!(
            failed.json["data"],
            json!({"exit_code": code, "stdout": "", "stderr": "why\n"})
        );
    }
}

#[test]
fn a_line_that_the_grammar_refuses_is_bad_input() {
    let w = Sandbox::new(&[]);
    adopted(&w, &["--json", "echo", "--txet", "a"])
        .answer()
        .refused("unexpected argument '--txet'", "Did you mean '--text'");
    adopted(&w, &["--json", "sh"]).answer().refused("<script>", "sh --help");
    assert_eq!(adopted(&w, &["--json", "--version"]).answer().data()["stdout"], "adopted 2.0.0\n");
}

#[test]
fn a_value_that_the_tools_parser_rejects_is_bad_input() {
    let w = Sandbox::new(&[]);
    let answer = adopted(&w, &["--json", "parse", "300"]).answer();
    answer.refused("invalid value '300' for '<number>': number too large", "parse --help");
    assert_eq!(answer.json["error"]["phase"], "validation");
    assert_eq!(fs::read(w.path("parsed")).unwrap(), b"x", "the parser runs once");

    let mut client = Client::greet(&mut adopted(&w, &["--mcp"]));
    let answer = client.call("parse", json!({"number": "300"}));
    answer.refused("invalid value '300' for 'number': number too large", "input schema");
}

#[test]
fn a_default_that_the_tools_parser_rejects_is_bad_input() {
    let w = Sandbox::new(&[]);
    let answer = adopted(&w, &["--json"]).env("ADOPTED", "bad-default").answer();
    answer.refused("invalid value '300'", "--help");

    let mut client = Client::greet(adopted(&w, &["--mcp"]).env("ADOPTED", "bad-default"));
    client.call("adopted", json!({})).refused("invalid value '300' for 'number'", "input schema");
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_complaint_of_another_program_is_no_bad_input() {
    let w = Sandbox::new(&[]);
    let inner = format!("touch changed; exec {ADOPTED} parse 300");
    let answer = script(&w, &[], &inner);
    assert_eq!(answer.json["data"]["exit_code"], 2);
    answer.error(1, "COMMAND_FAILED");

    let of_same_name = "echo \"error: invalid value 'x' for '<script>': no\" >&2; exit 2";
    script(&w, &[], of_same_name).error(1, "COMMAND_FAILED");
    let mut client = Client::greet(&mut adopted(&w, &["--mcp"]));
    client.call("sh", json!({"script": of_same_name})).error(1, "COMMAND_FAILED");
}

#[test]
#[cfg(unix)] // A name that is not UTF-8.
fn bytes_where_the_tool_wants_text_are_bad_input() {
    use std::os::unix::ffi::OsStrExt;
    let w = Sandbox::new(&[]);
    let bytes = std::ffi::OsStr::from_bytes(b"\xff");
    adopted(&w, &["--json", "parse"]).arg(bytes).answer().refused("invalid UTF-8", "--help");
}

#[test]
fn the_advice_after_a_timeout_names_input_as_a_cause() {
    let w = Sandbox::new(&[]);
    let late = script(&w, &["--timeout=300ms"], "echo Proceed?; sleep 600");
    late.error(10, "TIMEOUT");
    assert!(late.suggestion().contains("waiting for input"), "{late:?}");

    let mut client = Client::greet(&mut adopted(&w, &["--mcp"]));
    let late = client.call("sh", json!({"script": "sleep 600", "timeout": "300ms"}));
    assert!(late.suggestion().contains("waiting for input"), "{late:?}");
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_crash_is_answered_with_the_output_so_far() {
    let answer = script(&Sandbox::new(&[]), &[], "echo begun; kill -KILL $$");
    assert_eq!(answer.error(1, "CRASHED")["context"]["signal"], 9);
    assert_eq!(
        answer.json["data"],
        json!({"partial": true, "exit_code": null, "stdout": "begun\n", "stderr": ""})
    );
}

#[test]
#[cfg(unix)] // Signals.
fn a_signal_stops_the_worker_and_is_answered_with_the_output_so_far() {
    for (prelude, signals) in [(":", 1), ("trap '' TERM", 2)] {
        let w = Sandbox::new(&[]);
        let script = format!("{prelude}; echo begun; sleep 600 & echo $! > pid; wait");
        let child = adopted(&w, &["--json", "sh", &script]).stdout(Stdio::piped()).spawn().unwrap();
        let grandchild = Descendant::from_file(&w.path("pid"));
        for signal in [Signal::TERM, Signal::HUP].into_iter().take(signals) {
            kill_process(Pid::from_child(&child), signal).unwrap();
        }
        let answer = Answer::of(&child.wait_with_output().unwrap());
        answer.error(143, "CANCELLED");
        assert_eq!(
            (&answer.json["data"]["stdout"], &answer.json["data"]["partial"]),
            (&json!("begun\n"), &json!(true))
        );
        eventually("the grandchild dies", || !grandchild.is_alive());
    }
    let late = script(&Sandbox::new(&[]), &["--timeout", "300ms"], "exec sleep 600");
    assert_eq!(
        (&late.error(10, "TIMEOUT")["retryable"], &late.json["data"]["stdout"]),
        (&json!(false), &json!(""))
    );
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn output_that_passes_through_a_slow_filter_is_waited_for() {
    let answer = script(&Sandbox::new(&[]), &[], "exec bash -c 'exec > >(sleep .3; cat); echo hi'");
    assert_eq!(answer.data()["stdout"], "hi\n");
    assert_eq!(answer.warning_codes(), [""; 0]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_daemon_is_warned_of_and_does_not_die_of_the_answer() {
    let w = Sandbox::new(&[]);
    let daemon = "for i in $(seq 1200); do [ -e go ] && break; sleep 0.05; done; seq 100000 && touch survived";
    let answer = script(&w, &[], &format!("({daemon}) & echo started"));
    assert_eq!(answer.data()["stdout"], "started\n");
    assert_eq!(answer.warning_codes(), ["OUTPUT_STILL_OPEN"]);
    assert!(!w.path("survived").exists());
    w.write("go", "");
    eventually("the daemon has written", || w.path("survived").exists());
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn bytes_that_are_not_text_are_shown_inexactly_and_saved() {
    let w = Sandbox::new(&[]);
    for (flags, padding) in [(&[][..], 0), (&["--max-output", "2000"][..], 100_000)] {
        let answer = script(
            &w,
            flags,
            &format!(r"head -c {padding} /dev/zero | tr '\0' a; printf 'caf\351\n'"),
        );
        assert!(answer.data()["stdout"].as_str().unwrap().ends_with("caf\u{fffd}\n"));
        let warning = &answer.json["warnings"][0];
        assert_eq!(
            (&warning["code"], &warning["context"]["stream"]),
            (&json!("OUTPUT_NOT_UTF8"), &json!("stdout"))
        );
        let saved = fs::read(warning["context"]["path"].as_str().unwrap()).unwrap();
        assert_eq!(saved, [&b"a".repeat(padding)[..], b"caf\xe9\n"].concat());
    }
}

#[test]
fn a_cap_keeps_the_first_and_last_lines_and_saves_the_whole() {
    for (lines, cap) in [(400, 3000), (30_000, 3000), (30_000, 900), (30_000, 40_000)] {
        let (w, mut text) = (Sandbox::new(&[]), String::new());
        for n in 1..=lines {
            writeln!(text, "é😀\"{n}").unwrap();
        }
        let mut command =
            adopted(w.write("text", &text), &["--json", "sh", "cat text; echo brief >&2"]);
        let output = command.arg(format!("--max-output={cap}")).output().unwrap();
        let answer = Answer::of(&output);
        assert!((cap - 100..=cap).contains(&output.stdout.len()), "{answer:?}");
        assert_eq!(
            (&answer.data()["stderr"], answer.warning_codes()),
            (&json!("brief\n"), vec!["OUTPUT_TRUNCATED"])
        );

        let (first, rest) = answer.data()["stdout"].as_str().unwrap().split_once("[... ").unwrap();
        let (cut, last) = rest.split_once(" lines cut ...]\n").unwrap();
        assert!(
            text.starts_with(first)
                && text.ends_with(last)
                && first.ends_with('\n')
                && last.starts_with('é')
        );
        let returned = first.lines().count() + last.lines().count();
        assert_eq!(cut.parse(), Ok(lines - returned));
        assert_eq!(
            answer.json["warnings"][0]["context"]["lists"],
            json!([{"pointer": "/stdout", "returned": returned, "total": lines}])
        );

        let whole: Value = serde_json::from_slice(
            &fs::read(answer.meta()["full_output"].as_str().unwrap()).unwrap(),
        )
        .unwrap();
        assert_eq!(whole["data"]["stdout"], text);
        assert_eq!(w.snapshot("").len(), 3, "only the text and the saved answer");
    }
}

#[test]
fn output_that_cannot_be_saved_is_not_cut() {
    let w = Sandbox::new(&[]);
    let answer = adopted(&w, &["--json", "--max-output=900", "sh", "seq 5000"])
        .env(TMPDIR, w.path("gone"))
        .answer();
    assert_eq!(
        (answer.data()["stdout"].as_str().unwrap().lines().count(), answer.warning_codes()),
        (5000, vec!["OUTPUT_NOT_SAVED"])
    );
}

#[test]
fn nobody_is_watching_the_worker() {
    let w = Sandbox::new(&[]);
    let mut command =
        adopted(&w, &["--json", "sh", "echo $PAGER $EDITOR $CLICOLOR_FORCE $FORCE_COLOR"]);
    command.env("PAGER", "less").env("CLICOLOR_FORCE", "1").env("FORCE_COLOR", "0");
    let expected = if cfg!(windows) { "cmd /c more cmd /c rem 0\n" } else { "cat true 0\n" };
    assert_eq!(command.answer().data()["stdout"], expected);
}
