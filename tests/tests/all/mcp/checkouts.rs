//! A call that does not say which directory or checkout it means, and `--allow-worktrees`.

use super::client::{Client, tools};
use agentcli_tests::{Answer, Sandbox};
use serde_json::{Value, json};
use std::fs;

const SITED: &str = env!("CARGO_BIN_EXE_sited");
const HOST: &str = "claude-code";

fn repository() -> Sandbox {
    let w = Sandbox::new(&["main/src/f", "main/docs/f"]);
    w.repository("main", "Tester");
    w
}

fn start(w: &Sandbox, client: &str, options: &[&str]) -> Client {
    let mut server = w.command(SITED);
    Client::greet_as(client, server.current_dir(w.path("main")).arg("mcp").args(options))
        .forgetful()
}

/// Expects the refusal, and returns each checkout as `name:branch`.
#[track_caller]
fn listed(w: &Sandbox, answer: &Answer) -> Vec<String> {
    let checkouts = answer.error(2, "CWD_REQUIRED")["context"]["checkouts"].as_array().unwrap();
    assert!(answer.meta().get("cwd").is_none(), "it favours one: {answer:?}");
    let brief = |checkout: &Value| {
        let path = checkout["path"].as_str().unwrap();
        assert!(answer.message().contains(path));
        format!(
            "{}:{}",
            &path[w.at("").len() + 1..],
            checkout["branch"].as_str().unwrap_or_default()
        )
    };
    checkouts.iter().map(brief).collect()
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_servers_own_directory_serves_only_while_its_repository_has_one_checkout() {
    let w = repository();
    let mut client = start(&w, "a-script", &["--cwd", "."]);
    assert_eq!(client.call("find", json!({})).meta()["cwd"], w.at("main"));

    w.worktree("main", "main/inner").worktree("main", "beside");
    w.git("beside", &["switch", "-q", "--detach"]);
    for arguments in [json!({}), json!({"cwd": "."}), json!({"cwd": "inner"})] {
        let refused = client.call("find", arguments);
        assert_eq!(listed(&w, &refused), ["beside:", "main:main", "main/inner:inner"]);
    }
    client
        .call("script", json!({"script": "touch ran", "directory": "."}))
        .error(2, "CWD_REQUIRED");
    assert!(!w.path("main/ran").exists());
    for (tool, arguments) in [
        ("find", json!({"cwd": w.at("main/inner")})),
        ("script", json!({"script": "", "directory": w.at("beside")})),
        ("log", json!({})),
    ] {
        let answer = client.call(tool, arguments);
        assert!(answer.json["ok"] == true && answer.warning_codes().is_empty(), "{answer:?}");
    }

    w.git("main", &["worktree", "move", "../beside", "../moved"]);
    fs::remove_dir_all(w.path("main/inner")).unwrap();
    assert_eq!(listed(&w, &client.call("find", json!({}))), ["main:main", "moved:"]);
    // Another directory has taken its place.
    fs::remove_dir_all(w.path("moved")).unwrap();
    w.repository("moved", "Tester");
    assert_eq!(client.call("find", json!({})).meta()["cwd"], w.at("main"));
}

#[test]
fn every_client_must_give_an_absolute_cwd() {
    let w = Sandbox::new(&["main/", "project/"]);
    let script = "echo > ran";
    for name in [HOST, "cursor-vscode", "never-heard-of"] {
        let mut adopted = w.command(env!("CARGO_BIN_EXE_adopted"));
        let adopted = Client::greet_as(name, adopted.current_dir(w.path("main")).arg("--mcp"));
        let servers = [
            (start(&w, name, &[]), "script"),
            (start(&w, name, &["--cwd", ".", "--require-cwd"]), "script"),
            (adopted.forgetful(), "sh"),
        ];
        for (mut client, tool) in servers {
            assert_eq!(
                tools(&mut client)[tool]["inputSchema"]["required"],
                json!(["script", "cwd"])
            );
            for cwd in [json!(null), json!("."), json!("../project"), json!("")] {
                let refused = client.call(tool, json!({"script": script, "cwd": cwd}));
                refused.error(2, "CWD_REQUIRED");
                assert!(refused.suggestion().contains("`cwd`: the absolute path"), "{refused:?}");
                assert!(!refused.json.to_string().contains("main"), "it invites a copy");
            }
            client.call(tool, json!({"script": script, "cwd": w.at("project")})).data();
            fs::remove_file(w.path("project/ran")).unwrap();
        }
    }
    assert!(!w.path("main/ran").exists());
}

#[test]
fn a_safe_command_needs_it_too_unless_it_takes_no_directory() {
    let w = repository();
    let required =
        |client: &mut Client, tool: &str| tools(client)[tool]["inputSchema"]["required"].clone();
    let mut client = start(&w, "a-script", &[]);
    assert_eq!(
        [required(&mut client, "find"), required(&mut client, "log")],
        [json!(["cwd"]), json!([])]
    );
    client.call("find", json!({})).error(2, "CWD_REQUIRED");
    client.call("log", json!({})).data();
    assert_eq!(required(&mut start(&w, "a-script", &["--cwd", "."]), "find"), json!([]));
}

#[test]
fn a_relative_cwd_may_not_lead_from_the_default_into_one_of_several_checkouts() {
    let w = repository();
    w.worktree("main", "beside");
    let mut client = start(&w, "a-script", &["--cwd", ".."]);
    client.call("name", json!({})).data();
    let refused = client.call("name", json!({"cwd": "main"}));
    assert_eq!(listed(&w, &refused), ["beside:beside", "main:main"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_bare_repository_counts_only_its_worktrees_and_twenty_are_listed_at_most() {
    let w = Sandbox::new(&[]);
    w.repository("origin", "Tester").git("", &["clone", "-q", "--bare", "origin", "main/.git"]);
    w.worktree("main", "main/w0");
    let mut client = start(&w, HOST, &["--cwd", "."]);
    client.call("find", json!({"cwd": "w0"})).data();
    w.worktree("main", "main/w1");
    assert_eq!(listed(&w, &client.call("find", json!({}))), ["main/w0:w0", "main/w1:w1"]);
    for number in 2..22 {
        w.worktree("main", &format!("main/w{number}"));
    }
    let refused = client.call("find", json!({}));
    assert!(listed(&w, &refused).len() == 20 && refused.message().ends_with("and others"));
}

#[test]
fn a_checkout_that_no_call_could_name_is_not_listed() {
    let w = repository();
    w.worktree("main", "open/a").worktree("main", "shut");
    let allowed = ["--allow", "src", "--allow", "../open"];
    let names = |options: &[&str]| listed(&w, &start(&w, HOST, options).call("find", json!({})));
    assert_eq!(names(&allowed), ["main:main", &format!("open{}a:a", std::path::MAIN_SEPARATOR)]);
    assert_eq!(names(&[&allowed[..], &["--allow-worktrees"]].concat()).len(), 3);
}

#[test]
#[cfg(unix)] // Symlinks.
fn allow_worktrees_extends_to_the_same_place_in_each_checkout_that_the_repository_lists() {
    let w = repository();
    let mut narrow = start(&w, "a-script", &["--allow", "src"]);
    let mut wide = start(&w, "a-script", &["--allow", "src", "--allow-worktrees"]);
    w.worktree("main", "later").write("forged/src/f", "").write("posing/src/f", "");
    fs::copy(w.path("later/.git"), w.path("forged/.git")).unwrap();
    w.write("posing/.git", "gitdir: ../main/.git\n");
    std::os::unix::fs::symlink("../docs", w.path("later/src/out")).unwrap();

    let there = json!({"cwd": w.at("later/src"), "paths": ["f", "new/file"]});
    assert_eq!(wide.call("name", there.clone()).data()["value"], 2);
    narrow.call("name", there).refused("outside the allowed", "--allow-worktrees");
    for outside in ["later", "later/docs", "later/src/out", "forged/src", "posing/src"] {
        for client in [&mut wide, &mut narrow] {
            let refused = client.call("name", json!({"cwd": w.at(outside)}));
            assert!(!refused.refused("outside the allowed", "Stay").suggestion().contains("--"));
        }
    }
    let alone = w.command(SITED).args(["mcp", "--allow-worktrees"]).output().unwrap();
    assert!(String::from_utf8_lossy(&alone.stderr).contains("has no --allow"), "{alone:?}");
}

#[test]
fn nothing_invites_a_model_to_leave_cwd_out_or_to_copy_the_servers() {
    let w = repository();
    let mut client = Client::spawn(w.command(SITED).arg("mcp"));
    let me = json!({"name": HOST, "version": "0"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": me});
    let instructions = client.ask("initialize", &hello)["result"]["instructions"].to_string();
    assert!(instructions.contains("Always pass `cwd`") && !instructions.contains(&w.at("")));
    assert!(!tools(&mut client)["find"].to_string().contains("server"));
}

/// Expects a server in the first of `dirs` to list them all, each with the branch that git names.
#[track_caller]
fn assert_lists_as_git_does(w: &Sandbox, dirs: &[&str]) {
    let brief = |dir: &&str| format!("{dir}:{}", w.git(dir, &["branch", "--show-current"]));
    let mut expected: Vec<_> = dirs.iter().map(brief).collect();
    expected.sort();
    let mut client = start(w, HOST, &["--cwd", &w.at(dirs[0])]);
    assert_eq!(listed(w, &client.call("find", json!({}))), expected);
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_branch_is_named_however_head_refers_to_it() {
    let w = repository();
    w.worktree("main", "beside");
    for prefers_links in ["true", "false"] {
        w.git("main", &["config", "core.preferSymlinkRefs", prefers_links]);
        w.git("beside", &["symbolic-ref", "HEAD", "refs/heads/beside"]);
        for step in [
            &["symbolic-ref", "HEAD", "refs/heads/main"][..],
            &["pack-refs", "--all"],
            &["symbolic-ref", "HEAD", "refs/heads/not/born"],
            &["symbolic-ref", "refs/heads/alias", "refs/heads/main"],
            &["symbolic-ref", "HEAD", "refs/heads/alias"],
            &["switch", "-q", "--detach", "main"],
        ] {
            w.git("main", step);
            assert_lists_as_git_does(&w, &["main", "beside"]);
        }
    }
    w.write("main/.git/HEAD", "ref:refs/heads/main \r\n");
    assert_lists_as_git_does(&w, &["main", "beside"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_submodule_is_listed_though_git_escapes_its_path() {
    let w = repository();
    w.repository("library", "Tester");
    let add = ["-c", "protocol.file.allow=always", "submodule", "-q", "add", "--name", "library"];
    w.git("main", &[&add[..], &[&w.at("library"), "the \"c#\" one"]].concat());
    let submodule = "main/the \"c#\" one";
    w.worktree(submodule, "beside");
    assert_lists_as_git_does(&w, &["beside", submodule]);
}
