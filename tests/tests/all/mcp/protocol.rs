//! Nothing that a command or a client does disturbs the stream.

use super::client::{Client, served};
use agentcli_tests::Sandbox;
use serde_json::{Value, json};

#[test]
fn a_misbehaving_command_disturbs_neither_the_stream_nor_another_call() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp"]);
    let bystander = client.begin("wait", &json!({"until": "go"}));

    let panicked = client.call("mishap", json!({"kind": "panic"}));
    assert!(panicked.error(1, "PANIC")["message"].as_str().unwrap().contains("on purpose"));
    assert!(client.call("mishap", json!({"kind": "print"})).stderr.contains("stray output"));
    assert_eq!(client.call("mishap", json!({"kind": "read-stdin"})).data()["value"], "");
    let child = client.call("shell", json!({"script": "cat; echo from a child"}));
    assert!(child.data()["value"] == true && child.stderr.contains("from a child"));

    w.write("go", "");
    let (id, answer) = client.answer();
    assert_eq!((id, &answer.json["ok"]), (bystander, &json!(true)));
    client.close_stdin();
    assert!(client.end().success());
}

#[test]
fn a_malformed_or_oversized_request_gets_an_error_and_the_server_lives_on() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp"]);
    let call = |params: &str| {
        format!(r#"{{"jsonrpc":"2.0","method":"tools/call","params":{params},"id":"it"}}"#)
    };
    let huge = "x".repeat(16 << 20);
    let (none, it) = (Value::Null, json!("it"));
    let cases: [(Vec<u8>, i32, &Value); 12] = [
        ("not json".into(), -32700, &none),
        (b"\xff\xfe".into(), -32700, &none),
        (r#"{"jsonrpc":"2.0","id":"#.into(), -32700, &none),
        (call(&("[".repeat(500) + &"]".repeat(500))).into(), -32700, &it),
        ("[]".into(), -32600, &none),
        (r#"{"id":"it"}"#.into(), -32600, &it),
        (r#"{"jsonrpc":"2.0","id":{},"method":"ping"}"#.into(), -32600, &none),
        (r#"{"jsonrpc":"2.0","id":"it","method":"no/such"}"#.into(), -32601, &it),
        (call(r#"{"name":"no_such"}"#).into(), -32602, &it),
        (call(r#"{"name":"echo","arguments":[]}"#).into(), -32602, &it),
        (
            call(&format!(r#"{{"name":"echo","arguments":{{"text":"{huge}"}}}}"#)).into(),
            -32600,
            &it,
        ),
        ((huge + "x").into(), -32600, &none),
    ];
    for (line, code, id) in cases {
        client.write(line);
        let response = client.read();
        assert_eq!((&response["error"]["code"], &response["id"]), (&json!(code), id), "{response}");
        client.call("look", json!({})).data();
    }
}

#[test]
fn what_needs_no_answer_gets_none_even_before_the_handshake() {
    let w = Sandbox::new(&[]);
    let mut client = Client::spawn(&mut served(&w, &["mcp"]));
    client.write("\r");
    client.write(r#"{"jsonrpc":"2.0","id":5,"result":{}}"#);
    client.notify("no/such", &json!({}));
    client.write("\u{feff}{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}\r");
    assert_eq!(client.read(), json!({"jsonrpc": "2.0", "id": 1, "result": {}}));
    client.close_stdin();
    assert!(client.end().success());
    assert_eq!(client.stderr(), "");
}
