//! A secret on its way to stderr.

use super::{MISTAKEN, launch, mistaken};
use crate::mcp::client::Client;
use agentcli_tests::{Answer, Run, Sandbox};
use serde_json::json;

const TOKEN: &str = "hunter2-and-more";

#[track_caller]
fn assert_redacted(answer: &Answer, shown: &str) {
    let said = format!("{}{}", answer.json, answer.stderr);
    assert!(!said.contains("hunter2") && shown.contains("[redacted]"), "{answer:?}");
}

#[test]
fn a_panic_is_redacted_on_stderr() {
    let w = Sandbox::new(&["p/"]);
    for base in [".", "p"] {
        let answer = mistaken(&w, &["leak", "--cwd", base, "--token", TOKEN]);
        assert_redacted(&answer, &answer.stderr);
        assert!(answer.stderr.contains("mistaken.rs:"), "it says where: {answer:?}");
    }
    let mut server = launch(&w, MISTAKEN, &["mcp"]);
    let answer = Client::greet(server.env("MISTAKEN_TOKEN", TOKEN)).call("leak", json!({}));
    assert_redacted(&answer, &answer.stderr);
}

#[test]
fn so_is_a_panic_in_setup_that_quotes_what_it_has_just_loaded() {
    let w = Sandbox::new(&[]);
    w.write(".env", format!("KEY={TOKEN}"));
    let mut command = launch(&w, env!("CARGO_BIN_EXE_prepared"), &[]);
    let answer = command.env("SETUP", "panic-with-key").answer();
    assert_redacted(&answer, &answer.stderr);
}

#[test]
fn captured_stderr_has_no_secret_whoever_printed_it() {
    let w = Sandbox::new(&[]);
    w.write("token", TOKEN);
    let leak = |more: &[&str]| {
        mistaken(&w, &[&["leak-raw", "--json", "--token-from-file", "token"], more].concat())
    };
    let panicked = leak(&[]);
    assert_redacted(&panicked, panicked.json["data"]["stderr"].as_str().unwrap());

    // So much that some of them lie across the pieces in which it is read.
    let expected = "token=[redacted];".repeat(20_000);
    assert!(leak(&["--times=20000"]).data()["stderr"] == expected);
    let cut = leak(&["--times=20000", "--max-output=2000"]);
    assert_redacted(&cut, cut.data()["stderr"].as_str().unwrap());
    let saved = std::fs::read_to_string(cut.meta()["full_output"].as_str().unwrap()).unwrap();
    assert!(saved.contains(&expected));
}
