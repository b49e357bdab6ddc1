//! `mcp --setup`, run by a shell against stand-ins that say what they were given.

use agentcli_tests::Sandbox;
use serde_json::{Value, json};
use std::process::Command;

const PEOPLE: &str = env!("CARGO_BIN_EXE_people");
const SERVED: &str = env!("CARGO_BIN_EXE_served");
const KEY: &str = "the-operators-key";

#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.env("PEOPLE_KEY", KEY).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn each_hosts_line_has_the_program_the_options_and_the_secrets_that_it_would_drop() {
    let w = Sandbox::new(&["it's here/"]);
    let options = ["--allow", "it's here", "--require-cwd", "--max-output", "9000", "--timeout=1m"];
    let given =
        format!("mcp|--allow={}|--require-cwd|--timeout=60s|--max-output=9000|", w.at("it's here"));
    for (host, start) in [
        ("claude", format!("--|{PEOPLE}")),
        ("codex", format!("--env|PEOPLE_KEY={KEY}|--|{PEOPLE}")),
        ("gemini", format!("--scope|user|--env|PEOPLE_KEY=$PEOPLE_KEY|{PEOPLE}|--")),
        ("opencode", format!("--|{PEOPLE}")),
        ("copilot", format!("--|{PEOPLE}")),
    ] {
        let before = w.snapshot("");
        let line = printed(w.command(PEOPLE).args(["mcp", "--setup", host]).args(options));
        assert!(!line.contains(KEY) && w.snapshot("") == before, "{line}");
        let script = format!("{host}() {{ printf '%s|' \"$@\"; }}\n{line}");
        assert_eq!(
            printed(w.command("sh").args(["-c", &script])),
            format!("mcp|add|people|{start}|{given}")
        );
    }
}

#[test]
fn without_a_host_it_prints_them_all_and_the_usual_json() {
    let (w, adopted) = (Sandbox::new(&["p/"]), env!("CARGO_BIN_EXE_adopted"));
    let text = printed(w.command(adopted).args(["--mcp", "--setup", "--cwd", "p", "--read-only"]));
    assert_eq!(text.matches(" mcp add adopted ").count(), 5);
    let block: Value = serde_json::from_str(&text[text.find("\n{").unwrap()..]).unwrap();
    let args = ["--mcp", &format!("--cwd={}", w.at("p")), "--read-only"];
    assert_eq!(
        block,
        json!({"mcpServers": {"adopted": {"command": agentcli_tests::with_drive(adopted), "args": args}}})
    );

    let unknown = w.command(PEOPLE).args(["mcp", "--setup", "clade"]).output().unwrap();
    assert!(
        String::from_utf8_lossy(&unknown.stderr).contains("claude") && unknown.stdout.is_empty()
    );
}

/// The program that `text` gives to other clients.
fn registered_program(text: &str) -> String {
    let block: Value = serde_json::from_str(&text[text.find("\n{").unwrap()..]).unwrap();
    let server = block["mcpServers"].as_object().unwrap().values().next().unwrap();
    server["command"].as_str().unwrap().to_owned()
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn the_program_is_named_by_the_link_that_it_was_run_through() {
    let w = Sandbox::new(&["p/bin/people", "other/people", "current -> bin"]);
    w.link("bin/people", PEOPLE);
    w.link("bin/cargo-x", env!("CARGO_BIN_EXE_adopted"));
    for (script, link) in [
        ("$PWD/bin/people mcp --setup", "bin/people"),
        ("./current/people mcp --setup", "current/people"),
        ("bin/people mcp --setup --cwd p", "bin/people"),
        ("cd p && ../bin/people mcp --setup", "bin/people"),
        ("PATH=$PWD/other:$PWD/bin people mcp --setup", "bin/people"),
        ("PATH=bin people mcp --setup --cwd p", "bin/people"),
        ("ADOPTED=cargo-dropping bin/cargo-x x --mcp --setup --cwd p", "bin/cargo-x"),
    ] {
        let text = printed(w.command("sh").args(["-c", script]));
        assert_eq!(registered_program(&text), w.at(link), "{script}");
    }
}

#[test]
#[cfg(unix)]
fn a_name_that_would_not_start_this_program_gives_way_to_its_file() {
    use std::os::unix::process::CommandExt;
    let w = Sandbox::new(&[]);
    w.script("bin/people", "echo another program");
    for name in ["people", "bin/people", "missing/people", "", "/proc/self/exe"] {
        let mut command = w.command(PEOPLE);
        let text = printed(command.arg0(name).args(["mcp", "--setup"]).env("PATH", w.path("bin")));
        assert_eq!(registered_program(&text), PEOPLE, "{name}");
    }
}

/// What `--setup` prints for `host`, with one of the program's two variables set.
fn with_one_variable(host: &str) -> String {
    let w = Sandbox::new(&[]);
    let text = printed(w.command(SERVED).args(["mcp", "--setup", host]).env("SERVED_TEXT", "ahoy"));
    assert!(!text.contains("ahoy"), "{text}");
    text
}

#[test]
fn gemini_is_given_each_variable_that_is_set_and_no_other() {
    let text = with_one_variable("gemini");
    let (remarks, line) = text.trim_end().rsplit_once('\n').unwrap();
    assert!(line.contains(" --env 'SERVED_TEXT=$SERVED_TEXT' "), "{text}");
    assert!(!line.contains("SERVED_LOUD") && remarks.contains("SERVED_LOUD"), "{text}");
}

#[test]
fn codex_is_told_of_each_variable_and_stores_no_empty_value() {
    let text = with_one_variable("codex");
    let (remarks, line) = text.trim_end().rsplit_once('\n').unwrap();
    assert!(remarks.contains(r#"env_vars = ["SERVED_LOUD","SERVED_TEXT"]"#), "{text}");
    assert!(!line.contains("SERVED_LOUD"), "{text}");
    // PowerShell would put nothing in place of the name.
    assert_eq!(line.contains(r#" --env "SERVED_TEXT=$SERVED_TEXT" "#), cfg!(unix), "{text}");
}

#[test]
fn a_secret_that_is_not_set_is_not_given_an_empty_value() {
    let output = Sandbox::new(&[]).command(PEOPLE).args(["mcp", "--setup"]).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("PEOPLE_KEY") && !text.contains("PEOPLE_KEY="), "{text}");
}

#[test]
fn other_clients_are_told_of_each_variable() {
    let text = with_one_variable("all");
    assert!(text.contains("which must pass on SERVED_LOUD, SERVED_TEXT"), "{text}");
}
