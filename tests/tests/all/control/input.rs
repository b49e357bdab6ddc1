//! The preview that checks a token must not use up the input of the run.

use super::{confirmed, files_in, guarded, token_in};
use crate::mcp::client::Client;
use agentcli_tests::{Answer, Run, Sandbox, TMPDIR};
use serde_json::json;
use std::fs::File;
use std::io::{self, Write};
use std::process::Command;

fn piped(command: &mut Command, input: &str) -> Answer {
    let (reader, mut writer) = io::pipe().unwrap();
    writer.write_all(input.as_bytes()).unwrap();
    drop(writer);
    command.stdin(reader).answer()
}

#[test]
fn a_pipe_is_read_by_both() {
    for (line, removed) in [("forget -", 2), ("forget - --cwd p/..", 2), ("drain", 1)] {
        let w = Sandbox::new(&["a", "b", "p/", "temporary/"]);
        let token = token_in(&piped(&mut guarded(&w, line), "a\nb\n"));
        piped(&mut confirmed(&w, line, &token), "b\n").error(6, "PREVIEW_CHANGED");
        let done = piped(confirmed(&w, line, &token).env(TMPDIR, w.path("temporary")), "a\nb\n");
        assert_eq!(done.data()["value"], removed, "{line}");
        assert!(!w.path("a").exists() && files_in(&w, "temporary") == 0, "{line}");
    }
}

#[test]
fn a_preview_may_insist_on_its_real_input() {
    let w = Sandbox::new(&["a"]);
    let token = token_in(&piped(&mut guarded(&w, "discard"), r#"["a"]"#));
    assert_eq!(piped(&mut confirmed(&w, "discard", &token), r#"["a"]"#).data()["value"], 1);
}

#[test]
fn a_command_that_keeps_what_it_first_read_never_runs_on_anything_else() {
    let w = Sandbox::new(&["a"]);
    let line = "discard --once";
    for input in [r#"["a"]"#, ""] {
        let token = token_in(&piped(&mut guarded(&w, line), input));
        let refused = piped(&mut confirmed(&w, line, &token), input);
        refused.error(1, "GENERAL_ERROR");
        assert!(refused.suggestion().contains("#[rooted(stdin)]") && w.path("a").exists());
    }
}

#[test]
fn an_empty_pipe_is_input_too() {
    let w = Sandbox::new(&[]);
    let token = token_in(&piped(&mut guarded(&w, "drain"), ""));
    assert_eq!(piped(&mut confirmed(&w, "drain", &token), "").data()["value"], 0);
}

#[test]
fn a_file_is_read_by_both() {
    let w = Sandbox::new(&["a", "b"]);
    w.write("list", "a\nb\n");
    let list = || File::open(w.path("list")).unwrap();
    let token = token_in(&guarded(&w, "drain").stdin(list()).answer());
    confirmed(&w, "drain", &token).stdin(list()).answer().data();
    assert!(!w.path("a").exists() && w.path("b").exists());
}

#[test]
fn input_that_the_command_does_not_read_is_left_for_others() {
    let w = Sandbox::new(&["a.tmp"]);
    let token = token_in(&guarded(&w, "sweep").answer());
    let (reader, mut writer) = io::pipe().unwrap();
    writer.write_all(b"next").unwrap();
    confirmed(&w, "sweep", &token).stdin(reader.try_clone().unwrap()).answer().data();
    drop(writer);
    assert_eq!(io::read_to_string(reader).unwrap(), "next");
}

#[test]
fn the_stdin_of_a_tool_call_is_read_by_both() {
    let w = Sandbox::new(&["a"]);
    let mut client = Client::greet(&mut guarded(&w, "mcp"));
    let mut arguments = json!({"cwd": w.at(""), "list": "-", "stdin": "a"});
    arguments["preview_token"] = token_in(&client.call("forget", arguments.clone())).into();
    arguments["confirm_destructive"] = true.into();
    assert_eq!(client.call("forget", arguments).data()["value"], 1);
}

#[test]
#[cfg(target_os = "linux")] // Names for descriptors.
fn another_pipe_takes_no_token() {
    let w = Sandbox::new(&["a"]);
    let run = |list: &str, flags: &str| {
        let script = format!("echo a | \"$0\" forget {list} {flags} 3<&0");
        w.command("sh").args(["-c", &script, super::GUARDED]).answer()
    };
    let refused = run("/dev/fd/3", "");
    assert!(!refused.suggestion().contains("--preview-token"), "{refused:?}");
    assert!(!refused.suggestion().contains("/dev/fd"), "{refused:?}");
    let flags = format!("--confirm-destructive --preview-token {}", token_in(&refused));
    run("/dev/fd/3", &flags).refused("only once", "in a file");
    assert!(w.command("mkfifo").arg("named").status().unwrap().success());
    run("named --timeout 20s", &flags).refused("only once", "in a file");

    let token = token_in(&run("/dev/stdin", ""));
    let done = run("/dev/stdin", &format!("--confirm-destructive --preview-token {token}"));
    assert_eq!(done.data()["value"], 1);
}
