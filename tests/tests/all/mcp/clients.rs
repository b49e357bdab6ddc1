//! Requests as real clients and models send them.

use super::client::{Client, eventually, served};
use agentcli_tests::{Sandbox, TMPDIR};
use serde_json::json;
use std::io::Write;
use std::process::Stdio;

fn faults(w: &Sandbox) -> Client {
    Client::greet(w.command(env!("CARGO_BIN_EXE_faults")).args(["mcp", "--cwd=."]))
}

/// The response's line, for arguments that no `Value` could hold.
fn count(client: &mut Client, arguments: &str) -> String {
    client.write(format!(r#"{{"jsonrpc":"2.0","id":9,"method":"tools/call","params":{{"name":"count","arguments":{arguments}}}}}"#));
    client.read_line()
}

#[test]
fn no_number_is_silently_rounded() {
    let w = Sandbox::new(&[]);
    let mut client = faults(&w);
    for (given, structured) in [
        (r#"{"float":0.9999999999999999}"#, r#""float":0.9999999999999999,"#),
        (r#"{"float":0.10000000000000001}"#, r#""float":0.1,"#),
        (r#"{"float":100000000000000000}"#, r#""float":1e+17,"#),
        (
            r#"{"huge":[9007199254740991,"9007199254740992","18446744073709551617"]}"#,
            r#""huge":[9007199254740991,"9007199254740992","18446744073709551617"]"#,
        ),
        (r#"{"huge":"[1234567890123456789]"}"#, r#""huge":["1234567890123456789"]"#),
    ] {
        let response = count(&mut client, given);
        assert!(response.contains(structured), "{response}");
    }
    for given in [
        r#"{"huge":[1,18446744073709551617]}"#,
        r#"{"huge":[9007199254740993.0]}"#,
        // What a JavaScript host makes of 1234567890123456789, and what one in Go may.
        r#"{"huge":[1234567890123456800]}"#,
        r#"{"huge":[1.2345678901234568e18]}"#,
        r#"{"float":1e999}"#,
        r#"{"float":1e-999}"#,
        r#"{"huge":"[18446744073709551617]"}"#,
    ] {
        let response = count(&mut client, given);
        assert!(
            response.contains("which would be rounded") && response.contains("ARG_ERROR"),
            "{response}"
        );
    }
}

#[test]
fn a_long_id_is_a_string_wherever_an_answer_holds_it() {
    let w = Sandbox::new(&[]);
    let id = "1234567890123456789";
    let failed = faults(&w).call("count", json!({"huge": [id], "fail": true}));
    assert_eq!(failed.json["data"]["huge"], json!([id]));
    assert_eq!(failed.json["error"]["context"]["huge"], json!([id]));

    let mut adopted = Client::greet(w.command(env!("CARGO_BIN_EXE_declaring")).arg("--mcp"));
    let answer = adopted.call("get", json!({"text": [format!("[{id}, -{id}, 7]")]}));
    assert_eq!(answer.data()["json"], json!([id, format!("-{id}"), 7]));
}

#[test]
fn the_quotes_around_long_ids_count_against_the_cap() {
    let w = Sandbox::new(&[]);
    let mut server = w.command(env!("CARGO_BIN_EXE_faults"));
    let mut client = Client::greet(server.arg("mcp").env(TMPDIR, w.root()));
    let ids = vec!["1234567890123456789"; 500];
    let answer = client.call("count", json!({"huge": ids, "max_output": 5000}));
    assert_eq!(answer.data()["huge"][0], ids[0]);
    assert!(answer.json.to_string().len() <= 5000);
}

#[test]
fn a_value_may_come_as_its_json_text() {
    let w = Sandbox::new(&["f"]);
    let mut client = Client::start(&w, &["mcp"]);
    assert_eq!(
        client.call("remove", json!({"path": "f", "dry_run": "true"})).meta()["dry_run"],
        true
    );
    let echoed = client.call("echo", json!({"tag": r#"["a","b"]"#, "verbose": "2", "number": "-3", "ratio": "null", "text": "[1]", "colour": "false"}));
    let seen = ["tag", "number", "ratio", "text", "colour"].map(|name| echoed.data()[name].clone());
    assert_eq!(seen, [json!(["a", "b"]), json!(-3), json!(null), json!("[1]"), json!(false)]);
    assert_eq!(client.call("numbers", json!(r#"{"count": 2}"#)).data(), &json!([0, 1]));
    client.call("echo", json!({"tag": "a"})).refused("`tag` must be a list", "input schema");
}

#[test]
fn a_zero_does_not_lift_the_operators_limit() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp", "--max-output", "2000", "--timeout", "2s"]);
    assert_eq!(
        client.call("numbers", json!({"count": 5000, "max_output": 0})).meta()["truncated"],
        true
    );
    client.call("wait", json!({"until": "never", "timeout": "0"})).error(10, "TIMEOUT");
    let long = "x".repeat(40_000);
    for arguments in [json!({"cwd": long}), json!({&long: 1}), json!({"cwd": [], &long: 1})] {
        assert!(client.call("look", arguments).json.to_string().len() < 2000);
    }
}

#[test]
fn a_missing_allowed_directory_is_only_warned_of() {
    let w = Sandbox::new(&["p/"]);
    let mut client = Client::start(&w, &["mcp", "--allow", "p", "--allow", "gone"]);
    let answer = client.call("look", json!({"cwd": "p"}));
    assert!(answer.json["ok"] == true && answer.stderr.contains(&w.at("gone")), "{answer:?}");
    client.call("look", json!({})).refused("outside the allowed", "Stay under");
}

#[test]
fn unicode_line_breaks_are_escaped() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp"]);
    client.begin("echo", &json!({"text": "a\u{2028}b"}));
    assert!(!client.read_line().contains('\u{2028}'));
}

#[test]
#[cfg(unix)] // It looks into a pipe.
fn a_client_that_never_reads_holds_up_its_calls_but_not_the_exit() {
    let w = Sandbox::new(&[]);
    let mut server = served(&w, &["mcp"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut stdin = server.stdin.take().unwrap();
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let mut call = |id: usize, name: &str, arguments| {
        let params = json!({"name": name, "arguments": arguments, "_meta": meta});
        writeln!(
            stdin,
            "{}",
            json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
        )
        .unwrap();
    };
    // The answer has the text twice, which fills the backlog.
    call(1, "echo", json!({"text": "x".repeat(3 << 20), "max_output": 0}));
    eventually(|| rustix::io::ioctl_fionread(server.stdout.as_ref().unwrap()).unwrap() > 0);
    call(2, "shell", json!({"script": "touch ran"}));
    drop(stdin);
    eventually(|| server.try_wait().unwrap().is_some());
    assert!(!w.path("ran").exists());
}
