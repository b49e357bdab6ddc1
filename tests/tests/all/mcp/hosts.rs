//! Names, input schemas and refusals, as real hosts and their models need them.

use super::client::{Client, offered, served, tools};
use agentcli_tests::{Sandbox, assert_hosts_accept};
use serde_json::json;

#[test]
fn hosts_accept_the_tools_of_every_fixture() {
    let w = Sandbox::new(&[]);
    let mut servers = vec![offered(&w, "", &["mcp"]), offered(&w, "adopted", &["--mcp"])];
    servers.extend([served(&w, &["mcp"]), served(&w, &["mcp"])]);
    servers.last_mut().unwrap().env("SERVED_ALONE", "1");
    for variant in ["", "wrapper", "own-names", "inferring", "cargo", "cargo-dropping"] {
        servers.push(w.command(env!("CARGO_BIN_EXE_adopted")));
        servers.last_mut().unwrap().arg("--mcp").env("ADOPTED", variant);
    }
    for derived in [
        env!("CARGO_BIN_EXE_faults"),
        env!("CARGO_BIN_EXE_lists"),
        env!("CARGO_BIN_EXE_people"),
        env!("CARGO_BIN_EXE_unseen"),
    ] {
        servers.push(w.command(derived));
        servers.last_mut().unwrap().arg("mcp");
    }
    for server in &mut servers {
        let listed = Client::greet(server).ask("tools/list", &json!({}));
        assert_hosts_accept(listed["result"]["tools"].as_array().unwrap());
    }
}

#[test]
fn each_name_leads_to_its_own_command() {
    let w = Sandbox::new(&[]);
    let mut client = Client::greet(&mut offered(&w, "adopted", &["--mcp"]));
    let mut listed = tools(&mut client);
    listed.remove("paint");
    let mut ran = |name: &str| client.call(name, json!({})).data()["stdout"].to_string();
    let mut commands: Vec<_> = listed.keys().map(|name| ran(name)).collect();
    commands.sort();
    commands.dedup();
    assert_eq!(commands.len(), 8, "{commands:?}");
    let migrate = listed.keys().find(|name| name.starts_with("db_migrate_")).unwrap();
    for (name, command) in [
        ("remote_add", "remote_add"),
        // Clients store names, so this one may never change.
        ("remote_add_022d4890", "remote add"),
        ("remote_show", "remote show"),
        (migrate.as_str(), "db:migrate"),
    ] {
        assert_eq!(ran(name), format!("\"{command}\\n\""));
    }
    assert_eq!(listed["remote_show"]["description"], "Run `offered remote show`");

    let mut narrowed =
        Client::greet(&mut offered(&w, "adopted", &["--mcp", "--only", "remote.add"]));
    assert_eq!(tools(&mut narrowed).keys().collect::<Vec<_>>(), ["remote_add_022d4890"]);
}

#[test]
fn a_call_by_the_name_of_a_command_is_refused_with_the_name_of_its_tool() {
    let w = Sandbox::new(&[]);
    let mut client = Client::greet(&mut offered(&w, "adopted", &["--mcp"]));
    let listed = tools(&mut client);
    let migrate = listed.keys().find(|name| name.starts_with("db_migrate_")).unwrap();
    for (name, advice) in [
        ("remote.show", "that command is the tool `remote_show`".to_owned()),
        // `remote_add` is another command's tool.
        ("remote.add", "that command is the tool `remote_add_022d4890`".to_owned()),
        ("db:migrate", format!("that command is the tool `{migrate}`")),
        ("remote.no_such", "tools/list names them all".to_owned()),
    ] {
        let response = client.ask("tools/call", &json!({"name": name, "arguments": {}}));
        assert_eq!(response["error"]["code"], -32602, "{response}");
        assert_eq!(response["error"]["message"], format!("there is no tool `{name}`; {advice}"));
    }
}

#[test]
fn an_input_schema_has_the_limits_that_clap_knows() {
    let w = Sandbox::new(&[]);
    let listed = tools(&mut Client::greet(&mut offered(&w, "", &["mcp"])));
    let bounded = &listed["bounded"]["inputSchema"]["properties"];
    let byte = json!({"type": "integer", "minimum": 0, "maximum": 255});
    for (name, schema) in [
        ("level", json!({"type": "integer", "minimum": -128, "maximum": 127, "default": 3})),
        ("jobs", json!({"type": "integer", "minimum": 1, "maximum": 65535})),
        ("bytes", json!({"type": "integer", "minimum": 0})),
        ("point", json!({"type": "array", "items": byte, "minItems": 2, "maxItems": 3})),
    ] {
        assert_eq!(bounded[name], schema, "{name}");
    }
    let listed = tools(&mut Client::start(&w, &["mcp"]));
    let pair = &listed["echo"]["inputSchema"]["properties"]["pair"];
    assert!(pair["minItems"] == 2 && pair["maxItems"].is_null(), "it may be repeated: {pair}");
    assert_eq!(pair["description"], "Give the items in groups of 2.");
}

#[test]
fn an_argument_with_too_long_a_name_answers_to_both() {
    const FIELD: &str = "a_field_whose_name_goes_on_and_on_for_longer_than_any_host_would_accept";
    let w = Sandbox::new(&[]);
    let mut client = Client::greet(&mut offered(&w, "", &["mcp"]));
    let listed = tools(&mut client);
    let mut names = listed["bounded"]["inputSchema"]["properties"].as_object().unwrap().keys();
    for name in [names.find(|name| name.starts_with("a_field")).unwrap(), FIELD] {
        assert_eq!(client.call("bounded", json!({name: "x"})).data()[FIELD], "x");
    }
}

#[test]
fn an_option_is_used_without_its_value_through_a_switch() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp"]);
    assert_eq!(client.call("echo", json!({"maybe_alone": true})).data()["maybe"], "auto");
    let valued = client.call("echo", json!({"maybe_alone": false, "maybe": "x"}));
    assert_eq!(valued.data()["maybe"], "x");
    client.call("echo", json!({"maybe_alone": true, "maybe": "x"})).refused("`maybe_alone`", "one");
}

#[test]
fn a_refusal_names_the_argument_as_the_client_wrote_it() {
    let w = Sandbox::new(&[]);
    let mut derived = Client::greet(&mut offered(&w, "", &["mcp"]));
    let mut adopted = Client::greet(&mut offered(&w, "adopted", &["--mcp"]));
    for (tool, arguments, message) in [
        ("bounded", json!({"level": 300}), "'300' for 'level': 300 is not in -128..=127"),
        (
            "bounded",
            json!({"level": [1]}),
            "`level` must be an integer from -128 to 127, but is [1]",
        ),
        ("bounded", json!({"point": [1, 2, 3, 4, 5, 6]}), "`point` must be a list of 2 to 3 items"),
        ("bounded", json!({"max_output": 5}), "max_output 5 leaves no room"),
        ("bounded", json!({"timeout": "soon"}), "'soon' for timeout"),
        ("bounded", json!({"cwd": "gone"}), "cwd path does not exist"),
        ("erase", json!({}), "were not provided: path"),
        ("erase", json!({"path": "gone"}), "path does not exist"),
        ("paint", json!({}), "were not provided: wall"),
        (
            "paint",
            json!({"wall": "w", "shade": "rde"}),
            "`shade` must be one of red, green, but is \"rde\"",
        ),
        ("paint", json!({"wall": "w", "coats": 256}), "`coats` must be an integer from 0 to 255"),
        (
            "paint",
            json!({"wall": "w", "coats": 1, "is_dry": true}),
            "'coats' cannot be used with 'is_dry'",
        ),
    ] {
        let answer =
            if tool == "paint" { &mut adopted } else { &mut derived }.call(tool, arguments);
        answer.error(2, "ARG_ERROR");
        assert!(answer.message().contains(message), "no {message:?} in {answer:?}");
        assert!(
            !format!("{} {}", answer.message(), answer.suggestion()).contains("--"),
            "{answer:?}"
        );
    }
}
