//! What a search upwards must not find.

use super::{MISTAKEN, SITED, launch, offers, refused, with_worktree};
use agentcli_tests::{Answer, Run, Sandbox};
use serde_json::{Value, json};
use std::fs;

const PATHS: &str = env!("CARGO_BIN_EXE_paths");

/// The project root, the config file and the warnings.
#[track_caller]
fn found_from(w: &Sandbox, base: &str) -> Value {
    let answer = launch(w, SITED, &["find", "--cwd", base]).answer();
    answer.data();
    let meta = answer.meta();
    json!([meta["project_root"], meta["config_sources"][0], answer.warning_codes()])
}

/// The root that the marker `.git` gives.
#[track_caller]
fn git_root_from(w: &Sandbox, base: &str) -> Value {
    launch(w, PATHS, &["status", "--cwd", base]).answer().data()["root"].clone()
}

#[test]
fn a_worktree_that_git_has_forgotten_is_still_a_checkout() {
    let w = with_worktree();
    w.worktree("main", "main/inner").write("main/marker", "").write("main/sited.json", "{}");
    fs::remove_dir_all(w.path("main/.git/worktrees")).unwrap();
    let skipped = ["OTHER_CHECKOUT"; 2];
    assert_eq!(found_from(&w, "main/inner/src"), json!([null, null, skipped]));
    w.write("marker", "");
    assert_eq!(found_from(&w, "main/inner/src"), json!([w.at(""), null, skipped]));

    let line = ["write", "--cwd", "main/inner", &w.at("main/src/f")];
    refused(&w, &mut launch(&w, MISTAKEN, &line), "OTHER_CHECKOUT");
}

#[test]
fn a_jj_workspace_is_a_checkout() {
    // As jj lays them out: beside git's files, and with a git directory of its own.
    let colocated = with_worktree();
    colocated.write("main/.jj/repo/store/git_target", "../../../.git");
    let alone = Sandbox::new(&["main/.jj/repo/store/git/"]);
    alone.write("main/.jj/repo/store/git_target", "git");

    for w in [colocated, alone] {
        w.write("main/marker", "").write("main/sited.json", "{}");
        w.write("main/second/.jj/repo", "../../.jj/repo");
        let skipped = ["OTHER_CHECKOUT"; 2];
        assert_eq!(found_from(&w, "main/second"), json!([null, null, skipped]));
        for (base, file) in [("main/second", "main/f"), ("main", "main/second/f")] {
            let line = ["write", "--cwd", base, &w.at(file)];
            refused(&w, &mut launch(&w, MISTAKEN, &line), "OTHER_CHECKOUT");
        }
    }
}

#[test]
fn an_empty_dot_git_is_no_repository() {
    let w = with_worktree();
    for dir in ["main/src/.git", "beside/src/.git", "alone/.git"] {
        fs::create_dir_all(w.path(dir)).unwrap();
    }
    assert_eq!(git_root_from(&w, "main/src"), w.at("main"));
    assert_eq!(git_root_from(&w, "alone"), w.at("alone"));
    let line = ["write", "--cwd", "beside/src", &w.at("main/src/f")];
    refused(&w, &mut launch(&w, MISTAKEN, &line), "OTHER_CHECKOUT");
}

#[cfg(unix)]
fn open_to_all(w: &Sandbox, dir: &str) {
    use std::os::unix::fs::PermissionsExt;
    fs::set_permissions(w.path(dir), fs::Permissions::from_mode(0o1777)).unwrap();
}

#[cfg(unix)]
#[test]
fn an_empty_dot_git_in_a_shared_directory_is_no_marker() {
    let w = Sandbox::new(&["shared/.git/", "shared/p/"]);
    open_to_all(&w, "shared");
    assert_eq!(
        [git_root_from(&w, "shared/p"), git_root_from(&w, "shared")],
        [Value::Null, Value::Null]
    );
}

#[cfg(unix)]
#[test]
fn a_strangers_file_in_a_shared_directory_is_skipped() {
    let w = Sandbox::new(&["marker", "shared/marker", "shared/p/", "shared/.config/"]);
    w.write("sited.json", "{}").write("shared/sited.json", "{}");
    w.write("shared/.config/t.toml", "v = 1");
    let found_in = |dir: &str, warnings: &[&str]| {
        json!([w.path(dir), w.path(dir).join("sited.json"), warnings])
    };
    open_to_all(&w, "shared");
    assert_eq!(found_from(&w, "shared/p"), found_in("shared", &[]));

    for entry in ["shared/marker", "shared/sited.json", "shared/.config"] {
        if std::os::unix::fs::chown(w.path(entry), Some(12345), None).is_err() {
            return agentcli_tests::report("only root can give a file away");
        }
    }
    assert_eq!(found_from(&w, "shared/p"), found_in("", &["OTHER_OWNER"; 2]));
    let nested = launch(&w, PATHS, &["show", ".config/t.toml", "--cwd", "shared/p"]).answer();
    assert!(nested.data().is_null(), "{nested:?}");
    // The caller has chosen the base itself.
    assert_eq!(found_from(&w, "shared"), found_in("shared", &[]));
}

#[test]
fn a_path_that_starts_at_the_project_root_needs_one() {
    let w = Sandbox::new(&["p/", "project/t.root"]);
    let status = |base: &str, path: &str| launch(&w, PATHS, &["status", "--cwd", base, path]);
    let answer = refused(&w, &mut status("p", "x"), "NO_PROJECT_ROOT");
    assert_eq!(offers(&answer), ["--cwd", ".git", "t.root"]);
    assert_eq!(status("project", "x").answer().data()["paths"], json!([w.at("project/x")]));
    let absolute: Answer = status("p", &w.at("x")).answer();
    assert_eq!(
        (&absolute.data()["paths"][0], absolute.warning_codes()),
        (&json!(w.at("x")), vec![])
    );

    w.write("p/t.toml", "top = 'x'");
    let from_config = launch(&w, PATHS, &["show", "--cwd", "p"]).answer();
    assert_eq!(from_config.error(1, "NO_PROJECT_ROOT")["context"]["path"], w.at("p/t.toml"));
}
