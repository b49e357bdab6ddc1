//! Pages and progress.

use super::client::Client;
use agentcli_tests::{Sandbox, TMPDIR, eventually};
use serde_json::{Value, json};

fn serve(w: &Sandbox, args: &[&str]) -> Client {
    Client::greet(
        w.command(env!("CARGO_BIN_EXE_lists")).arg("mcp").args(args).env(TMPDIR, w.root()),
    )
}

#[test]
fn pages_fit_what_hosts_accept_and_their_cursors_lose_nothing() {
    let w = Sandbox::new(&[]);
    for (args, most) in [(&[][..], 40_000), (&["--max-output", "90000"], 90_000)] {
        let (mut client, mut seen, mut cursor, mut longest) =
            (serve(&w, args), Vec::new(), json!(""), 0);
        while !cursor.is_null() {
            let arguments = json!({"up_to": 300, "sizes": [900], "limit": 0, "cursor": cursor, "fields": ["n", "text"]});
            let answer = client.call("count", arguments);
            longest = longest.max(answer.json.to_string().len());
            seen.extend(
                answer.data().as_array().unwrap().iter().map(|item| item["n"].as_u64().unwrap()),
            );
            cursor = answer.meta()["pagination"]["next_cursor"].clone();
        }
        assert!((most - 2000..most).contains(&longest), "{longest}");
        assert_eq!(seen, (0..300).collect::<Vec<_>>());
    }
}

#[test]
fn what_a_changing_command_returns_beyond_its_page_is_saved() {
    let w = Sandbox::new(&[]);
    let answer = serve(&w, &[]).call("change", json!({"up_to": 5, "limit": 2}));
    let saved: Value = serde_json::from_slice(
        &std::fs::read(answer.meta()["full_output"].as_str().unwrap()).unwrap(),
    )
    .unwrap();
    assert_eq!(
        [answer.data(), &saved["data"]].map(|items| items.as_array().unwrap().len()),
        [2, 5]
    );
}

#[test]
#[cfg(unix)] // Signals.
fn a_call_that_is_stopped_keeps_its_items() {
    let w = Sandbox::new(&[]);
    let mut client = serve(&w, &[]);
    client.begin("count", &json!({"up_to": 2, "then": "hang"}));
    eventually("it hangs", || w.path("hanging").exists());
    let server = rustix::process::Pid::from_child(&client.process);
    rustix::process::kill_process(server, rustix::process::Signal::TERM).unwrap();
    let (_, answer) = client.answer();
    answer.error(143, "CANCELLED");
    assert_eq!(answer.json["data"][1]["n"], 1);
}

#[test]
fn a_token_gets_progress_that_only_grows_and_a_beat_in_a_silence() {
    let w = Sandbox::new(&[]);
    let mut client = serve(&w, &[]);
    let call = json!({"name": "work", "arguments": {"steps": ["a", "b", "c"], "cwd": w.root()}, "_meta": {"progressToken": "t"}});
    client.write(
        json!({"jsonrpc": "2.0", "id": "call", "method": "tools/call", "params": call}).to_string(),
    );
    let next = || client.read()["params"].clone();
    assert_eq!(
        next(),
        json!({"progressToken": "t", "progress": 1.0, "total": 3.0, "message": "a\\u{1b}"})
    );
    let beat = next();
    assert!(beat["progress"].as_f64() > Some(1.0) && beat["message"] == "a\\u{1b}", "{beat}");
    w.write("c", "").write("a", "");
    while next()["progress"] != 2.0 {}
    w.write("b", "");
    while client.read()["id"] != "call" {}

    // The next message is this answer, so nothing came after the last one, or without a token.
    assert_eq!(*client.call("work", json!({"steps": ["a"]})).data(), json!(["a"]));
}
