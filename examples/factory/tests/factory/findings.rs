//! One test for each kind of coupling in the README. `Site` checks the launch repository.

use crate::site::{Site, column, content};
use agentcli_tests::Run;
use serde_json::{Value, json};

#[test]
fn f01_install_stamps_the_target() {
    let site = Site::bare();
    let answer = site.factory().args(["install", "--target-root", "../target"]).answer();
    let names = [
        "factory.yaml",
        ".factory/prompts/system.md",
        ".factory/prompts/user.md",
        ".factory/.env.sample",
        ".gitignore",
    ];
    let paths = column(&answer.data()["files"], "path");
    assert_eq!(paths, site.in_target(&names));
    assert!(paths.as_array().unwrap().iter().all(|path| !content(path).is_empty()));
    assert_eq!(answer.meta()["cwd"], site.at("target"));
    site.git("target", &["check-ignore", "-q", ".factory/data/factory.db"]);
    site.git("target", &["check-ignore", "-q", ".factory/.env"]);
}

#[test]
fn f02_a_relative_data_directory_lies_in_the_target() {
    let site = Site::installed();
    site.write("common/factory.yaml", "data_dir: state/factory");
    let answer = site.run("true", &["task", "--config", "../common/factory.yaml"]);
    let id = answer.data()["id"].as_str().unwrap();
    let directory = format!("target/state/factory/runs/{id}");
    assert_eq!(answer.data()["directory"], site.at(&directory));
    assert!(site.path(directory).join("agent.log").is_file());
    assert_eq!(site.snapshot("common").len(), 2);
    assert_eq!(site.git("target", &["status", "--porcelain"]), "");
}

#[test]
fn f03_events_are_appended_in_the_target() {
    let site = Site::installed();
    let script = r#"wc -l < "$FACTORY_RUN_DIR/events.jsonl" > seen"#;
    let answer = site.run(script, &["task", "--branch", "work", "--commit"]);
    let id = answer.data()["id"].as_str().unwrap();
    let log = site.read(format!("target/.factory/data/runs/{id}/events.jsonl"));
    let events: Value = log.lines().map(|line| line.parse::<Value>().unwrap()).collect();
    let names = "run_started branch_created agent_started agent_exited changes_recorded committed \
                 run_finished";
    assert_eq!(column(&events, "event"), names.split(' ').collect::<Value>());
    assert_eq!(column(&events, "version"), json!(vec![1; 7]));
    assert_eq!(column(&events, "run"), json!(vec![id; 7]));
    assert_eq!(site.read("target/seen").trim(), "3");
    assert_eq!(site.call(&["runs", id]).data()["events"], events);
}

#[test]
fn f04_the_database_lies_in_the_target_or_at_an_absolute_path() {
    let site = Site::installed();
    for (setting, path) in [
        ("db/runs.db".to_owned(), site.at("target/db/runs.db")),
        (site.at("central/all.db"), site.at("central/all.db")),
    ] {
        site.write("target/factory.yaml", format!("database: {setting}"));
        let answer = site.run("true", &["task"]);
        assert_eq!(answer.data()["database"], path);
        assert_eq!(answer.data()["changed_files"], json!([]));
        let database = rusqlite::Connection::open(path).unwrap();
        let row = database.query_row("SELECT id, status FROM runs", [], |row| row.try_into());
        let (id, status): (String, String) = row.unwrap();
        assert_eq!(json!([id, status]), json!([answer.data()["id"], "succeeded"]));
    }
}

#[test]
fn f05_the_config_is_found_from_the_base() {
    let site = Site::installed();
    site.write("target/factory.yaml", "agent: {program: echo, args: [found]}");
    site.write("target/other.yaml", "agent: {program: echo, args: [named]}");
    for (base, flags, file, said) in [
        ("target/src", &[][..], "factory.yaml", "found\n"),
        ("target", &["--config", "other.yaml"], "other.yaml", "named\n"),
        ("target/src", &["--config", &site.at("target/other.yaml")], "other.yaml", "named\n"),
    ] {
        let answer = site.factory_in(base, &["run", "task"]).args(flags).answer();
        assert_eq!(content(&answer.data()["log_file"]), said);
        assert_eq!(answer.meta()["config_sources"], site.in_target(&[file]));
    }
}

#[test]
fn f06_a_prompt_file_is_taken_from_the_base() {
    let site = Site::installed();
    site.run("cat", &["task.md"]).error(5, "NO_PROMPT_FILE");
    for text in ["/review", "https://example.invalid/issues/3.html", "src/a.rsを直して"] {
        let answer = site.run("cat", &[text]);
        assert!(content(&answer.data()["log_file"]).ends_with(&format!("\n{text}\n")));
    }

    site.write("target/task.md", "The real task");
    let found = site.run("cat", &["task.md"]);
    assert!(content(&found.data()["log_file"]).ends_with("\nThe real task\n"));
    assert_eq!(found.data()["prompt_file"], site.at("target/task.md"));
}

#[test]
fn f07_either_prompt_is_overridden_alone() {
    let site = Site::installed();
    site.write("target/.factory/prompts/system.md", "system");
    site.write("target/.factory/prompts/user.md", "user {{ prompt }}");
    site.write("target/custom.md", "relative").write("common/custom.md", "absolute");
    let absolute = site.at("common/custom.md");
    for (role, path, expected) in [
        ("system", "custom.md", "relative\n\nuser go"),
        ("system", &absolute, "absolute\n\nuser go"),
        ("user", "custom.md", "system\n\nrelative"),
        ("user", &absolute, "system\n\nabsolute"),
    ] {
        site.write("target/factory.yaml", "");
        let by_flag = site.run("cat", &["go", &format!("--{role}-prompt"), path]);
        assert_eq!(content(&by_flag.data()["log_file"]), expected);
        site.write("target/factory.yaml", format!("prompts:\n  {role}: {path}"));
        let by_config = site.run_in("target/src", "cat", &["go"]).answer();
        assert_eq!(content(&by_config.data()["log_file"]), expected);
    }
}

#[test]
fn f08_audit_copies_lie_in_the_target() {
    let site = Site::installed();
    let answer = site.run("cat", &["Add a test"]);
    let id = answer.data()["id"].as_str().unwrap();
    let copy = |name| site.read(format!("target/.factory/data/runs/{id}/prompts/{name}"));
    let facts = format!("in {}. The branch is main. Target User will", site.at("target"));
    assert!(copy("system.md").contains(&facts), "{}", copy("system.md"));
    assert_eq!(copy("user.md"), "# Task\n\nAdd a test\n");
    assert_eq!(copy("stdin.md"), format!("{}\n{}", copy("system.md"), copy("user.md")));
    assert_eq!(copy("stdin.md"), content(&answer.data()["log_file"]));
}

#[test]
fn f09_the_repository_is_discovered_from_the_base() {
    let site = Site::installed();
    let answer = site.run_in("target/src", "true", &["task"]).answer();
    assert_eq!(answer.data()["target"], site.at("target"));
    assert_eq!(answer.data()["branch"], "main");
    assert_eq!(answer.data()["start_commit"], site.git("target", &["rev-parse", "HEAD"]));
    assert_eq!(answer.meta()["cwd"], site.at("target/src"));
}

#[test]
fn f10_git_queries_and_mutations_act_on_the_target() {
    let site = Site::installed();
    let git = |args: &[&str]| site.git("target", args);
    let fork = git(&["rev-parse", "--short", "HEAD"]);
    // The launch repository has a branch of this name, which is no obstacle.
    let args = ["Rework it", "--branch", "launch-only", "--commit"];
    let answer = site.run("echo more >> README.md; echo new > new.txt; rm src/lib.rs", &args);
    let files = site.in_target(&["README.md", "new.txt", "src/lib.rs"]);
    assert_eq!(answer.data()["changed_files"], files);
    assert_eq!(answer.data()["commit"], git(&["rev-parse", "launch-only"]));
    assert_eq!(git(&["branch", "--show-current"]), "launch-only");
    assert_eq!(git(&["status", "--porcelain"]), "");
    site.run("true", &["task", "--branch", "main"]).error(6, "BRANCH_EXISTS");

    // With main ahead, only the merge base gives the branch's own changes.
    git(&["switch", "-q", "main"]);
    site.write("target/later.txt", "later");
    site.commit_everything();
    git(&["switch", "-q", "launch-only"]);
    assert_eq!(site.call(&["diff", "--against", "main"]).data()["dirty"], false);
    site.write("target/notes.txt", "notes");
    let live = site.call(&["diff", "--against", "main"]);
    assert_eq!(live.data()["merge_base"], fork);
    assert_eq!(live.data()["dirty"], true);
    assert_eq!(live.data()["untracked_files"], site.in_target(&["notes.txt"]));

    for diff in [live.data(), site.call(&["diff"]).data()] {
        assert_eq!(column(&diff["files"], "path"), files);
        assert_eq!(column(&diff["files"], "kind"), json!(["modified", "added", "deleted"]));
        assert_eq!(column(&diff["files"], "insertions"), json!([1, 1, 0]));
        assert_eq!(column(&diff["files"], "deletions"), json!([0, 0, 1]));
        assert!(diff["stat"].as_str().unwrap().contains("3 files changed"));
        assert_eq!(diff["patch"].as_str().unwrap().trim(), git(&["diff", "main...HEAD"]));
    }
}

#[test]
fn f11_the_agent_works_in_the_target() {
    let site = Site::installed();
    let script = "pwd -P; git rev-parse --absolute-git-dir; git tag by-agent";
    site.script("target/agent.sh", script);
    let expected = format!("{0}\n{0}/.git\n", site.at("target"));
    for (base, agent) in [("target", "./agent.sh"), ("target/src", "../agent.sh")] {
        let answer = site.factory_in(base, &["run", "task", "--agent", agent]).answer();
        assert_eq!(content(&answer.data()["log_file"]), expected);
        site.git("target", &["tag", "--delete", "by-agent"]);
    }
}

#[test]
fn f12_the_engineer_is_the_targets() {
    let site = Site::installed();
    site.write("home/.gitconfig", "[user]\nname = Global User\n");
    let mut run = site.run_in("target", "touch new", &["task", "--commit"]);
    // What `git -c user.name=..` hands to its hooks.
    run.env("GIT_EXEC_PATH", site.git("", &["--exec-path"]));
    let answer = run.env("GIT_CONFIG_PARAMETERS", "'user.name=Launch User'").answer();
    assert_eq!(answer.data()["engineer"], "Target User");
    assert_eq!(site.git("target", &["log", "-1", "--format=%an"]), "Target User");

    site.git("target", &["config", "--unset", "user.name"]);
    assert_eq!(site.run("true", &["task"]).data()["engineer"], "Global User");
}
