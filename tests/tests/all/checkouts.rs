//! git worktrees: searching upwards, arguments in another checkout, and git's variables.

use agentcli_tests::{Answer, IN_PROCESS, ISOLATED, Run, Sandbox, lacks_strace};
use serde_json::{Value, json};
use std::fs;
use std::process::Command;

const SITED: &str = env!("CARGO_BIN_EXE_sited");
const NESTED: &str = "main/.claude/worktrees/nested";

fn with_worktrees() -> Sandbox {
    let w = Sandbox::new(&["main/src/f"]);
    w.repository("main", "Tester").worktree("main", NESTED).worktree("main", "beside");
    w
}

#[track_caller]
fn sited(w: &Sandbox, command: &str, base: &str, paths: &[&str]) -> Answer {
    let paths = paths.iter().map(|path| w.path(path));
    w.command(SITED).args([command, "--cwd", base]).args(paths).answer()
}

/// The project root, the config file and the warnings.
fn found(answer: &Answer) -> Value {
    json!([
        answer.meta()["project_root"],
        answer.meta()["config_sources"][0],
        answer.warning_codes()
    ])
}

#[test]
fn a_search_from_a_nested_worktree_skips_the_outer_checkout_and_goes_on_above() {
    let w = with_worktrees();
    w.write("main/marker", "").write("main/.claude/sited.json", "{}");
    let skipped = ["OTHER_CHECKOUT"; 2];
    let answer = sited(&w, "find", &format!("{NESTED}/src"), &[]);
    assert_eq!(found(&answer), json!([null, null, skipped]));
    let named = |at: usize| answer.json["warnings"][at]["context"].clone();
    assert_eq!(named(0), json!({"path": w.at("main/marker"), "checkout": w.at("main")}));
    assert_eq!(named(1)["path"], w.at("main/.claude/sited.json"));

    w.write("marker", "").write("sited.json", "{}");
    let (root, config) = (w.at(""), w.at("sited.json"));
    assert_eq!(found(&sited(&w, "find", NESTED, &[])), json!([root, config, skipped]));
    assert_eq!(found(&sited(&w, "find", "beside", &[])), json!([root, config, []]));
    assert_eq!(found(&sited(&w, "find", "main/src", &[])), json!([w.at("main"), config, []]));
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn relative_links_and_a_separate_git_directory_are_followed() {
    let w = Sandbox::new(&["main/sited.json"]);
    w.write("main/sited.json", "{}").git("main", &["init", "-q", "--separate-git-dir=../store"]);
    w.git(
        "main",
        &[
            "-c",
            "user.name=T",
            "-c",
            "user.email=t@example.invalid",
            "commit",
            "-qm.",
            "--allow-empty",
        ],
    );
    w.worktree("main", "main/wt").write("main/wt/.git", "gitdir: ../../store/worktrees/wt\r\n");
    w.write("store/worktrees/wt/gitdir", "../../../main/wt/.git\n");
    assert_eq!(found(&sited(&w, "find", "main/wt", &[])), json!([null, null, ["OTHER_CHECKOUT"]]));
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn submodules_unrelated_repositories_and_a_bare_ones_directory_are_searched_as_ever() {
    let w = with_worktrees();
    w.repository("library", "Tester").repository("main/unrelated", "Tester");
    let add = ["-c", "protocol.file.allow=always", "submodule", "-q", "add", &w.at("library")];
    w.git("main", &add);
    w.git(NESTED, &add);
    w.git("", &["clone", "-q", "--bare", "library", "hub/.bare"]);
    w.write("hub/.git", "gitdir: ./.bare\n").worktree("hub", "hub/topic");
    w.write("main/marker", "").write("hub/marker", "");
    for (base, root) in [("main/library", "main"), ("main/unrelated", "main"), ("hub/topic", "hub")]
    {
        assert_eq!(found(&sited(&w, "find", base, &[])), json!([w.at(root), null, []]), "{base}");
    }
    let inner = sited(&w, "find", &format!("{NESTED}/library"), &[]);
    assert_eq!(found(&inner), json!([null, null, ["OTHER_CHECKOUT"]]));
}

#[test]
fn a_safe_commands_absolute_argument_in_another_checkout_is_warned_of() {
    let w = with_worktrees();
    w.repository("unrelated", "Tester");
    let nested_file = format!("{NESTED}/new/file");
    for (base, path, checkout) in [
        ("beside", "main/src/f", "main"),
        ("main", &*nested_file, NESTED),
        (NESTED, "beside", "beside"),
    ] {
        let answer = sited(&w, "find", base, &[base, path, path]);
        assert_eq!(answer.warning_codes(), ["OTHER_CHECKOUT"], "{base}");
        let warning = &answer.json["warnings"][0];
        assert_eq!(warning["context"], json!({"path": w.at(path), "checkout": w.at(checkout)}));
        assert!(
            warning["message"].as_str().unwrap().ends_with(&format!("--cwd {}", w.word(checkout)))
        );
    }
    assert!(sited(&w, "find", "main/src", &["main", "unrelated", ""]).warning_codes().is_empty());

    w.write("main/marker", "").write("beside/marker", "");
    assert_eq!(sited(&w, "find", "beside", &["main/src/f"]).warning_codes(), ["OTHER_PROJECT"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs named pipes in the file system")]
fn a_damaged_dot_git_never_leads_to_the_outer_checkout() {
    let w = with_worktrees();
    w.write("main/marker", "");
    let dot_git = w.path(NESTED).join(".git");
    let from_nested = || found(&sited(&w, "find", NESTED, &["main/src/f"]));
    for content in [&b""[..], b"gitdir: ", b"gitdir: /gone", b"\xff\0", b"gitdir: ."] {
        fs::write(&dot_git, content).unwrap();
        assert_eq!(from_nested(), json!([null, null, ["OTHER_CHECKOUT"]]));
    }
    fs::remove_file(&dot_git).unwrap();
    assert!(w.command("mkfifo").arg(&dot_git).status().unwrap().success());
    sited(&w, "find", NESTED, &[]).error(2, "STALE_WORKTREE");
}

#[test]
#[cfg_attr(windows, ignore = "it needs strace")]
fn a_call_that_needs_none_of_this_looks_at_no_file_of_gits() {
    if lacks_strace() {
        return;
    }
    let w = with_worktrees();
    let looks = |argument: &str| {
        let traced = ["-f", "-e", "trace=%file", SITED, "name", "--cwd", "beside", argument];
        String::from_utf8(w.command("strace").args(traced).output().unwrap().stderr).unwrap()
    };
    assert!(["/.git", "/.jj"].iter().all(|name| !looks("src/f").contains(name)));
    assert!(looks(&w.at("main")).contains("/.git"));
}

/// `command`, as a hook of the main checkout would start it.
fn in_hook<'a>(w: &Sandbox, command: &'a mut Command) -> &'a mut Command {
    command.current_dir(w.path("main")).env("GIT_DIR", ".git").env("GIT_INDEX_FILE", ".git/index")
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_worker_outside_the_hooks_checkout_does_not_get_gits_variables() {
    let w = with_worktrees();
    let script = "echo ${GIT_INDEX_FILE-none} $(git rev-parse --show-toplevel)";
    let (dropped, kept) =
        (|dir| format!("none {}", w.at(dir)), w.at("main/.git/index") + " " + &w.at("main"));
    for (base, seen) in [
        ("beside/src", dropped("beside")),
        (NESTED, dropped(NESTED)),
        ("main/src", kept.clone()),
        ("main", kept),
    ] {
        let mut adopted = w.command(env!("CARGO_BIN_EXE_adopted"));
        in_hook(&w, &mut adopted).args(["--cwd", &w.at(base), "sh", script]);
        assert_eq!(String::from_utf8(adopted.output().unwrap().stdout).unwrap().trim_end(), seen);
        let mut derived = w.command(SITED);
        in_hook(&w, &mut derived).args(["script", "-C", &w.at(base), script]).env(ISOLATED, "1");
        assert_eq!(derived.answer().data()["value"], seen);
    }
}

#[test]
fn a_child_that_asks_still_gets_them() {
    let w = with_worktrees();
    let mut command = w.command(SITED);
    in_hook(&w, &mut command).args(["script", "--inherit", "-C", "../beside", "echo $GIT_DIR"]);
    assert_eq!(command.answer().data()["value"], w.at("main/.git"));
    assert_eq!(command.env(IN_PROCESS, "1").answer().data()["value"], w.at("main/.git"));
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_bare_repositorys_hook_keeps_them_only_inside_it() {
    let w = with_worktrees();
    w.git("", &["clone", "-q", "--bare", "main", "bare.git"]);
    for (base, seen) in [("hooks", w.at("bare.git")), ("../beside", "none".to_owned())] {
        let mut adopted = w.command(env!("CARGO_BIN_EXE_adopted"));
        adopted.current_dir(w.path("bare.git")).env("GIT_DIR", ".");
        let answer = adopted.args(["--json", "--cwd", base, "sh", "echo ${GIT_DIR-none}"]).answer();
        assert_eq!(answer.data()["stdout"], seen + "\n");
    }
}
