//! Targets other than the top of an ordinary repository.

use crate::site::{Site, column, content};
use agentcli_tests::Run;
use serde_json::{Value, json};
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

#[test]
fn a_linked_worktree_is_its_own_target() {
    let site = Site::installed();
    site.git("target", &["worktree", "add", "-q", "../linked"]);
    let main = site.git("target", &["rev-parse", "main"]);
    let answer = site.run_in("linked/src", "touch new", &["task", "--commit"]).answer();
    assert_eq!(answer.data()["changed_files"], json!([site.at("linked/new")]));
    assert_eq!(answer.data()["commit"], site.git("target", &["rev-parse", "linked"]));
    assert_eq!(answer.data()["database"], site.at("linked/.factory/data/factory.db"));
    assert_eq!(site.git("target", &["rev-parse", "main"]), main);
    assert_eq!(site.git("target", &["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn a_package_of_a_larger_repository_can_have_its_own_factory() {
    let site = Site::bare();
    site.factory_in("target/src", &["install"]).answer().data();
    let answer = site.run_in("target/src", "touch top src/own", &["task", "--commit"]).answer();
    assert_eq!(answer.data()["database"], site.at("target/src/.factory/data/factory.db"));
    let diff = site.factory_in("target/src", &["diff"]).answer();
    assert_eq!(column(&diff.data()["files"], "path"), site.in_target(&["src/own", "top"]));
}

#[test]
fn a_directory_that_is_no_repository_runs_without_git() {
    let site = Site::bare();
    site.write("plain/file", "");
    for flags in [&["task", "--commit"][..], &["task", "--branch", "work"]] {
        site.run_in("plain", "true", flags).answer().error(4, "NOT_A_REPOSITORY");
    }
    assert_eq!(site.snapshot("plain").len(), 2);

    let answer = site.run_in("plain", "pwd -P", &["task"]).answer();
    assert_eq!(content(&answer.data()["log_file"]).trim(), site.at("plain"));
    assert_eq!(answer.warning_codes(), ["NOT_A_REPOSITORY"]);
    for unknown in ["engineer", "branch", "changed_files"] {
        assert_eq!(answer.data().get(unknown), Some(&Value::Null));
    }
    site.factory_in("plain", &["diff"]).answer().error(5, "CHANGES_NOT_RECORDED");
}

#[test]
fn a_broken_repository_is_not_mistaken_for_none() {
    let site = Site::bare();
    site.write("orphan/.git", "gitdir: ../gone\n");
    site.run_in("orphan", "true", &["task"]).answer().error(1, "GIT_FAILED");
}

#[test]
fn a_repository_may_have_no_commit_yet() {
    let site = Site::bare();
    site.write("home/.gitconfig", "[user]\nname = Global User\nemail = test@example.invalid\n");
    site.git("", &["init", "-q", "fresh"]);
    site.factory_in("fresh", &["install"]).answer().data();
    let args = ["task", "--branch", "work", "--commit"];
    let answer = site.run_in("fresh", "touch first", &args).answer();
    assert_eq!(answer.data()["start_commit"], Value::Null);
    assert_eq!(site.git("fresh", &["ls-tree", "-r", "--name-only", "work"]), "first");
}

#[test]
fn a_detached_head_and_a_nested_repository_are_no_obstacle() {
    let site = Site::installed();
    site.git("target", &["switch", "-q", "--detach"]);
    site.git("target", &["init", "-q", "nested"]);
    let answer = site.run("touch new", &["task", "--commit"]);
    assert_eq!(answer.data()["branch"], Value::Null);
    assert_eq!(answer.data()["changed_files"], site.in_target(&["new"]));
}

#[test]
fn an_unreadable_file_is_no_obstacle() {
    let site = Site::installed();
    let path = site.write("target/locked", "").path("target/locked");
    fs::set_permissions(&path, Permissions::from_mode(0o000)).unwrap();
    let answer = site.run("touch new", &["task", "--commit"]);
    assert_eq!(answer.data()["changed_files"], site.in_target(&["new"]));
    // Root can read it all the same.
    assert_eq!(answer.warning_codes(), fs::read(path).err().map(|_| "UNREADABLE").as_slice());
}

#[test]
fn a_target_keeps_its_history_when_it_moves() {
    let site = Site::installed();
    site.run("echo 1 > new", &["task"]).data();
    let moved = "-odd name?\n";
    fs::rename(site.path("target"), site.path(moved)).unwrap();
    let diff = site.factory_in(moved, &["diff"]).answer();
    assert_eq!(diff.data()["files"][0]["path"], site.at(&format!("{moved}/new")));
    let answer = site.run_in(moved, "touch next", &["task", "--commit"]).answer();
    assert_eq!(answer.data()["target"], site.at(moved));
}

#[test]
fn targets_that_share_a_database_each_see_their_own_runs() {
    let site = Site::bare();
    site.repository("second", "Second User");
    let config = format!("database: {}", site.at("central.db"));
    for base in ["target", "second"] {
        site.write(format!("{base}/factory.yaml"), &config);
        site.run_in(base, "true", &[base]).answer().data();
    }
    for base in ["target", "second"] {
        let answer = site.factory_in(base, &["runs"]).answer();
        assert_eq!(column(&answer.data()["runs"], "summary"), json!([base]));
    }
}

#[test]
fn a_nested_worktree_uses_nothing_of_the_checkout_around_it() {
    let (site, nested) = (Site::bare(), "target/.claude/worktrees/topic");
    site.worktree("target", nested);
    // Installed but not committed, so only the outer checkout has a config.
    site.call(&["install"]).data();
    let outer = |site: &Site| {
        (site.snapshot("target/.factory"), site.git("target", &["rev-parse", "main"]))
    };
    let before = outer(&site);
    let answer = site.run_in(&format!("{nested}/src"), "touch new", &["task", "--commit"]).answer();
    assert_eq!(answer.data()["changed_files"], json!([site.at(&format!("{nested}/new"))]));
    assert_eq!(answer.data()["commit"], site.git("target", &["rev-parse", "topic"]));
    assert_eq!(answer.data()["database"], site.at(&format!("{nested}/.factory/data/factory.db")));
    assert_eq!(answer.json["warnings"][0]["context"]["path"], site.at("target/factory.yaml"));
    assert!(outer(&site) == before && !site.path("target/new").exists());
}

#[test]
fn a_run_in_a_worktree_that_has_been_removed_commits_nothing() {
    let (site, nested) = (Site::installed(), "target/.claude/worktrees/topic");
    site.worktree("target", nested).git("target", &["worktree", "remove", &site.at(nested)]);
    fs::create_dir_all(site.path(nested)).unwrap();
    let before = site.git("target", &["rev-parse", "main"]);
    site.run_in(nested, "touch new", &["task", "--commit"]).answer().error(2, "STALE_WORKTREE");
    assert_eq!(site.git("target", &["rev-parse", "main"]), before);
}
