//! Telling the caller that it was write protection which got in the way.

use super::{DECLARING, PROTECTED, assert_denied, launch, sandbox};
use crate::mcp::client::Client;
use agentcli_tests::Run;
use serde_json::json;

#[test]
fn a_denial_is_not_hidden_by_an_exit_that_means_no_failure() {
    let w = sandbox();
    let mut client = Client::greet(launch(&w, DECLARING, &["--mcp"]).env("ALSO", "found:look"));
    let mut look = |script: &str| client.call("look", json!({"script": script}));

    let denied = look("seq 50000 >&2; touch new || { seq 50000 >&2; exit 1; }");
    assert_denied(&denied);
    assert_eq!(denied.json["data"].get("meaning"), None);
    let on_stdout = look("echo Permission denied; exit 1");
    assert_eq!(on_stdout.data()["meaning"], "it found some");
    assert_eq!(on_stdout.warning_codes(), ["PERMISSION_DENIED"]);

    let passed_over = look("touch new || true");
    assert_eq!(passed_over.data()["exit_code"], 0);
    assert_eq!(passed_over.warning_codes(), ["PERMISSION_DENIED"]);
    assert!(passed_over.json["warnings"][0]["message"].as_str().unwrap().contains("`writable`"));
    assert_eq!(look("echo Permission denied").warning_codes(), [""; 0]);
}

#[test]
fn a_denial_that_a_child_passes_over_is_warned_of() {
    let w = sandbox();
    for flags in [&[][..], &["--tee"]] {
        let look = |script| launch(&w, PROTECTED, &["look", script]).args(flags).answer();
        assert_eq!(look("touch new || true").warning_codes(), ["PERMISSION_DENIED"]);
        assert_eq!(look("echo Permission denied").warning_codes(), [""; 0]);
    }
}

#[test]
fn a_worker_that_ends_without_an_answer_gets_the_hint() {
    let w = sandbox();
    let mut look = launch(&w, PROTECTED, &["look", "true"]);
    assert_denied(&look.env("LOG_FROM_MAIN", w.path("log")).answer());

    let mut server = launch(&w, PROTECTED, &["mcp"]);
    let mut client = Client::greet(server.env("LOG_FROM_MAIN", w.path("log")));
    assert_denied(&client.call("look", json!({"script": "true"})));

    assert_denied(&launch(&w, PROTECTED, &["write", "--or-exit", "new"]).answer());
}

#[test]
fn a_hard_link_that_is_denied_gets_the_hint() {
    let w = sandbox();
    assert_denied(&launch(&w, PROTECTED, &["look", "ln file $TMPDIR/hard"]).answer());
}

#[test]
fn too_many_layers_of_rules_are_named_as_the_cause() {
    let w = sandbox();
    // Each level adds a layer, and Linux allows 16.
    w.script("p/again", &format!("{PROTECTED} print ./again"));
    let output = launch(&w, PROTECTED, &["print", "./again"]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("16 layers") && !said.contains("still there"), "{said}");
}
