//! `--branch` and `--commit`, and telling the agent's changes from the user's.

use crate::site::{Site, column, committed};
use agentcli_tests::Run;
use serde_json::{Value, json};
use std::process::Command;

#[test]
fn the_users_uncommitted_work_stays_as_it_was() {
    let site = Site::installed();
    site.write("target/README.md", "staged").git("target", &["add", "README.md"]);
    site.write("target/README.md", "unstaged").write("target/notes.txt", "untracked");
    let status = site.git("target", &["status", "--porcelain"]);

    let answer = site.run("echo x >> src/lib.rs", &["task", "--branch", "work", "--commit"]);
    assert_eq!(answer.data()["changed_files"], site.in_target(&["src/lib.rs"]));
    assert_eq!(committed(&site, "work"), "M\tsrc/lib.rs");
    assert_eq!(site.git("target", &["status", "--porcelain"]), status);
    assert_eq!(site.git("target", &["show", ":README.md"]), "staged");
    assert_eq!(site.read("target/README.md"), "unstaged");
}

#[test]
fn a_file_with_both_their_work_is_not_committed() {
    let site = Site::installed();
    site.write("target/README.md", "mine\n");
    let answer = site.run("echo agent >> README.md; touch new", &["task", "--commit"]);
    let error = answer.error(3, "UNCOMMITTED_WORK");
    assert_eq!(error["context"]["files"], site.in_target(&["README.md"]));
    assert_eq!(site.git("target", &["log", "-1", "--format=%s"]), "Set up");
    assert_eq!(site.read("target/README.md"), "mine\nagent\n");
    assert!(site.call(&["diff"]).data()["patch"].as_str().unwrap().contains("\n mine\n+agent\n"));
}

#[test]
fn files_that_the_agent_stops_ignoring_are_not_committed() {
    let site = Site::installed();
    site.write("target/.gitignore", "keys/\nsrc/\n").write("target/keys/api", "secret");
    site.commit_everything();
    // A tracked file is the repository's, whatever rule matches its directory.
    site.run("echo x >> src/lib.rs", &["task", "--commit"]).data();
    let answer = site.run("echo '*.o' > .gitignore", &["task", "--commit"]);
    let error = answer.error(3, "UNCOMMITTED_WORK");
    assert_eq!(error["context"]["files"], site.in_target(&["keys/api"]));
}

#[test]
fn without_commit_the_index_and_head_are_untouched() {
    let site = Site::installed();
    let state = || (site.snapshot("target/.git/index"), site.snapshot("target/.git/refs"));
    let before = state();
    // The same size, and most likely the same second, as the entry in the index.
    let answer = site.run("echo TARGET/readme.MD > README.md", &["task"]);
    assert_eq!(answer.data()["changed_files"], site.in_target(&["README.md"]));
    assert!(state() == before);
}

#[test]
fn odd_names_are_names() {
    let site = Site::installed();
    site.write("target/mine.txt", "mine").git("target", &["add", "mine.txt"]);
    let names = ["*.txt", "--all", ":(top)x", "a\tb", "new\nline", "two words", "é\"q"];
    let script = names.map(|name| format!("echo 1 > './{name}'")).join("\n");
    let answer = site.run(&script, &["task", "--commit"]);
    assert_eq!(answer.data()["changed_files"], site.in_target(&names));
    assert_eq!(site.git("target", &["status", "--porcelain"]), "A  mine.txt");
    let diff = site.call(&["diff"]);
    assert_eq!(column(&diff.data()["files"], "path"), site.in_target(&names));
    assert_eq!(column(&diff.data()["files"], "insertions"), json!(vec![1; names.len()]));
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_is_committed_and_stored_exactly() {
    let site = Site::installed();
    let answer = site.run(r#"touch "$(printf 'caf\351')""#, &["task", "--commit"]);
    assert_eq!(answer.warning_codes(), ["PATH_NOT_UTF8"]);
    assert_eq!(committed(&site, "HEAD"), "A\t\"caf\\351\"");
    let stored = site.database().query_row("SELECT path FROM changes", [], |row| row.get(0));
    assert_eq!(stored, Ok(b"caf\xe9".to_vec()));
    assert_eq!(site.call(&["runs"]).warning_codes(), ["PATH_NOT_UTF8"]);
}

#[test]
fn an_agent_may_use_git_itself() {
    let site = Site::installed();
    let script = "touch a; git add -A; git commit -qm Own; git mv README.md README; touch b";
    let answer = site.run(script, &["task", "--commit"]);
    assert_eq!(answer.data()["changed_files"], site.in_target(&["README", "README.md", "a", "b"]));
    assert_eq!(committed(&site, "HEAD~"), "A\ta");
    assert_eq!(committed(&site, "HEAD"), "A\tREADME\nD\tREADME.md\nA\tb");
}

#[test]
fn files_and_directories_may_replace_each_other() {
    let site = Site::installed();
    for script in [
        "rm README.md; mkdir README.md; touch README.md/a",
        "mv src lib; ln -s lib src",
        "rm -r lib; touch lib",
    ] {
        assert_ne!(site.run(script, &["task", "--commit"]).data()["commit"], Value::Null);
        assert_eq!(site.git("target", &["status", "--porcelain"]), "", "{script}");
    }
}

#[test]
fn the_patch_applies_whatever_the_users_diff_settings() {
    let site = Site::installed();
    let settings = "[diff]\nnoprefix\nexternal = false\ncontext = 0\n[color]\nui = always\n\
                    [status]\nshowUntrackedFiles = no\n";
    site.write("home/.gitconfig", settings);
    site.run(r"printf '\0\377' > blob; echo x >> README.md", &["task", "--commit"]).data();
    let diff = site.call(&["diff", "--stat"]);
    assert_eq!(column(&diff.data()["files"], "insertions"), json!([1, null]));
    assert_eq!(diff.data().get("patch"), None);
    site.git(
        "target",
        &["apply", "--reverse", "--index", diff.data()["patch_file"].as_str().unwrap()],
    );
    assert_eq!(
        site.git("target", &["write-tree"]),
        site.git("target", &["rev-parse", "HEAD~^{tree}"])
    );
}

#[test]
fn text_never_becomes_an_option() {
    let site = Site::installed();
    for name in ["--force", "-", "@{-1}", "@", "HEAD", "a b", "a..b", ""] {
        site.run("true", &["task", &format!("--branch={name}")]).error(2, "ARG_ERROR");
    }
    for revision in ["--output=written", "--all", "^HEAD", "launch-only"] {
        site.call(&["diff", &format!("--against={revision}")]).error(5, "NO_SUCH_REVISION");
    }
    for (args, subject) in [
        (&["--amend it\nmore"][..], "--amend it"),
        (&["# Title"], "# Title"),
        (&["task", "-m", "--amend"], "--amend"),
    ] {
        let answer = site.run_in("target", "echo x >> file", &["--commit"]).args(args).answer();
        let message =
            format!("{subject}\n\nFactory-Run: {}", answer.data()["id"].as_str().unwrap());
        assert_eq!(site.git("target", &["log", "-1", "--format=%B"]), message);
    }
    assert_eq!(site.git("target", &["rev-list", "--count", "HEAD"]), "5");
}

#[test]
fn a_commit_that_git_refuses_loses_nothing() {
    let site = Site::installed();
    site.script("target/.git/hooks/pre-commit", "echo lint failed; exit 1");
    let answer = site.run("echo work > new", &["task", "--commit"]);
    answer.error(3, "COMMIT_FAILED");
    assert!(answer.message().contains("lint failed"));
    assert_eq!(site.read("target/new"), "work\n");
    assert_eq!(site.runs()[0]["status"], "failed");

    site.git("target", &["config", "user.name", ""]);
    site.run("true", &["task", "--commit"]).error(4, "NO_GIT_IDENTITY");
}

#[test]
fn the_users_merge_is_not_concluded() {
    let site = Site::installed();
    site.run("echo theirs > README.md", &["task", "--branch", "side", "--commit"]).data();
    site.git("target", &["switch", "-q", "main"]);
    site.run("echo ours > README.md", &["task", "--commit"]).data();
    let merge = site.command("git").args(["-C", "target", "merge", "side"]).output().unwrap();
    assert!(!merge.status.success());

    let answer = site.run("touch new", &["task", "--commit"]);
    answer.error(3, "COMMIT_FAILED");
    assert!(answer.message().contains("merge in progress"));
    assert_eq!(site.git("target", &["status", "--porcelain"]), "UU README.md\n?? new");
}

#[test]
fn a_sparse_checkout_loses_no_file() {
    let site = Site::installed();
    site.git("target", &["sparse-checkout", "set", ".factory"]);
    assert!(!site.path("target/src").exists());
    site.run("touch new", &["task", "--commit"]).data();
    assert_eq!(committed(&site, "HEAD"), "A\tnew");
}

#[test]
fn scratch_files_in_a_temporary_directory_inside_the_target_are_no_changes() {
    let site = Site::installed();
    site.write("target/tmp/keep", "");
    site.commit_everything();
    site.script("target/.git/hooks/pre-commit", "git add -A");
    let in_target = |mut command: Command| command.env("TMPDIR", site.path("target/tmp")).answer();
    let answer = in_target(site.run_in("target", "touch new", &["task", "--commit"]));
    assert_eq!(answer.data()["changed_files"], site.in_target(&["new"]));
    assert_eq!(committed(&site, "HEAD"), "A\tnew");
    let diff = in_target(site.factory_in("target", &["diff", "--against", "HEAD"]));
    assert_eq!(json!([diff.data()["dirty"], diff.data()["untracked_files"]]), json!([false, []]));
}
