//! Other checkouts under the base, and the files that version control keeps for itself.

#![cfg(unix)]

use agentcli_tests::{Answer, Run, Sandbox};
use serde_json::{Value, json};
use std::fs;

const UNTIDY: &str = "untidy ";

#[track_caller]
fn tool(w: &Sandbox, base: &str, args: &[&str]) -> Answer {
    w.command(env!("CARGO_BIN_EXE_tool")).args(["--cwd", base]).args(args).answer()
}

/// The repository `p`, with the committed file `own`.
fn project() -> Sandbox {
    let w = Sandbox::new(&[]);
    w.write("p/own", UNTIDY).repository("p", "Tester");
    w
}

fn paths_of(issues: &Value) -> Vec<&str> {
    let issues = issues.as_array().unwrap().iter();
    let mut paths: Vec<_> = issues.map(|issue| issue["path"].as_str().unwrap()).collect();
    paths.dedup();
    paths
}

#[test]
fn no_command_enters_another_checkout() {
    let w = project();
    w.worktree("p", "p/worktree");
    w.write("p/clone/own", UNTIDY).repository("p/clone", "Tester");
    w.git("p", &["-c", "protocol.file.allow=always", "submodule", "-q", "add", "./clone", "sub"]);
    w.write("p/jj/.jj/repo", "../../.jj/repo").write("p/jj/own", UNTIDY);
    w.write("p/hg/.hg/requires", "store").write("p/hg/own", UNTIDY);
    let others = ["p/clone", "p/hg", "p/jj", "p/sub", "p/worktree"];
    let before = others.map(|dir| w.snapshot(dir));

    let own = json!([w.at("p/.gitmodules"), w.at("p/own")]);
    assert_eq!(tool(&w, "p", &["list-files"]).data()["files"], own);
    assert_eq!(tool(&w, "p", &["lint"]).data()["checked_paths"], own);
    assert_eq!(tool(&w, "p", &["build"]).data()["inputs"], own);
    assert_eq!(paths_of(tool(&w, "p", &["search", "untidy"]).data()), [w.at("p/own")]);

    let fixed = tool(&w, "p", &["fix", "--confirm-destructive"]);
    assert_eq!(paths_of(&fixed.data()["mended"]), [w.at("p/own")]);
    assert_eq!(others.map(|dir| w.snapshot(dir)), before);
    assert_eq!(fixed.warning_codes(), ["CHECKOUT_SKIPPED"; 5]);
    assert!(fixed.json["warnings"][0]["message"].as_str().unwrap().contains(&w.at("p/clone")));
}

#[test]
fn no_command_enters_the_files_of_version_control() {
    let w = project();
    for name in [".jj", ".hg", ".sl", ".svn", ".bzr"] {
        w.write(format!("p/{name}/type"), UNTIDY);
    }
    w.git("p", &["clone", "-q", "--bare", ".", "mirror"]);
    let listing = tool(&w, "p", &["list-files"]);
    assert_eq!(listing.data()["files"], json!([w.at("p/own")]));
    assert_eq!(listing.warning_codes(), [""; 0]);
}

#[test]
fn an_empty_dot_git_makes_no_checkout() {
    let w = Sandbox::new(&["p/src/.git/", "p/src/own"]);
    assert_eq!(tool(&w, "p", &["list-files"]).data()["files"], json!([w.at("p/src/own")]));
}

#[test]
fn a_checkout_that_is_named_is_entered() {
    let w = project();
    // Its path leads through a directory of git's, but its files are not git's.
    w.worktree("p", "p/worktree").worktree("p", "p/.git/trees/hidden");
    let fixed = tool(&w, "p", &["fix", ".", "worktree", "--confirm-destructive"]);
    assert_eq!(paths_of(&fixed.data()["mended"]), [w.at("p/own"), w.at("p/worktree/own")]);
    assert_eq!(fixed.warning_codes(), [""; 0]);
    let hidden = tool(&w, "p/.git/trees/hidden", &["fix", "--confirm-destructive"]);
    assert_eq!(paths_of(&hidden.data()["mended"]), [w.at("p/.git/trees/hidden/own")]);
}

#[test]
fn a_nested_checkout_does_not_take_the_ignore_rules_of_the_outer_one() {
    let w = project();
    w.worktree("p", "p/trees/git").write("p/.gitignore", "/trees/**\n");
    w.write("p/trees/jj/.jj/repo", "../../../.jj/repo").write("p/trees/jj/own", UNTIDY);
    for base in ["p/trees/git", "p/trees/jj"] {
        let own = w.at(&format!("{base}/own"));
        assert_eq!(tool(&w, base, &["list-files"]).data()["files"], json!([own]));
    }
}

#[test]
fn fix_leaves_the_files_of_version_control_even_if_they_are_named() {
    let w = Sandbox::new(&["p/link -> .jj/repo"]);
    let file = "p/.jj/repo/type";
    w.write(file, "git");
    for (base, path) in [("p", ".jj"), ("p", ".jj/repo/type"), ("p", "link"), ("p/.jj/repo", ".")] {
        let fixed = tool(&w, base, &["fix", path, "--confirm-destructive"]);
        assert_eq!(fs::read_to_string(w.path(file)).unwrap(), "git", "{path}");
        assert_eq!(paths_of(&fixed.data()["left"]).len(), 1, "{path}");
    }
}

#[test]
fn release_does_not_take_the_commit_of_the_checkout_around_a_jj_repository() {
    let w = project();
    w.git("p", &["remote", "add", "origin", "../remote"]);
    w.write("p/inner/.jj/repo/store/git_target", "git").write("p/inner/src/own", "");
    let refused = tool(&w, "p/inner/src", &["release", "v1", "--dry-run"]);
    refused.error(4, "NOT_A_GIT_CHECKOUT");
    assert!(refused.message().contains(&w.at("p/inner")));

    w.write("p/.jj/repo/store/git_target", "../../../.git");
    let colocated = tool(&w, "p", &["release", "v1", "--dry-run"]);
    assert_eq!(colocated.data()["commit"], w.git("p", &["rev-parse", "HEAD"]));
}
