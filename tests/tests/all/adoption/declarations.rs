//! What an adopted tool says of its switches, its exits and its JSON.

use super::printed;
use crate::mcp::client::{Client, tools};
use agentcli_tests::{Answer, Run, Sandbox, TMPDIR, assert_hosts_accept, spec};
use serde_json::{Value, json};
use std::fs;
use std::process::Command;

fn declaring(w: &Sandbox, args: &[&str]) -> Command {
    let mut command = w.command(env!("CARGO_BIN_EXE_declaring"));
    command.args(args).env(TMPDIR, w.root());
    command
}

#[test]
fn a_safe_switch_gives_a_tool_that_always_passes_it() {
    let w = Sandbox::new(&["f"]);
    let mut client = Client::greet(&mut declaring(&w, &["--mcp", "--read-only"]));
    let listed = tools(&mut client);
    assert_eq!(
        listed.keys().collect::<Vec<_>>(),
        ["clean_dry_run", "fmt_check", "get", "lint", "look"]
    );
    assert_hosts_accept(&listed.values().cloned().collect::<Vec<_>>());
    let tool = &listed["fmt_check"];
    assert_eq!(tool["annotations"]["readOnlyHint"], true);
    assert!(tool["description"].as_str().unwrap().contains("`--check`"));

    assert_eq!(client.call("fmt_check", json!({"file": "f"})).data()["exit_code"], 0);
    assert_eq!(client.call("clean_dry_run", json!({})).data()["stdout"], "dry: true\n");
    client.call("fmt_check", json!({"file": "f", "check": false})).error(2, "ARG_ERROR");
    client.call("fmt_check", json!({"file": "f", "no_check": true})).error(2, "ARG_ERROR");
    let by_path = client.ask("tools/call", &json!({"name": "fmt", "arguments": {"file": "f"}}));
    assert!(by_path["error"].is_object(), "{by_path}");
    assert_eq!(fs::read_to_string(w.path("f")).unwrap(), "f\n");

    let mut client = Client::greet(&mut declaring(&w, &["--mcp", "--only", "fmt,clean"]));
    let listed = tools(&mut client);
    assert_eq!(listed.keys().collect::<Vec<_>>(), ["clean", "clean_dry_run", "fmt", "fmt_check"]);
    client.call("clean", json!({})).error(2, "CONFIRMATION_REQUIRED");
    client.call("fmt", json!({"file": "f"})).data();
    assert_eq!(fs::read_to_string(w.path("f")).unwrap(), "formatted");
}

#[test]
fn a_tool_offers_no_option_that_no_call_of_it_could_use() {
    let w = Sandbox::new(&[]);
    let listed = tools(&mut Client::greet(&mut declaring(&w, &["--mcp"])));
    let has = |tool: &str, name: &str| listed[tool]["inputSchema"]["properties"][name].is_object();
    for name in ["backup", "now", "all"] {
        assert!(has("clean", name) && !has("clean_dry_run", name), "{name}");
    }
    assert!(has("clean_dry_run", "keep") && has("clean_dry_run", "trace"));
    assert!(has("fmt", "no_check") && !has("fmt_check", "no_check") && has("fmt_check", "report"));
    assert!(has("lint", "exit") && !has("lint", "pretty"), "it needs an option that is hidden");
}

#[test]
fn a_unit_test_can_check_the_declarations() {
    let command = || clap::Command::new("t").subcommand(clap::Command::new("renamed"));
    agentcli::adopt(command).safe(["renamed"]).debug_assert();
    let checked =
        std::panic::catch_unwind(|| agentcli::adopt(command).safe(["list"]).debug_assert());
    let message = checked.unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains(r#""list""#) && message.contains("renamed"), "{message}");
}

#[test]
fn a_switch_of_a_group_covers_its_commands() {
    let w = Sandbox::new(&[]);
    let mut server = declaring(&w, &["--mcp", "--read-only"]);
    let listed = tools(&mut Client::greet(server.env("ALSO", "safe:--trace")));
    assert!(listed.contains_key("change_trace") && listed.contains_key("clean_trace"));
    assert!(!listed.contains_key("lint_trace"), "it is safe already");
    assert!(!listed.contains_key("lint_deep_trace"), "`lint` runs by itself, so it is no group");
}

#[test]
fn the_schema_and_the_skill_tell_of_each_declaration() {
    let w = Sandbox::new(&[]);
    let manifest = declaring(&w, &["--schema"]).answer();
    spec::MANIFEST.assert_valid(manifest.data());
    let skill = printed(&mut declaring(&w, &["--skill"]));
    for (command, said) in [
        ("fmt", "With `--check` it is safe"),
        ("lint", "exit 1 is no failure: problems were found"),
        ("lint.deep", "exit 1 is no failure"),
        ("get", "`data.json`"),
    ] {
        let description = manifest.data()["commands"][command]["description"].as_str().unwrap();
        assert!(description.contains(said) && skill.contains(said), "{description}\n{skill}");
    }
    assert!(skill.contains("read both `data.stdout` and `data.stderr`"), "{skill}");
}

#[test]
fn a_hidden_argument_is_kept_for_people() {
    let w = Sandbox::new(&[]);
    for args in [&["--schema"][..], &["lint", "--schema"], &["--skill"]] {
        let text = printed(&mut declaring(&w, args));
        assert!(text.contains("exit") && !text.contains("dump-config"), "{text}");
    }
    let mut client = Client::greet(&mut declaring(&w, &["--mcp"]));
    let listed = tools(&mut client);
    let has = |tool: &str, name: &str| listed[tool]["inputSchema"]["properties"][name].is_object();
    assert!(!has("lint", "dump_config") && !has("lint_deep", "dump_config"));
    assert!(!has("get", "trace") && has("lint", "trace"));
    client.call("lint", json!({"dump_config": true})).error(2, "ARG_ERROR");

    assert!(printed(&mut declaring(&w, &["lint", "--help"])).contains("--dump-config"));
    declaring(&w, &["--json", "lint", "--dump-config"]).answer().data();
}

#[test]
fn a_normal_exit_is_ok_only_in_an_envelope() {
    let w = Sandbox::new(&[]);
    let found =
        json!({"exit_code": 1, "meaning": "problems were found", "stdout": "", "stderr": ""});
    assert_eq!(*declaring(&w, &["--json", "lint", "--exit=1"]).answer().data(), found);
    assert_eq!(*declaring(&w, &["--json", "lint", "--exit=1", "deep"]).answer().data(), found);
    let mut client = Client::greet(&mut declaring(&w, &["--mcp"]));
    assert_eq!(*client.call("lint", json!({"exit": 1})).data(), found);

    declaring(&w, &["--json", "lint", "--exit=3"]).answer().error(1, "COMMAND_FAILED");
    let relayed = declaring(&w, &["--cwd=.", "lint", "--exit=1"]).status().unwrap();
    assert_eq!(relayed.code(), Some(1));
    let mut mistyped = declaring(&w, &["--json", "lint", "--nonsense"]);
    mistyped.env("ALSO", "exit:").answer().error(2, "ARG_ERROR");
}

#[test]
fn json_is_asked_for_and_arrives_as_json() {
    let w = Sandbox::new(&[]);
    let get = |args: &[&str]| declaring(&w, &[&["--json", "get"], args].concat()).answer();
    let parts = |answer: Answer| (answer.data()["json"].clone(), answer.data()["stdout"].clone());
    for (text, json) in [
        ("{\n  \"a b\": [1, \"\\\" \"]\r\n}\n", json!({"a b": [1, "\" "]})),
        ("\u{feff}7", json!(7)),
    ] {
        assert_eq!(parts(get(&[text])), (json.clone(), json!("")));
        assert_eq!(parts(get(&["--output=json", text])), (json.clone(), json!("")));
        let mut client = Client::greet(&mut declaring(&w, &["--mcp"]));
        assert_eq!(parts(client.call("get", json!({"text": [text]}))), (json, json!("")));
    }
    for (args, text) in [
        (&["1 2"][..], "1 2"),
        (&["{}\ndone"], "{}\ndone"),
        (&["{}\n{}\n"], "{}\n{}\n"),
        (&[""], ""),
        (&["--output=yaml", "1"], "as yaml"),
        (&["--quiet", "1"], "as usual"),
    ] {
        assert_eq!(parts(get(args)), (Value::Null, json!(text)), "{args:?}");
    }
    assert_eq!(declaring(&w, &["--cwd=.", "get", "1"]).output().unwrap().stdout, b"as usual");
    let exact = printed(&mut declaring(&w, &["--json", "get", r#"{"z": 1.10, "a": 1e400}"#]));
    assert!(exact.contains(r#""json":{"z":1.10,"a":1e400}"#), "{exact}");
}

#[test]
fn lines_of_json_are_a_list_however_many_they_are() {
    let w = Sandbox::new(&[]);
    let get = |args: &[&str]| {
        let mut command = declaring(&w, &["--json", "get"]);
        command.args(args).env("ALSO", "lines:get").answer().data().clone()
    };
    for (text, list) in [
        ("", json!([])),
        ("{\"a\": 1}\n", json!([{"a": 1}])),
        ("[1]", json!([[1]])),
        ("\u{feff}{\"a\":1}\r\n\r\n{\"a\":2}\r\n", json!([{"a": 1}, {"a": 2}])),
    ] {
        assert_eq!(get(&[text]), json!({"exit_code": 0, "json": list, "stdout": "", "stderr": ""}));
    }
    assert_eq!(get(&["{}\ndone"]), json!({"exit_code": 0, "stdout": "{}\ndone", "stderr": ""}));
}

#[test]
fn json_that_a_cap_must_cut_stays_text() {
    let w = Sandbox::new(&[]);
    for count in [500, 3000] {
        let lines = "[1]\n".repeat(count);
        let mut get = declaring(&w, &["--json", "--max-output=1500", "get", &lines]);
        let cut = get.env("ALSO", "lines:get").answer();
        assert!(cut.data().get("json").is_none() && cut.meta()["truncated"] == true);
        assert!(cut.data()["stdout"].as_str().unwrap().starts_with("[1]\n[1]\n"));
    }
}

#[test]
fn a_declaration_that_names_nothing_is_reported_and_the_tool_still_runs() {
    let w = Sandbox::new(&[]);
    for (also, said) in [
        ("safe:fmt --chekc", "--chekc"),
        ("safe:fmt --report", "takes a value"),
        ("safe:fnt --check", "\"fnt\""),
        ("exit:fmt --check", "only a command"),
        ("hide:lint --check", "--check"),
        ("exit:lnit", "\"lnit\""),
        ("json:lint", "--output"),
    ] {
        let answer = declaring(&w, &["--schema"]).env("ALSO", also).answer();
        answer.error(1, "GENERAL_ERROR");
        assert!(answer.message().contains(said), "{also}: {answer:?}");
        declaring(&w, &["--json", "lint"]).env("ALSO", also).answer().data();
    }
}

#[test]
fn a_faulty_destructive_declaration_lets_nothing_run_under_an_envelope() {
    let w = Sandbox::new(&[]);
    for (also, said) in [("destructive:lnit", "\"lnit\""), ("destructive:fmt --report", "a value")]
    {
        let answer = declaring(&w, &["--json", "lint"]).env("ALSO", also).answer();
        assert!(answer.json["ok"] == false && answer.message().contains(said), "{answer:?}");
        assert!(declaring(&w, &["--cwd=.", "lint"]).env("ALSO", also).status().unwrap().success());
    }
}

#[test]
fn the_clap_command_has_our_flags() {
    let help = printed(declaring(&Sandbox::new(&[]), &[]).env("ALSO", "help:"));
    assert!(["--cwd", "--mcp", "--trace"].iter().all(|flag| help.contains(flag)), "{help}");
}

#[test]
fn allow_checks_what_clap_knows_to_be_a_path_and_names_the_rest() {
    let w = Sandbox::new(&["p/f", "outside"]);
    let mut client = Client::greet(&mut declaring(&w, &["--cwd=p", "--mcp", "--allow=."]));
    for report in ["../outside", &w.at("outside"), "~/outside"] {
        let answer = client.call("fmt_check", json!({"file": "f", "report": report}));
        answer.refused("`report`", "Stay under");
    }
    let said = client.call("fmt", json!({"file": "f", "report": "-"})).stderr;
    assert!(said.contains("`script`") && !said.contains("`report`"), "{said}");
    assert!(w.path("p/-").exists() && fs::read(w.path("outside")).unwrap() == b"outside\n");

    let mut server = declaring(&w, &["--mcp", "--allow=.", "--only=fmt"]);
    let said = Client::greet(&mut server).call("fmt", json!({"file": "f"})).stderr;
    assert!(!said.contains("--allow"), "{said}");
}
