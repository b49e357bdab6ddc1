//! An adopted tool's destructive commands, and danger by switch.

use super::suggested_words;
use crate::mcp::client::{Client, tools};
use agentcli_tests::{Run, Sandbox, assert_hosts_accept};
use serde_json::json;
use std::process::Command;

/// `regex` is safe, and destructive with `--force`. `clean` is destructive, and safe with `-n`.
pub(super) fn renamer(w: &Sandbox, line: &str) -> Command {
    let mut command = w.command(env!("CARGO_BIN_EXE_renamer"));
    command.args(line.split_whitespace()).env_remove("RENAMER_FORCE");
    command
}

fn printed(command: &mut Command) -> String {
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

#[test]
fn an_envelope_needs_a_confirmation() {
    let w = Sandbox::new(&["p/"]);
    for (line, expected) in [
        ("--json --cwd p clean", "clean OURS --json"),
        ("regex a --cwd p -vf --json", "regex OURS --json a -vf"),
        ("regex a --check --force --cwd p --json", "regex OURS --json a --check --force"),
        // After the command they would be its values.
        ("--json --cwd p exec -x", "OURS --json exec -x"),
    ] {
        let refused = renamer(&w, line).answer();
        refused.error(2, "CONFIRMATION_REQUIRED");
        assert!(refused.json["data"].is_null() && refused.meta().get("preview_token").is_none());
        assert!(!w.path("p/destroyed").exists(), "{line}");
        let ours = format!("--cwd {} --confirm-destructive", w.word("p"));
        assert_eq!(suggested_words(&refused), expected.replace("OURS", &ours));

        let in_order = expected.replace("OURS", "--cwd p --confirm-destructive");
        renamer(&w, &in_order).env("AI_AGENT", "x").answer().data();
        std::fs::remove_file(w.path("p/destroyed")).unwrap();
    }
}

#[test]
fn a_switch_counts_when_its_variable_sets_it() {
    let w = Sandbox::new(&[]);
    let with = |value| renamer(&w, "regex a --json").env("RENAMER_FORCE", value).answer();
    with("true").error(2, "CONFIRMATION_REQUIRED");
    with("false").data();
    assert!(!w.path("destroyed").exists());
}

#[test]
fn what_destroys_nothing_needs_none() {
    let w = Sandbox::new(&[]);
    for line in
        ["regex a", "regex a --confirm-destructive", "clean -n", "clean --help", "regex -- --force"]
    {
        renamer(&w, "--json").args(line.split(' ')).answer().data();
    }
    assert!(!w.path("destroyed").exists());
}

#[test]
fn without_an_envelope_the_line_means_what_it_did() {
    for line in ["clean", "--cwd . clean", "clean --confirm-destructive"] {
        let w = Sandbox::new(&[]);
        assert!(renamer(&w, line).env("AI_AGENT", "x").status().unwrap().success(), "{line}");
        assert!(w.path("destroyed").exists(), "{line}");
    }
}

#[test]
fn a_known_agent_names_its_directory_and_the_command_first() {
    let w = Sandbox::new(&[]);
    let by_agent = |line| renamer(&w, line).env("AI_AGENT", "x").answer();
    by_agent("clean --json --confirm-destructive").error(2, "CWD_REQUIRED");
    by_agent("--json --cwd . --confirm-destructive clean")
        .refused("before the command", "clean --json");
    assert!(!w.path("destroyed").exists());
}

#[test]
fn a_destructive_switch_is_a_tool_of_its_own() {
    let w = Sandbox::new(&[]);
    let mut client = Client::greet(renamer(&w, "--mcp").env("RENAMER_FORCE", "true"));
    let listed = tools(&mut client);
    assert_hosts_accept(&listed.values().cloned().collect::<Vec<_>>());
    assert_eq!(listed["regex"]["annotations"]["readOnlyHint"], true);
    assert_eq!(listed["regex_force"]["annotations"]["destructiveHint"], true);
    assert!(listed["regex"]["inputSchema"]["properties"]["confirm_destructive"].is_null());

    client.call("regex", json!({"pattern": "a", "force": true})).error(2, "ARG_ERROR");
    client.call("regex", json!({"pattern": "--force"})).data();
    client.call("regex_force", json!({"pattern": "a"})).error(2, "CONFIRMATION_REQUIRED");
    assert!(!w.path("destroyed").exists());
    client.call("regex_force", json!({"pattern": "a", "confirm_destructive": true})).data();
    assert!(w.path("destroyed").exists());

    let read_only = tools(&mut Client::greet(&mut renamer(&w, "--mcp --read-only")));
    assert!(read_only.contains_key("regex") && !read_only.contains_key("regex_force"));
}

#[test]
fn the_schema_and_the_skill_tell_of_the_switch() {
    let w = Sandbox::new(&[]);
    let schema = renamer(&w, "regex --schema").answer();
    let said = "With `--force` it is destructive";
    assert!(schema.data()["description"].as_str().unwrap().contains(said), "{schema:?}");
    for flag in ["force", "confirm-destructive"] {
        assert!(schema.data()["flags"][flag].is_object(), "{schema:?}");
    }
    assert!(printed(&mut renamer(&w, "--skill")).contains(said));
}

#[test]
fn the_skill_puts_the_flags_first_only_where_it_must() {
    let skill = printed(&mut renamer(&Sandbox::new(&[]), "--skill"));
    assert!(skill.contains("renamer COMMAND --cwd /absolute/path/to/project --json"), "{skill}");
    assert!(skill.contains("**destructive; put the flags from above first"), "{skill}");
    assert!(skill.contains("**safe; put `--timeout` first"), "{skill}");
    assert_eq!(skill.matches("first, before the command").count(), 2, "{skill}");
}
