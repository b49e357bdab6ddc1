//! What a model gets to see through each of the known agent hosts.

use super::client::{Client, served, tools};
use agentcli_tests::{Sandbox, TMPDIR};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The most that each host was seen to show of a result, and of a failure.
const HOSTS: [(&str, usize, usize); 5] = [
    ("claude-code", 49_900, 10_000),
    ("codex-mcp-client", 13_100, 13_100),
    ("gemini-cli-mcp-client", 39_800, 20_000),
    ("opencode", 51_100, 51_100),
    ("copilot-cli", 20_000, 20_000),
];

#[test]
fn an_answer_a_page_and_a_failure_fit_the_host() {
    let w = Sandbox::new(&[]);
    for (host, most, most_failing) in HOSTS {
        let fills = |answer: &Value, room: usize| {
            let length = answer.to_string().len();
            assert!((room * 3 / 4..=room).contains(&length), "{host} got {length} bytes");
        };
        let mut client = Client::greet_as(host, &mut served(&w, &["mcp"]));
        fills(&client.call("numbers", json!({"count": 50_000})).json, most);

        let mut lists = w.command(env!("CARGO_BIN_EXE_lists"));
        let mut client = Client::greet_as(host, lists.arg("mcp").env(TMPDIR, w.root()));
        let page = client.call("count", json!({"limit": 0}));
        assert!(page.meta()["pagination"]["next_cursor"].is_string());
        fills(&page.json, most);
        let failed = client.call("change", json!({"up_to": 5000, "limit": 0, "then": "fail"}));
        failed.error(3, "BROKE");
        fills(&failed.json, most_failing);
    }
}

#[test]
fn a_limit_that_anyone_has_set_wins_and_other_clients_keep_theirs() {
    let w = Sandbox::new(&[]);
    let is_whole = |client: &str, options: &[&str], cap: Value| {
        let mut client = Client::greet_as(client, served(&w, &["mcp"]).args(options));
        client.call("numbers", json!({"count": 20_000, "max_output": cap})).meta()["truncated"]
            != true
    };
    assert!(!is_whole("copilot-cli", &[], json!(null)) && is_whole("a-script", &[], json!(null)));
    assert!(is_whole("copilot-cli", &["--max-output", "200000"], json!(null)));
    assert!(is_whole("copilot-cli", &[], json!(200_000)) && is_whole("copilot-cli", &[], json!(0)));
}

#[test]
fn the_structured_content_is_the_text_byte_for_byte() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp"]);
    let member = |json: &str, key: &str| {
        serde_json::from_str::<BTreeMap<String, &RawValue>>(json).unwrap()[key].get().to_owned()
    };
    for (tool, arguments) in [("look", json!({})), ("numbers", json!({"count": 5000}))] {
        client.begin(tool, &arguments);
        let result = member(&client.read_line(), "result");
        let text = serde_json::from_str::<Value>(&result).unwrap()["content"][0]["text"].take();
        assert_eq!(text, member(&result, "structuredContent"));
        assert_eq!(text.as_str().unwrap().ends_with("4999]}"), tool == "numbers");
    }
}

#[test]
fn our_arguments_are_lean_and_a_description_names_the_results_keys() {
    let w = Sandbox::new(&[]);
    let look = tools(&mut Client::start(&w, &["mcp"]))["look"].clone();
    let mut ours = look["inputSchema"]["properties"].clone();
    ours.as_object_mut().unwrap().retain(|name, _| name != "verbose" && name != "profile");
    assert!(ours.as_object().unwrap().len() == 4 && ours.to_string().len() <= 204, "{ours}");
    assert!(look["description"].as_str().unwrap().ends_with(". `data` has `config`, `files`."));
}

#[test]
fn a_default_that_a_model_spells_out_conflicts_with_nothing() {
    let w = Sandbox::new(&[]);
    let mut client = Client::greet(w.command(env!("CARGO_BIN_EXE_sited")).arg("mcp"));
    for tail in [json!(20), json!("20")] {
        assert!(client.call("log", json!({"all": true, "tail": tail})).data().is_null());
    }
    assert_eq!(client.call("log", json!({"all": false, "tail": 20})).data()["value"], 20);
    client
        .call("log", json!({"all": true, "tail": 5}))
        .refused("cannot be used", "Leave out `all` or `tail`");
}

#[test]
fn a_cursor_that_the_server_never_gave_is_refused() {
    let w = Sandbox::new(&[]);
    let listed = Client::start(&w, &["mcp"]).ask("tools/list", &json!({"cursor": "made-up"}));
    assert_eq!(listed["error"]["code"], -32602);
}
