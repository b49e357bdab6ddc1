//! A base in a worktree that has been removed.

use super::{ADOPTED, MISTAKEN, follow, launch, mistaken, offers, refused, with_worktree};
use crate::mcp::client::Client;
use agentcli_tests::{Run, Sandbox};
use serde_json::json;
use std::fs;

/// As when an editor or a build writes into a worktree after git has removed it.
fn remove_and_leave_behind(w: &Sandbox, worktree: &str) {
    w.git("main", &["worktree", "remove", "--force", &w.at(worktree)]);
    fs::create_dir_all(w.path(worktree).join("src")).unwrap();
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn what_is_left_of_a_worktree_is_refused() {
    let w = with_worktree();
    w.worktree("main", "main/.worktrees/topic/kept");
    let worktrees = ["main/.claude/worktrees/a", "main/.worktrees/b", "main/.worktrees/topic/gone"];
    for worktree in worktrees {
        w.worktree("main", worktree);
        let base = format!("{worktree}/src");
        mistaken(&w, &["write", "--cwd", &base, "new"]).data();

        remove_and_leave_behind(&w, worktree);
        fs::create_dir(w.path(worktree).join(".git")).unwrap();
        for (program, line) in [(MISTAKEN, ["write", "new"]), (ADOPTED, ["sh", "touch new"])] {
            let mut named = launch(&w, program, &["--json", "--cwd", &base]);
            refused(&w, named.args(line), "STALE_WORKTREE");
            let mut launched = launch(&w, program, &["--json"]);
            refused(&w, launched.args(line).current_dir(w.path(&base)), "STALE_WORKTREE");
        }
    }
    let stale = || launch(&w, MISTAKEN, &["write", "new"]);
    let answer = stale().args(["--cwd", worktrees[0]]).answer();
    let retry = follow(&w, &format!("{MISTAKEN} write new {}", offers(&answer)[0])).answer();
    assert_eq!(*retry.data(), json!([w.at("main/new")]));
    let help = stale().arg("--help").current_dir(w.path(worktrees[0])).answer();
    assert_eq!(help.meta()["help"], true);
}

#[test]
fn a_directory_that_holds_worktrees_or_lies_in_no_checkout_is_not() {
    let w = with_worktree();
    w.worktree("main", "main/.worktrees/user/topic/a").repository("main/.worktrees/set/b", "T");
    w.write("loose/.worktrees/c/f", "");
    for base in
        ["main/.worktrees", "main/.worktrees/user", "main/.worktrees/set", "loose/.worktrees/c"]
    {
        mistaken(&w, &["write", "--cwd", base, "new"]).data();
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_running_server_learns_of_the_removal_and_can_be_started_there() {
    let w = with_worktree();
    let worktree = "main/.claude/worktrees/a";
    w.worktree("main", worktree);
    let start = || Client::greet(launch(&w, MISTAKEN, &["mcp"]).current_dir(w.path(worktree)));
    let mut early = start();
    let call = |base: &str| json!({"cwd": w.at(base), "files": ["new"]});
    early.call("write", call(worktree)).data();

    remove_and_leave_behind(&w, worktree);
    for mut client in [early, start()] {
        client.call("write", call(worktree)).error(2, "STALE_WORKTREE");
        client.call("write", call("beside")).data();
    }
    assert!(!w.path(worktree).join("new").exists());
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_base_that_vanishes_during_a_call_fails_the_search() {
    let w = with_worktree();
    w.write("main/mistaken.json", r#"{"of": "main"}"#);
    w.worktree("main", "main/inner").worktree("main", "main/.worktrees/a");
    let gone = mistaken(&w, &["late", "--cwd", "main/inner", "git worktree remove --force ."]);
    assert!(gone.json["ok"] == false && gone.message().contains("no longer exists"), "{gone:?}");
    mistaken(&w, &["late", "--cwd", "main/.worktrees/a", "rm .git"]).error(1, "STALE_WORKTREE");
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn an_absolute_argument_does_not_bring_a_removed_worktree_back() {
    let w = Sandbox::new(&["main/src/f"]);
    w.repository("main", "Tester").worktree("main", "main/.worktrees/a");
    w.git("main", &["worktree", "remove", ".worktrees/a"]);
    let file = w.at("main/.worktrees/a/src/f");
    let mut command = launch(&w, MISTAKEN, &["write", "--cwd", "main", &file]);
    let answer = refused(&w, &mut command, "STALE_WORKTREE");
    assert_eq!(
        *mistaken(&w, &["write", "--cwd", "main", offers(&answer)[0]]).data(),
        json!([file])
    );
    mistaken(&w, &["write", "--cwd", "main", &w.at("main/.worktrees/.gitignore")]).data();
}
