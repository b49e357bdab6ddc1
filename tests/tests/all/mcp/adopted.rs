//! `tool --mcp`, for a tool that has only the one line.

use super::client::{Client, eventually};
use agentcli_tests::{Descendant, Sandbox, TMPDIR};
use serde_json::{Value, json};

const ADOPTED: &str = env!("CARGO_BIN_EXE_adopted");

fn serve(w: &Sandbox, variant: &str, args: &[&str]) -> Client {
    Client::greet(
        w.command(ADOPTED)
            .args(args)
            .env("ADOPTED", variant)
            .env("ADOPTED_LOUD", "true")
            .env(TMPDIR, w.root()),
    )
}

#[track_caller]
fn heard(client: &mut Client, tool: &str, arguments: Value) -> String {
    let answer = client.call(tool, arguments);
    answer.data()["stdout"]
        .as_str()
        .unwrap()
        .split_once(": ")
        .unwrap()
        .1
        .trim_end_matches('\n')
        .to_owned()
}

#[test]
fn the_list_follows_what_the_author_declared() {
    let w = Sandbox::new(&[]);
    let list = serve(&w, "", &["--mcp"]).ask("tools/list", &json!({}));
    let tool =
        |name| list["result"]["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name);
    let hint = |name, hint| tool(name).unwrap()["annotations"][hint] == true;
    assert!(
        hint("remote", "readOnlyHint")
            && !hint("remote_show", "readOnlyHint")
            && hint("remote_purge", "destructiveHint")
    );
    assert!(tool("edit").is_none() && tool("edit_again").is_none());
    let names: Vec<_> =
        tool("own").unwrap()["inputSchema"]["properties"].as_object().unwrap().keys().collect();
    assert_eq!(names, ["cwd", "files", "max_output", "own_cwd", "stdin", "timeout", "verbose"]);

    let misnamed = w.command(ADOPTED).arg("--mcp").env("ADOPTED", "misnamed").output().unwrap();
    let said = String::from_utf8_lossy(&misnamed.stderr);
    assert!(
        !misnamed.status.success()
            && said.contains("\"remote.shwo\"")
            && said.contains("\"remote.show\""),
        "{said}"
    );
}

#[test]
fn a_value_reaches_the_tool_as_that_one_value() {
    let w = Sandbox::new(&[]);
    let mut client = serve(&w, "", &["--mcp"]);
    for (mut arguments, expected) in [
        (
            json!({"text": "--cwd=x", "SHORT": "=-h", "tag": ["--json", ""]}),
            "SHORT==-h tag=--json| text=--cwd=x",
        ),
        (json!({"first": "--json", "more": ["--", "-h"]}), "first=--json more=--|-h"),
        (json!({"more": ["b"]}), "first=one more=b"),
        (json!({"many": ["a", "b"], "first": "c"}), "first=c many=a|b"),
        (json!({"maybe": true, "first": "c"}), "first=c maybe="),
        (json!({"split": ["a", "-b"]}), "split=a|-b"),
        (json!({"exec": ["ls", "--json"], "first": "c"}), "exec=ls|--json first=c"),
    ] {
        arguments["loud"] = false.into();
        assert_eq!(heard(&mut client, "echo", arguments), format!("echo {expected}"));
    }
    assert_eq!(
        heard(&mut client, "echo", json!({"verbose": 2})),
        "verbose=2 echo loud=true verbose=2"
    );
    assert_eq!(heard(&mut client, "remote", json!({"group": "show"})), "remote group=show");
    let mut wrapper = serve(&w, "wrapper", &["--mcp"]);
    assert_eq!(
        heard(&mut wrapper, "adopted", json!({"words": ["--cwd", "/", "--mcp"]})),
        "words=--cwd|/|--mcp"
    );
}

#[test]
fn a_value_that_would_be_read_as_something_else_is_refused() {
    let w = Sandbox::new(&[]);
    let mut client = serve(&w, "", &["--mcp"]);
    for (tool, arguments, said) in [
        ("echo", json!({"split": ["a,b"]}), "`split` cannot be \"a,b\""),
        ("echo", json!({"many": ["a", "--loud"]}), "`many` cannot be \"--loud\""),
        ("echo", json!({"exec": ["a", ";", "b"]}), "`exec` cannot be \";\""),
        ("remote_show", json!({"group": "--verbose"}), "`group` cannot be"),
        ("remote_show", json!({"group": "purge"}), "cannot say `group`"),
        ("sh", json!({}), "required arguments"),
    ] {
        let answer = client.call(tool, arguments);
        answer.error(2, "ARG_ERROR");
        assert!(answer.message().contains(said) && answer.meta()["cwd"] == w.at(""), "{answer:?}");
    }
}

#[test]
fn each_call_has_its_own_directory_stdin_and_cap() {
    let w = Sandbox::new(&["p/q/", "outside/"]);
    let mut client = serve(&w, "", &["--cwd", "p", "--mcp", "--allow", "."]);
    let text = "\0é".repeat(50_000);
    let answer = client.call("sh", json!({"cwd": "q", "script": "pwd; wc -c", "stdin": text}));
    assert_eq!(answer.data()["stdout"], format!("{}\n150000\n", w.at("p/q")));
    assert!(answer.stderr.contains("cannot see this tool's path arguments"));
    assert_eq!(client.call("sh", json!({"script": "cat"})).data()["stdout"], "");
    client.call("name", json!({"cwd": "../outside"})).refused("outside the allowed", "Stay under");
    let long = client.call("sh", json!({"script": "seq 100000"}));
    assert!(
        (39_000..40_000).contains(&long.json.to_string().len()) && long.meta()["truncated"] == true
    );
}

#[test]
fn a_destructive_command_needs_confirming_only_over_mcp() {
    let w = Sandbox::new(&[]);
    let mut client = serve(&w, "", &["--mcp"]);
    client.call("remote_purge", json!({"file": "f"})).error(2, "CONFIRMATION_REQUIRED");
    assert_eq!(
        heard(&mut client, "remote_purge", json!({"file": "f", "confirm_destructive": true})),
        "remote purge file=f"
    );
    assert!(
        w.command(ADOPTED)
            .args(["--cwd", ".", "remote", "purge", "f"])
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
fn a_stopped_call_ends_its_worker_and_no_other() {
    let w = Sandbox::new(&[]);
    let mut client = serve(&w, "", &["--mcp"]);
    let [(id, doomed), (_, spared)] = ["doomed", "spared"].map(|name| {
        let id = client.begin(
            "sh",
            &json!({"script": format!("echo {name}; sleep 300 & echo $! > {name}; wait")}),
        );
        (id, Descendant::from_file(&w.path(name)))
    });
    client.notify("notifications/cancelled", &json!({"requestId": id}));
    eventually(|| !doomed.is_alive());
    assert!(spared.is_alive());
    client.close_stdin();
    let (_, stopped) = client.answer();
    assert_eq!(
        (&stopped.error(130, "CANCELLED")["phase"], &stopped.json["data"]["stdout"]),
        (&json!("execution"), &json!("spared\n"))
    );
}

#[test]
#[cfg(target_os = "linux")]
#[cfg_attr(agentcli_other_unix, ignore = "only Linux keeps a replaced program")]
fn calls_go_on_after_the_programs_file_is_replaced() {
    let w = Sandbox::new(&[]);
    assert!(w.command("cp").args([ADOPTED, "tool"]).status().unwrap().success());
    let mut client = Client::greet(w.command(w.path("tool")).arg("--mcp"));
    std::fs::remove_file(w.path("tool")).unwrap();
    w.script("tool", "echo impostor");
    assert_eq!(client.call("name", json!({})).data()["stdout"], format!("{}\n", w.at("tool")));
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn a_cargo_subcommand_serves_too() {
    let w = Sandbox::new(&[&format!("cargo-x -> {ADOPTED}")]);
    for (variant, tool, arguments, expected) in [
        ("cargo", "x", json!({"words": ["--json"]}), "x words=--json"),
        ("cargo-dropping", "adopted", json!({"file": "x"}), "file=x"),
    ] {
        let mut client = Client::greet(
            w.command(w.path("cargo-x"))
                .args(["x", "--mcp", "--timeout", "1h"])
                .env("ADOPTED", variant),
        );
        assert_eq!(heard(&mut client, tool, arguments), expected);
    }
}
