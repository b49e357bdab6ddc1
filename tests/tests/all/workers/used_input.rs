//! A `main` that reads stdin where the compiler cannot see it leaves the worker none.

use super::main_twice::{assert_names_setup, twice};
use agentcli_tests::{Answer, Run, Sandbox};
use std::fs::File;
use std::io::{self, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;

fn pipe_with(text: &str) -> Stdio {
    let (reader, mut writer) = io::pipe().unwrap();
    writer.write_all(text.as_bytes()).unwrap();
    reader.into()
}

/// This is what Node gives its children. The caller's end stays open.
fn socket_with(text: &str) -> (Stdio, UnixStream) {
    let (theirs, mut ours) = UnixStream::pair().unwrap();
    ours.write_all(text.as_bytes()).unwrap();
    ours.shutdown(Shutdown::Write).unwrap();
    (OwnedFd::from(theirs).into(), ours)
}

fn file_with(w: &Sandbox, text: &str) -> Stdio {
    w.write("input", text);
    File::open(w.path("input")).unwrap().into()
}

#[test]
fn the_command_does_not_run_without_the_input() {
    let w = Sandbox::new(&["p/"]);
    let (socket, _ours) = socket_with("secret");
    let calls = [
        ("token", pipe_with("secret")),
        ("token", socket),
        ("token", file_with(&w, "secret")),
        ("drone --json --timeout 1m", pipe_with("secret")),
    ];
    // Together, since each waits for some seconds.
    let tools = calls.map(|(line, input)| {
        twice(&w, "read-input", line).stdin(input).stdout(Stdio::piped()).spawn().unwrap()
    });
    for tool in tools {
        assert_names_setup(&Answer::of(&tool.wait_with_output().unwrap()), "for input");
    }
}

#[test]
fn such_a_main_is_harmless_when_it_is_given_no_input() {
    let w = Sandbox::new(&["p/"]);
    for input in [Stdio::null(), file_with(&w, "")] {
        assert_eq!(twice(&w, "read-input", "token").stdin(input).answer().data()["value"], "");
    }
}

#[test]
fn a_command_reads_its_input_whether_or_not_that_is_empty() {
    let w = Sandbox::new(&["p/"]);
    for text in ["", "all of it"] {
        let (socket, _ours) = socket_with(text);
        for input in [pipe_with(text), socket, file_with(&w, text)] {
            let answer = twice(&w, "", "input --timeout 1m").stdin(input).answer();
            assert_eq!(answer.data()["value"], text);
        }
    }
}

/// A caller that writes a temporary file may well pass it on without rewinding it.
#[test]
#[cfg(target_os = "linux")] // Opening `/dev/stdin` starts at the beginning there.
fn a_file_that_came_at_its_end_is_still_the_commands_stdin() {
    let w = Sandbox::new(&["p/"]);
    let mut input = File::create(w.path("input")).unwrap();
    input.write_all(b"all of it").unwrap();
    let answer = twice(&w, "", "read /dev/stdin").stdin(input).answer();
    assert_eq!(answer.data()["value"], "all of it");
}

#[test]
fn a_program_that_main_hands_over_to_reads_the_input() {
    let w = Sandbox::new(&[]);
    w.script("p/local", "cat; echo done");
    for text in ["", "all of it "] {
        let mut tool = twice(&w, "hand-over", "token --timeout 1m");
        let output = tool.stdin(pipe_with(text)).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), format!("{text}done\n"));
    }
}
