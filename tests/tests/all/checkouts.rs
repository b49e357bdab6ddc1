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

/// Whether an absolute `path` is said to lie in another checkout than `base` does.
#[track_caller]
fn is_in_another(w: &Sandbox, base: &str, path: &str) -> bool {
    sited(w, "find", base, &[path]).warning_codes().contains(&"OTHER_CHECKOUT")
}

/// Expects `main` to be a checkout beside `beside` just if git says that it is a work tree.
#[track_caller]
fn assert_main_is_as_git_says(w: &Sandbox, case: &str) {
    let is_work_tree = w.git("main", &["rev-parse", "--is-inside-work-tree"]) == "true";
    assert_eq!(is_in_another(w, "beside", "main/src/f"), is_work_tree, "{case}");
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_submodule_is_part_of_its_checkout_wherever_its_git_directory_is() {
    let w = with_worktrees();
    w.repository("library", "Tester").repository("main/unrelated", "Tester");
    let add = |dir, name| {
        let library = w.at("library");
        w.git(dir, &["-c", "protocol.file.allow=always", "submodule", "-q", "add", &library, name]);
    };
    add("main", "absorbed");
    add("main/absorbed", "deeper");
    // A clone that is there already keeps its own `.git` directory.
    w.git("main", &["clone", "-q", "../library", "vendor/c# lib"]);
    add("main", "vendor/c# lib");
    for dir in ["main/absorbed", "main/absorbed/deeper", "main/vendor/c# lib", "main/unrelated"] {
        let is_submodule =
            !w.git(dir, &["rev-parse", "--show-superproject-working-tree"]).is_empty();
        assert_eq!(is_in_another(&w, "beside", &format!("{dir}/f")), is_submodule, "{dir}");
        assert_eq!(is_in_another(&w, dir, "beside/src/f"), is_submodule, "{dir}");
        assert!(!is_in_another(&w, "main", &format!("{dir}/f")), "{dir}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_worktree_inside_a_bare_repository_is_a_checkout_like_any_other() {
    let w = with_worktrees();
    w.git("", &["clone", "-q", "--bare", "main", "hub.git"]);
    w.worktree("hub.git", "hub.git/one").worktree("hub.git", "hub.git/two");
    assert!(is_in_another(&w, "hub.git/one", "hub.git/two/src/f"));
    assert!(!is_in_another(&w, "hub.git/one", "hub.git/worktrees/one/COMMIT_EDITMSG"));
    assert!(!is_in_another(&w, "beside", "main/.git/worktrees/beside/COMMIT_EDITMSG"));
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn config_worktree_counts_only_with_its_extension() {
    let w = with_worktrees();
    w.write("main/.git/config.worktree", "[core]\nbare = true\n");
    assert_main_is_as_git_says(&w, "unset");
    for value in ["true", "false"] {
        w.git("main", &["config", "extensions.worktreeConfig", value]);
        assert_main_is_as_git_says(&w, value);
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_config_is_read_as_git_reads_it() {
    let w = with_worktrees();
    for text in [
        "[core]\nbare = true # why\n",
        "[core]\nbare = true;why\n",
        "[core] # why\nbare = true\n",
        "[core] bare = true\n",
        "[CORE]\r\n\tBare\r\n",
        "[core]\nbare",
        "[core]\nbare =\n",
        "[core]\nbare = 2\n",
        "[core]\nbare = 00\n",
        "[core]\nbare = \"tr\"ue\n",
        "[core]\nbare = tr\\\r\nue\n",
        "[core]\nbare = true\nbare = off\n",
        "[core]\n# bare = true\n; bare = true\n",
        "[core]\n# why \\\nbare = true\n",
        "[core]\neditor = a \\\nbare = true\n",
        "[core]\neditor = a\\\\\nbare = true\n",
        "[core]\neditor = \"a \\\" # \\\n[user]\"\nbare = true\n",
        "[core \"other\"]\nbare = true\n",
        "[branch \"a\\\"] [core] #\"]\nbare = true\n",
        "[branch \"a]\"] [core]\nbare = true\n",
    ] {
        w.write("main/.git/config", format!("[core]\nrepositoryformatversion = 0\n{text}"));
        assert_main_is_as_git_says(&w, text);
    }
    w.write("main/.git/config", "\u{feff}[core]\nrepositoryformatversion = 0\nbare = true\n");
    assert_main_is_as_git_says(&w, "a byte order mark");
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_head_that_is_a_link_makes_a_repository_even_if_it_dangles() {
    let w = Sandbox::new(&["main/src/f"]);
    w.repository("main", "Tester").git("main", &["config", "core.preferSymlinkRefs", "true"]);
    // The link of a linked worktree always dangles, since the branch is in the shared directory.
    w.worktree("main", "beside");
    assert!(w.path("main/.git/worktrees/beside/HEAD").is_symlink());
    for step in [
        &["switch", "-qc", "topic"][..],
        &["pack-refs", "--all"],
        &["checkout", "-q", "--orphan", "unborn"],
    ] {
        w.git("main", step);
        assert!(w.path("main/.git/HEAD").is_symlink());
        assert_main_is_as_git_says(&w, step[0]);
        assert!(is_in_another(&w, "main", "beside/src/f"), "{step:?}");
    }
}
