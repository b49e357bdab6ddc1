//! Where a call works, and where it may.

use super::client::{Client, served};
use agentcli_tests::Sandbox;
use serde_json::json;

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_call_into_a_worktree_uses_its_files_and_its_config() {
    let w = Sandbox::new(&["main/shared.txt"]);
    w.write("main/served.toml", "label = 'main'\nnotes = 'notes'").repository("main", "Tester");
    w.git("main", &["worktree", "add", "-q", "-b", "topic", "../wt"]);
    w.write("wt/served.toml", "label = 'topic'\nnotes = 'notes'").write("wt/src/only-here", "");
    // As when the client itself was started by a git hook.
    let mut server = served(&w, &["mcp"]);
    let mut client =
        Client::greet(server.current_dir(w.path("main")).env("GIT_DIR", w.path("main/.git")));

    let there = client.call("look", json!({"cwd": w.at("wt/src")}));
    let config = json!({"label": "topic", "notes": w.at("wt/notes")});
    assert_eq!(*there.data(), json!({"files": [w.at("wt/src/only-here")], "config": config}));
    assert_eq!(there.meta()["project_root"], w.at("wt"));
    assert_eq!(there.meta()["config_sources"], json!([w.at("wt/served.toml")]));

    let commit = json!({"cwd": w.at("wt"), "script": "git commit -qam Topic"});
    assert_eq!(client.call("shell", commit).data()["value"], true);
    let subject = |dir| w.git(dir, &["log", "-1", "--format=%s"]);
    assert_eq!((&*subject("wt"), &*subject("main")), ("Topic", "Start"));

    let here = client.call("look", json!({}));
    assert_eq!(here.data()["config"]["label"], "main");
    assert_eq!(here.meta()["cwd"], w.at("main"));
}

#[test]
fn a_relative_cwd_is_taken_from_the_servers_base() {
    let w = Sandbox::new(&["base/sub/", "base/-x/", "sub/"]);
    let mut client = Client::start(&w, &["mcp", "--cwd", "base"]);
    // `numbers` has no `--cwd` on the command line.
    for (cwd, base) in [(json!(null), "base"), (json!("sub"), "base/sub"), (json!("-x"), "base/-x")]
    {
        let answer = client.call("numbers", json!({"count": 1, "cwd": cwd}));
        assert_eq!((answer.data(), &answer.meta()["cwd"]), (&json!([0]), &json!(w.at(base))));
    }
    for (cwd, message, fix) in [
        (json!("typo"), "does not exist", "spelling"),
        (json!(""), "empty", "`.`"),
        (json!(1), "string", "input schema"),
    ] {
        assert!(
            client.call("look", json!({"cwd": cwd})).refused(message, fix).meta()["cwd"].is_null()
        );
    }
}

#[test]
fn the_authors_own_flag_is_another_spelling_of_cwd() {
    let w = Sandbox::new(&["a/", "b/"]);
    let mut client = Client::start(&w, &["mcp", "--cwd", "."]);
    for (arguments, base) in
        [(json!({}), ""), (json!({"cwd": "a"}), "a"), (json!({"directory": "b"}), "b")]
    {
        assert_eq!(*client.call("within", arguments).data(), json!([w.at(base)]));
    }
    client.call("within", json!({"cwd": "a", "directory": "b"})).refused("twice", "once");
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn allow_refuses_whatever_lies_outside_before_anything_runs() {
    let w = Sandbox::new(&[
        "a/f",
        "b/",
        "a-old/f",
        "a/out -> ../a-old",
        "a/dangling -> ../a-old/new",
        "a-old/in -> ../a/f",
    ]);
    let mut client = Client::start(&w, &["mcp", "--cwd", "a", "--allow", ".", "--allow", "../b"]);
    let before = w.snapshot("");
    for (tool, arguments) in [
        ("shell", json!({"cwd": "../a-old", "script": "touch ran"})),
        ("shell", json!({"cwd": "out", "script": "touch ran"})),
        ("within", json!({"directory": ".."})),
        ("copy", json!({"from": "../a-old/f", "to": "g"})),
        ("copy", json!({"from": "../a-old/missing", "to": "g"})),
        ("copy", json!({"from": "f", "to": "out/g"})),
        ("copy", json!({"from": "f", "to": "dangling"})),
        ("remove", json!({"path": "../a-old/in", "confirm_destructive": true})),
    ] {
        client.call(tool, arguments).refused("outside the allowed directories", &w.at("b"));
    }
    assert_eq!(w.snapshot(""), before);
    client.call("copy", json!({"cwd": "../b", "from": "../a/f", "to": "g"})).data();
    assert!(w.path("b/g").exists());
}

#[test]
fn a_server_that_cannot_start_says_why_on_stderr_alone() {
    let w = Sandbox::new(&[]);
    for (args, message) in [
        (&["mcp", "--cwd", "typo"][..], "--cwd path does not exist"),
        (&["mcp", "--allow", "typo"], "--allow path does not exist"),
        (&["mcp", "--bogus"], "--bogus"),
        (&["--profile", "x", "mcp"], "does not take --profile"),
    ] {
        let output = served(&w, args).output().unwrap();
        assert_eq!((output.status.code(), &*output.stdout), (Some(2), &[][..]), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}
