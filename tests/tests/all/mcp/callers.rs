//! Secrets, a required directory, and text for stdin.

use super::client::Client;
use agentcli_tests::Sandbox;
use serde_json::{Value, json};
use std::process::Command;

fn people(w: &Sandbox) -> Command {
    let mut command = w.command(env!("CARGO_BIN_EXE_people"));
    command.arg("mcp").env("PEOPLE_KEY", "the-operators-key");
    command
}

fn schema(client: &mut Client, tool: &str) -> Value {
    let list = client.ask("tools/list", &json!({}));
    let mut tools = list["result"]["tools"].as_array().unwrap().iter();
    tools.find(|listed| listed["name"] == tool).unwrap()["inputSchema"].clone()
}

#[test]
fn a_secret_that_the_operator_left_out_is_named_by_its_variable() {
    let w = Sandbox::new(&[]);
    let mut client = Client::greet(people(&w).env_remove("PEOPLE_KEY"));
    client.call("login", json!({})).refused("variable PEOPLE_KEY", "server's environment");
}

#[test]
fn a_parents_global_secrets_are_scrubbed() {
    let w = Sandbox::new(&[]);
    let refused =
        Client::greet(&mut people(&w)).call("remote_push", json!({"own": "the-clients-key"}));
    assert_eq!(refused.message(), r#"Some("[redacted]") Some("[redacted]")"#);
}

#[test]
fn a_secret_with_a_variable_is_the_operators_alone() {
    let w = Sandbox::new(&[]);
    let mut client = Client::greet(&mut people(&w));
    let listed = schema(&mut client, "login").to_string();
    assert!(
        listed.contains("pin")
            && !["key", "24681357", "file"].iter().any(|word| listed.contains(word)),
        "{listed}"
    );
    assert_eq!(client.call("login", json!({})).data()["value"], "the-operators-key");
    client.call("login", json!({"key": "mine"})).refused("no argument `key`", "pin");
    for arguments in [
        json!({"fail": true, "pin": 13_572_468}),
        json!({"pin": "13572468x"}),
        json!({"pin": [13_572_468]}),
    ] {
        let said = client.call("login", arguments).json.to_string();
        assert!(
            said.contains(r#""ok":false"#)
                && !said.contains("13572468")
                && !said.contains("operators"),
            "{said}"
        );
    }
}

#[test]
fn a_required_directory_is_required_by_the_schema_too() {
    let w = Sandbox::new(&["p/"]);
    let mut client = Client::greet(people(&w).arg("--cwd=."));
    assert_eq!(schema(&mut client, "edit")["required"], json!(["cwd"]));
    client.call("edit", json!({})).error(2, "CWD_REQUIRED");
    client.call("edit", json!({"cwd": w.at("p")})).data();
    assert!(w.path("p/edited").exists() && !w.path("edited").exists());
}

#[test]
fn a_preview_gives_a_tool_a_dry_run() {
    let w = Sandbox::new(&[]);
    let answer =
        Client::greet(&mut people(&w)).call("touch", json!({"path": "f", "dry_run": true}));
    assert!(answer.meta()["dry_run"] == true && !w.path("f").exists());
}

#[test]
fn a_call_can_give_text_for_stdin() {
    let w = Sandbox::new(&[]);
    let mut client = Client::greet(&mut people(&w));
    let long = "é\n".repeat(100_000);
    assert_eq!(client.call("cat", json!({"stdin": long})).data()["value"], long);
    client.call("cat", json!({})).refused("no stdin", "pass the text as `stdin`");
}

#[test]
fn advice_names_arguments_and_never_flags() {
    let w = Sandbox::new(&["a/.git/", "b/.git/"]);
    let mut client = Client::greet(&mut people(&w));
    let advice = format!(r#"pass "cwd": {}"#, json!(w.at("b")));
    let warned = client.call("touch", json!({"cwd": "a", "path": w.at("b/f")}));
    assert!(warned.json["warnings"][0]["message"].as_str().unwrap().ends_with(&advice));
    let confined = json!({"cwd": "a", "path": "f", "like": w.at("b/f")});
    client.call("touch", confined).refused("is outside", &advice);
    #[cfg(unix)] // Windows takes `..` as text.
    assert_eq!(
        client.call("touch", json!({"path": "gone/.."})).message(),
        format!("path does not exist: {}", w.at("gone"))
    );

    let mut client = Client::greet(w.command(env!("CARGO_BIN_EXE_faults")).arg("mcp"));
    // The caller's own text is not taken for a flag either.
    let missing = client.call("lint", json!({"paths": ["a --json b"]}));
    assert_eq!(missing.message(), format!("one of paths does not exist: {}", w.at("a --json b")));
}
