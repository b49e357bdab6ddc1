//! Checkouts of jj and other systems inside a git checkout. git takes them for plain directories.

use crate::site::{Site, committed, content};
use agentcli_tests::Run;
use serde_json::{Value, json};

/// A file and its text, for a jj repository, a further jj workspace, Mercurial and Subversion.
const LAYOUTS: [(&str, &str); 4] = [
    (".jj/repo/store/git_target", "git"),
    (".jj/repo", "../../../elsewhere/.jj/repo"),
    (".hg/requires", "store"),
    (".svn/format", "12"),
];

fn with_inner((file, text): (&str, &str)) -> Site {
    let site = Site::bare();
    site.write(format!("target/inner/{file}"), text).write("target/inner/src/file", "");
    site
}

#[test]
fn what_needs_git_is_refused_before_anything_is_written() {
    for layout in LAYOUTS {
        let site = with_inner(layout);
        let before = site.snapshot("target");
        for base in ["target/inner", "target/inner/src"] {
            for mut command in [
                site.run_in(base, "touch new", &["task", "--commit"]),
                site.run_in(base, "touch new", &["task", "--branch", "work"]),
                site.factory_in(base, &["diff", "--against", "main"]),
            ] {
                let answer = command.answer();
                let error = answer.error(4, "NOT_A_GIT_CHECKOUT");
                assert_eq!(error["context"]["checkout"], site.at("target/inner"));
                assert_eq!(error["context"]["git_checkout"], site.at("target"));
            }
        }
        assert!(site.snapshot("target") == before);
    }
}

#[test]
fn a_plain_run_takes_nothing_from_the_outer_checkout() {
    let site = with_inner(LAYOUTS[0]);
    site.write("home/.gitconfig", "[user]\nname = Global User\n");
    let before = site.snapshot("target/.git");
    let answer = site.run_in("target/inner", "pwd -P; touch new", &["task"]).answer();
    assert_eq!(content(&answer.data()["log_file"]).trim(), site.at("target/inner"));
    assert!(answer.warning_codes().contains(&"NOT_A_GIT_CHECKOUT"));
    assert_eq!(answer.data()["engineer"], "Global User");
    for unknown in ["branch", "start_commit", "changed_files"] {
        assert_eq!(answer.data().get(unknown), Some(&Value::Null));
    }
    assert!(site.snapshot("target/.git") == before);
    assert!(!site.path("target/.factory").exists());
}

#[test]
fn a_colocated_jj_repository_is_a_git_checkout() {
    let site = with_inner((".jj/repo/store/git_target", "../../../.git"));
    site.write("target/inner/.jj/.gitignore", "/*\n").repository("target/inner", "Inner User");
    let outer = site.git("target", &["rev-parse", "HEAD"]);
    let answer = site.run_in("target/inner/src", "touch new", &["task", "--commit"]).answer();
    assert_eq!(answer.data()["changed_files"], json!([site.at("target/inner/new")]));
    assert_eq!(answer.data()["commit"], site.git("target/inner", &["rev-parse", "HEAD"]));
    assert_eq!(site.git("target", &["rev-parse", "HEAD"]), outer);
}

#[test]
fn a_run_in_the_outer_checkout_leaves_out_the_files_of_inner_ones() {
    let site = with_inner(LAYOUTS[0]);
    site.worktree("target", "target/worktree").write("target/.hg/requires", "store");
    let script = "touch new inner/src/new inner/.jj/new worktree/new .hg/new";
    let answer = site.run(script, &["task", "--commit"]);
    assert_eq!(answer.data()["changed_files"], site.in_target(&["new"]));
    assert_eq!(committed(&site, "HEAD"), "A\tnew");
}
