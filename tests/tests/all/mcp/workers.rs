//! Each call has a process of its own.

use super::client::Client;
use agentcli_tests::Sandbox;
use serde_json::json;

fn serve(w: &Sandbox) -> Client {
    Client::greet(w.command(env!("CARGO_BIN_EXE_unseen")).arg("mcp"))
}

#[test]
fn what_a_call_does_to_its_process_affects_no_other() {
    let w = Sandbox::new(&["f", "p/f"]);
    let mut client = serve(&w);
    assert_eq!(
        client.call("read", json!({"cwd": "p", "name": "f", "parsed": "f"})).data()["value"],
        "p/f\np/f\n"
    );
    assert_eq!(
        client.call("abort", json!({})).error(1, "CRASHED")["context"]["signal"],
        if cfg!(windows) { 0xC000_0409_u32.cast_signed() } else { 6 }
    );
    client.call("exit", json!({"status": 3})).error(1, "GENERAL_ERROR");
    for _ in 0..2 {
        assert_eq!(client.call("count", json!({})).data()["value"], "1");
    }
    let long = "é".repeat(200_000);
    assert_eq!(client.call("locate", json!({"names": [long]})).data()[0], w.at(&long));
}

#[test]
fn raw_commands_are_offered() {
    let w = Sandbox::new(&["p/f"]);
    let mut client = serve(&w);
    assert_eq!(client.call("print", json!({"cwd": "p", "file": "f"})).data()["stdout"], "p/f\n");
    client.call("print", json!({"file": "gone"})).refused("does not exist", "spelling");
}
