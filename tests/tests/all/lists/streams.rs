use super::{lists, numbers, saved};
use agentcli_tests::{Run, Sandbox, assert_valid_envelope};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStdout, Stdio};

/// The items of a stream, and its last line.
fn split(stdout: &[u8]) -> (Vec<Value>, Value) {
    let lines = str::from_utf8(stdout).unwrap().strip_suffix('\n').unwrap().split('\n');
    let mut items: Vec<Value> = lines.map(|line| serde_json::from_str(line).expect(line)).collect();
    let last = items.pop().unwrap();
    assert_eq!(last["meta"]["items_emitted"], items.len());
    // A summary has the `warnings` and `meta` of an envelope.
    let of = |key| &last[key];
    assert_valid_envelope(&json!({
        "ok": of("ok"), "data": of("data"), "error": of("error"),
        "warnings": of("warnings"), "meta": of("meta"),
    }));
    (items, last)
}

fn stream(w: &Sandbox, line: &str) -> (Vec<Value>, Value) {
    let output = lists(w, line).output().unwrap();
    let (items, last) = split(&output.stdout);
    assert_eq!(last["meta"]["exit_code"], output.status.code().unwrap());
    (items, last)
}

fn text(w: &Sandbox, line: &str) -> [String; 2] {
    let output = lists(w, line).args(["--output", "text"]).output().unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

/// Starts the command, and waits for its first line.
fn begin(w: &Sandbox, line: &str) -> (Child, BufReader<ChildStdout>, String) {
    let mut child = lists(w, line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut reader, mut first) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    reader.read_line(&mut first).unwrap();
    (child, reader, first)
}

#[test]
fn a_stream_has_every_item_and_then_a_summary() {
    let w = Sandbox::new(&[]);
    for flag in ["--stream", "--output jsonl"] {
        let (items, mut last) = stream(&w, &format!("count 500 --sizes 1,9000 {flag}"));
        assert_eq!(
            (numbers(&items), &items[0]["path"]),
            ((0..500).collect::<Vec<_>>(), &json!(w.at("f0")))
        );
        let meta = last["meta"].take();
        assert_eq!(last, json!({"_summary": true, "ok": true, "warnings": [], "meta": null}));
        assert_eq!((&meta["cwd"], meta.get("pagination")), (&json!(w.at("")), None));
    }
}

#[test]
fn each_line_is_an_object_that_no_reader_splits() {
    let output = lists(&Sandbox::new(&[]), "words --stream").arg("a\u{2028}\nb").output().unwrap();
    assert!(output.stdout.starts_with(br#"{"value":"a\u2028\nb"}"#), "{output:?}");
}

#[test]
fn a_limit_or_a_cap_ends_a_stream_with_a_cursor() {
    let w = Sandbox::new(&[]);
    for flag in ["--limit 3", "--max-output 2000"] {
        let (items, last) = stream(&w, &format!("count --stream {flag}"));
        assert!(json!([&items, &last]).to_string().len() <= 2000);
        let token = last["meta"]["pagination"]["next_cursor"].as_str().unwrap();
        let (next, _) = stream(&w, &format!("count --stream --limit 1 --cursor {token}"));
        assert_eq!(numbers(&next), [items.len() as u64]);
    }
    let (items, last) = stream(&w, "change 5 --stream --limit 2");
    assert_eq!(
        (numbers(&items), saved(&last["meta"]), &last["_summary"]),
        (vec![0, 1], vec![2, 3, 4], &json!(true))
    );
}

#[test]
fn a_failed_stream_ends_in_an_error_envelope() {
    let (items, last) = stream(&Sandbox::new(&[]), "count 2 --then fail --stream");
    assert_valid_envelope(&last);
    assert_eq!((numbers(&items), &last["error"]["code"]), (vec![0, 1], &json!("BROKE")));
}

#[test]
fn any_other_command_refuses_to_stream() {
    for line in ["manifest --stream", "print --output jsonl"] {
        lists(&Sandbox::new(&["go"]), line).answer().error(2, "STREAMING_NOT_SUPPORTED");
    }
}

#[test]
fn an_item_is_shown_before_the_next_one_comes() {
    for (flag, start) in [("--stream", r#"{"n":0"#), ("--output text", "0\t")] {
        let w = Sandbox::new(&[]);
        let (mut child, _reader, first) = begin(&w, &format!("count 1 --then hang {flag}"));
        assert!(first.starts_with(start), "{first}");
        w.write("go", "");
        assert!(child.wait().unwrap().success());
    }
}

#[test]
#[cfg(unix)] // Signals.
fn a_stream_that_is_stopped_ends_in_whole_lines() {
    let w = Sandbox::new(&[]);
    let (mut child, mut reader, first) = begin(&w, "count --stream --sizes 1,700");
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let mut all = first.into_bytes();
    reader.read_to_end(&mut all).unwrap();
    let (items, last) = split(&all);
    assert_eq!(
        (numbers(&items), &last["error"]["code"]),
        ((0..items.len() as u64).collect::<Vec<_>>(), &json!("CANCELLED"))
    );
    assert_eq!(last["data"], json!({"partial": true}));
    assert_eq!(child.wait().unwrap().code(), Some(143));

    // Even if the reader takes nothing until the program has gone.
    let (mut child, mut reader, _) = begin(&w, "count --stream --sizes 1,700");
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    child.wait().unwrap();
    let mut rest = String::new();
    reader.read_to_string(&mut rest).unwrap();
    assert!(rest.ends_with("}\n"), "{}", &rest[rest.len() - 50..]);
}

#[test]
fn a_reader_that_leaves_ends_only_a_safe_command() {
    for flag in ["--stream", "--output text"] {
        let w = Sandbox::new(&[]);
        let leave = |line: &str| {
            let (child, reader, _) = begin(&w, &format!("{line} --then mark {flag}"));
            drop(reader);
            let output = child.wait_with_output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stderr).unwrap()
        };
        let said = leave("count");
        assert!(
            !said.contains("error") && !said.contains("note") && !w.path("ended").exists(),
            "{said}"
        );
        assert!(leave("change 20000").contains("the rest is in") && w.path("ended").exists());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_failure() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let output = lists(&Sandbox::new(&[]), "count --output text").stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("cannot write the items"),
        "{output:?}"
    );
}

#[test]
fn text_is_a_line_for_each_item_with_no_limit() {
    let w = Sandbox::new(&[]);
    assert_eq!(text(&w, "count 1")[0], format!("0\t{}\tx\n", w.at("f0")));
    assert_eq!(text(&w, "count 2 --fields n")[0], "0\n1\n");
    assert_eq!(text(&w, "count 300")[0].lines().count(), 300);
    assert_eq!(text(&w, "words a,b,c"), ["a of 5\nb of 5\nc of 5\n", ""]);
    assert_eq!(text(&w, "words x --dry-run")[0], "a? of 1\nb? of 1\n");
    assert_eq!(text(&w, "own --limit \x1b[2J")[0], "\\u{1b}[2J\n");
    let [shown, said] = text(&w, "words a,b,c --limit 2");
    let token = said.trim_end().rsplit_once("--cursor ").unwrap().1;
    assert_eq!(
        shown + &text(&w, &format!("words a,b,c --cursor {token}"))[0],
        "a of 5\nb of 5\nc of 5\n"
    );
}
