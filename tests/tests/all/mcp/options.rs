//! The server's own options, what it leaves on the disk, and how it fails to start.

use super::client::{Client, offered, served, tools};
use agentcli_tests::{Answer, Sandbox, assert_valid_envelope};
use serde_json::json;
use std::path::Path;
use std::process::Command;

fn names(client: &mut Client) -> String {
    tools(client).keys().cloned().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn failure(server: &mut Command) -> Answer {
    let output = server.output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.stdout.is_empty() && stderr.contains("error: "), "{stderr}");
    let json = serde_json::from_str(stderr.lines().last().unwrap()).expect(&stderr);
    assert_valid_envelope(&json);
    assert_eq!(json["meta"]["exit_code"], output.status.code().unwrap());
    Answer { json, stderr }
}

#[test]
fn only_and_read_only_narrow_the_list_and_the_calls() {
    let w = Sandbox::new(&["f"]);
    for (options, expected) in [
        (&["--only", "look,remote_add", "--only", "light.on"][..], "light_on look remote_add"),
        (&["--only", "light,remote"], "light_off light_on remote"),
        (&["--read-only", "--only", "look,copy"], "look"),
    ] {
        let mut client = Client::start(&w, &[&["mcp"], options].concat());
        assert_eq!(names(&mut client), expected);
    }
    let mut client = Client::start(&w, &["mcp", "--read-only"]);
    assert!(tools(&mut client).values().all(|tool| tool["annotations"]["readOnlyHint"] == true));
    client.call("light_on", json!({"level": 1})).data();
    for name in ["remove", "remote_add"] {
        let call = json!({"name": name, "arguments": {"path": "f", "confirm_destructive": true}});
        assert_eq!(client.ask("tools/call", &call)["error"]["code"], -32602);
    }
    assert!(w.path("f").exists());
}

#[test]
fn require_cwd_holds_every_tool_that_is_not_safe_to_a_named_directory() {
    let w = Sandbox::new(&["p/"]);
    let mut derived = Client::start(&w, &["mcp", "--require-cwd"]).forgetful();
    let listed = tools(&mut derived);
    assert_eq!(listed["shell"]["inputSchema"]["required"], json!(["script", "cwd"]));
    assert_eq!(listed["numbers"]["inputSchema"]["required"], json!(["count"]));
    derived.call("numbers", json!({"count": 1})).data();
    let mut adopted =
        Client::greet(w.command(env!("CARGO_BIN_EXE_adopted")).args(["--mcp", "--require-cwd"]))
            .forgetful();
    for (client, tool) in [(&mut derived, "shell"), (&mut adopted, "sh")] {
        let script = format!("touch {tool}");
        client.call(tool, json!({"script": script, "cwd": null})).error(2, "CWD_REQUIRED");
        client.call(tool, json!({"script": script, "cwd": w.at("p")})).data();
        client.call(tool, json!({"cwd": w.at("p")})).refused("not provided: script", "schema");
        assert!(w.path("p").join(tool).exists() && !w.path(tool).exists());
    }
}

#[test]
fn a_server_that_cannot_start_ends_stderr_with_an_envelope() {
    let w = Sandbox::new(&[]);
    for (options, message, suggestion) in [
        (&["--cwd", "gone"][..], "--cwd path does not exist", "spelling"),
        (&["--allow", "gone", "--json"], "--allow path does not exist", "spelling"),
        (&["--timeout", "soon"], "--timeout", "duration"),
        (&["--read-onyl"], "--read-onyl", "--read-only"),
        (&["--only", "look,lok"], "\"lok\"", "light_on"),
        (&["--only", "copy", "--read-only"], "leaves no tool", "--only"),
    ] {
        failure(served(&w, &["mcp"]).args(options)).refused(message, suggestion);
    }
    failure(&mut offered(&w, "adopted", &["--mcp", "--read-only"]))
        .refused("declared safe", "--only");
    let mut misnamed = w.command(env!("CARGO_BIN_EXE_adopted"));
    failure(misnamed.arg("--mcp").env("ADOPTED", "misnamed")).error(1, "GENERAL_ERROR");

    let clean = served(&w, &["mcp"]).output().unwrap();
    assert!(clean.status.success() && clean.stderr.is_empty(), "{clean:?}");
}

#[test]
#[cfg_attr(windows, ignore = "Wine takes minutes to start a thousand workers")]
fn a_server_keeps_its_newest_thousand_saved_answers() {
    let w = Sandbox::new(&["agentcli-0000000000000000.json"]);
    let mut client = Client::start(&w, &["mcp", "--max-output", "800"]);
    let mut save = |_| client.call("numbers", json!({"count": 300})).meta()["full_output"].clone();
    let saved: Vec<_> = (0..1002).map(&mut save).collect();
    let is_kept = |index: &usize| Path::new(saved[*index].as_str().unwrap()).exists();
    assert_eq!((0..1002).filter(|index| !is_kept(index)).collect::<Vec<_>>(), [0, 1]);
    assert!(w.path("agentcli-0000000000000000.json").exists(), "it is another process's");
}

#[test]
fn no_spelling_of_zero_lifts_the_operators_cap() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp", "--max-output", "1000"]);
    for zero in [json!(0), json!("0"), json!("+0"), json!("000")] {
        let answer = client.call("numbers", json!({"count": 900, "max_output": zero}));
        assert_eq!(answer.meta()["truncated"], true, "{zero}");
    }
}
