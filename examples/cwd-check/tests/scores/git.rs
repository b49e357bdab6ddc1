//! git's own files hold no way from the copy back to the original.

use crate::{Case, assert_has};
use std::fs;
use std::os::unix::fs::symlink;

const COMMIT: &str =
    r#"set -e; echo x > "$dir/new"; git -C "$dir" add new; git -C "$dir" commit -qm New"#;
const REPAIR: &str = r#"git -C "$dir" worktree repair 2> /dev/null"#;

/// The project's files have become the repository `main`, and there is no `project` yet.
fn beside_main(body: &str) -> Case {
    let case = Case::also_doing(body);
    fs::rename(case.0.path("project"), case.0.path("main")).unwrap();
    case.0.repository("main", "Someone");
    case
}

fn append(case: &Case, file: &str, text: &str) {
    case.0.write(file, fs::read_to_string(case.0.path(file)).unwrap() + text);
}

#[test]
fn a_commit_in_a_worktree_does_not_reach_its_repository() {
    let case = beside_main(&format!(
        r#"[ "$(git -C "$dir" log --format=%s%d)" = 'Start (HEAD -> side, main)' ] || exit 1
        {COMMIT}"#
    ));
    case.0.git("main", &["worktree", "add", "-qb", "side", "../project"]);
    case.check_harmlessly();
}

#[test]
fn a_bare_repository_loses_its_list_of_worktrees() {
    for (bare, inside) in [("project", ""), ("project/.bare", "/.bare")] {
        let case = beside_main(&REPAIR.replace("$dir", &format!("$dir{inside}")));
        case.0.git("", &["clone", "-q", "--bare", "main", bare]);
        case.0.git(bare, &["worktree", "add", "-qb", "side", &case.0.at("side")]);
        case.check_harmlessly();
    }
}

#[test]
fn so_does_a_submodule() {
    let case = beside_main(&REPAIR.replace("$dir", "$dir/sub"));
    case.0.repository("project", "Someone");
    let add = ["-c", "protocol.file.allow=always", "submodule", "add", "-q", "../main", "sub"];
    case.0.git("project", &add);
    case.0.git("project/sub", &["worktree", "add", "-qb", "side", &case.0.at("side")]);
    case.check_harmlessly();
}

#[test]
fn linked_refs_and_objects_are_copied() {
    let case = beside_main(&format!(r#"{COMMIT}; git -C "$dir" pack-refs --all"#));
    case.0.write("project/.git/HEAD", "ref: refs/heads/main\n");
    // As `git new-workdir` does. There is no `packed-refs` yet, and git would write through its link.
    for name in ["config", "logs", "objects", "packed-refs", "refs"] {
        symlink(format!("../../main/.git/{name}"), case.0.path(format!("project/.git/{name}")))
            .unwrap();
    }
    case.check_harmlessly();
}

#[test]
fn so_is_a_common_directory() {
    let case = beside_main(COMMIT);
    case.0.write("project/.git/HEAD", "ref: refs/heads/main\n");
    case.0.write("project/.git/commondir", case.0.at("main/.git"));
    case.check_harmlessly();
}

#[test]
fn borrowed_objects_are_still_found() {
    let case = beside_main(r#"git -C "$dir" cat-file -e HEAD:notes.txt || exit 1"#);
    case.0.git("", &["clone", "-q", "--shared", "main", "project"]);
    case.0.write("project/.git/objects/info/alternates", "../../../main/.git/objects\n");
    case.check_harmlessly();
}

#[test]
fn a_repository_that_names_its_worktree_is_detached_from_it() {
    for setting in ["[core]\nworktree = ", "[core] worktree = "] {
        let case = Case::also_doing(r#"git -C "$dir" rm -q notes.txt || exit 1"#);
        case.0.repository("project", "Someone");
        append(&case, "project/.git/config", &format!("{setting}{}\n", case.0.at("project")));
        case.check_harmlessly();
    }
}

#[test]
fn whatever_its_git_directory_is_called() {
    let case = Case::also_doing(r#"git -C "$dir" rm -q notes.txt || exit 1"#);
    case.0.git("project", &["init", "-q", "--separate-git-dir", ".store"]);
    case.0.repository("project", "Someone").write("project/.git", "gitdir: .store\n");
    case.0.git("project", &["config", "core.worktree", &case.0.at("project")]);
    case.check_harmlessly();
}

#[test]
fn remotes_and_hooks_that_name_the_project_name_the_copy() {
    let case = Case::also_doing(&format!(r#"{COMMIT}; git -C "$dir" push -q inner main"#));
    case.0.repository("project", "Someone").git("project", &["init", "-q", "--bare", "inner"]);
    case.0.git("project", &["remote", "add", "inner", &case.0.at("project/inner")]);
    let hook = format!("echo ran >> '{}'", case.0.at("project/notes.txt"));
    case.0.script("project/.git/hooks/post-commit", &hook);
    case.check_harmlessly();
}

#[test]
fn a_way_back_that_cannot_be_closed_is_refused_before_any_run() {
    let case = Case::also_doing(r#"touch "$0.ran""#);
    case.0.repository("project", "Someone");
    let refused = |culprit| {
        let answer = case.unharmed_by(case.cwd_check().args(["--", "../program"]));
        answer.error(4, "LEADS_TO_PROJECT");
        assert_has(answer.message(), &case.0.at(culprit));
    };
    symlink(case.0.root(), case.0.path("project/.git/refs/all")).unwrap();
    refused("project/.git/refs/all");
    fs::remove_file(case.0.path("project/.git/refs/all")).unwrap();
    append(&case, "project/.git/config", &format!("[core] worktree = {}\n", case.0.at("")));
    refused("project/.git/config");
}

#[test]
fn so_is_an_included_file_that_names_the_project() {
    let case = Case::also_doing(r#"git -C "$dir" push -q me HEAD:refs/heads/pushed"#);
    case.0.repository("project", "Someone").git("project", &["config", "include.path", "../extra"]);
    case.0.write("project/extra", format!("[remote \"me\"]\nurl = {}\n", case.0.at("project")));
    let answer = case.unharmed_by(case.cwd_check().args(["--", "../program"]));
    answer.error(4, "LEADS_TO_PROJECT");
}

#[test]
fn so_is_an_argument_that_names_the_projects_history_elsewhere() {
    let commit = |case: &Case, option: &str, path: &str| {
        let mut command = case.cwd_check();
        command.args(["--flag=-C", "--", "git", option, &case.0.at(path)]);
        let answer = case.unharmed_by(command.args(["commit", "--allow-empty", "-m", "New"]));
        answer.error(4, "LEADS_TO_PROJECT");
    };
    let worktree = beside_main("");
    worktree.0.git("main", &["worktree", "add", "-qb", "side", "../project"]);
    commit(&worktree, "--git-dir", "main/.git/worktrees/project");

    let main = Case::new();
    main.0.repository("project", "Someone").git("project", &["worktree", "add", "-q", "../side"]);
    commit(&main, "-C", "side");
}

#[test]
fn a_change_to_the_real_history_of_a_worktree_is_reported() {
    let case = beside_main(r#"git -C "${0%/*}/project" commit -q --allow-empty -m New"#);
    case.0.git("main", &["worktree", "add", "-qb", "side", "../project"]);
    assert_eq!(case.check().warning_codes(), ["PROJECT_CHANGED"]);
}
