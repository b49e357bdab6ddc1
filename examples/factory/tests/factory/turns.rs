//! Runs that meet: over the work tree, a branch's name or the database.

use crate::site::{Site, committed, content, finish, start};
use agentcli_tests::Answer;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};

/// Says that it has started, and waits for the file `go`, or for the test's end.
const UNTIL_GO: &str =
    "touch ../started; until [ -e ../go ] || [ ! -d ../home ]; do sleep 0.05; done";

/// Starts a run, and returns once it says that it waits for the work tree.
#[track_caller]
fn start_waiting(command: Command) -> Child {
    let mut child = start(command);
    let mut said = [0; 7];
    child.stderr.as_mut().unwrap().read_exact(&mut said).expect("the run did not wait");
    assert_eq!(&said, b"waiting");
    child
}

#[track_caller]
fn assert_one_got_the_branch(answers: &[Answer]) {
    let (won, lost): (Vec<_>, _) = answers.iter().partition(|answer| answer.json["ok"] == true);
    assert_eq!(won.len(), 1);
    for answer in lost {
        answer.error(6, "BRANCH_EXISTS");
    }
}

#[test]
fn concurrent_commits_take_turns() {
    let site = Site::installed();
    let script = r#"touch "$FACTORY_RUN_ID"; sleep 0.1"#;
    let runs = [(); 5].map(|()| start(site.run_in("target", script, &["task", "--commit"])));
    for answer in runs.map(finish) {
        let [id, commit] = ["id", "commit"].map(|key| answer.data()[key].as_str().unwrap());
        assert_eq!(committed(&site, commit), format!("A\t{id}"));
    }
}

/// Kills a run while `UNTIL_GO` holds one of its processes, which then writes `late`.
fn assert_a_survivor_holds_the_work_tree(site: &Site, agent: &str) {
    let mut killed = start(site.run_in("target", agent, &["task", "--commit"]));
    site.wait_for("started");
    killed.kill().unwrap();
    killed.wait().unwrap();

    let next = start_waiting(site.run_in("target", "touch own", &["task", "--commit"]));
    site.write("go", "");
    let answer = finish(next);
    assert_eq!(answer.data()["changed_files"], site.in_target(&["own"]));
    assert!(answer.stderr.contains(&site.at("target/.git/factory-turn")), "{answer:#?}");
    assert_eq!(committed(site, "HEAD"), "A\town");
    assert!(site.path("target/late").exists());
}

#[test]
fn the_agent_of_a_killed_run_holds_the_work_tree_until_it_ends() {
    let own_streams = "exec < /dev/null > /dev/null 2>&1 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-";
    let agent = format!("{own_streams}; {UNTIL_GO}; touch late");
    assert_a_survivor_holds_the_work_tree(&Site::installed(), &agent);
}

#[test]
fn so_does_its_commit_hook() {
    let site = Site::installed();
    let hook = format!("[ -e ../started ] && exit; {UNTIL_GO}; touch late; exit 1");
    site.script("target/.git/hooks/pre-commit", &hook);
    assert_a_survivor_holds_the_work_tree(&site, "touch first");
}

#[test]
fn a_slow_run_says_which_step_it_has_reached() {
    let site = Site::installed();
    let args = ["task", "--commit", "--heartbeat-interval=0.05", "--timeout=2m"];
    let until_it_says = |agent, step: &str| {
        let mut run = start(site.run_in("target", agent, &args));
        let mut lines = BufReader::new(run.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().ends_with(step)), "it never said {step:?}");
        run
    };
    let first = until_it_says(UNTIL_GO, "] the agent is working (1/4)");
    let second = until_it_says("touch own", "] waiting for another run");
    site.write("go", "");
    finish(first).data();
    assert_eq!(finish(second).data()["changed_files"], site.in_target(&["own"]));
}

#[test]
fn a_daemon_that_a_finished_run_leaves_holds_nothing() {
    let site = Site::installed();
    site.run(&format!("({UNTIL_GO}) &"), &["task", "--commit"]).data();
    let next = site.run("touch own", &["task", "--commit", "--timeout=5m"]);
    assert!(next.data()["commit"].is_string() && !next.stderr.contains("waiting"));
}

#[test]
fn of_several_runs_that_wait_for_one_branch_name_one_gets_it() {
    let site = Site::installed();
    let holder = start(site.run_in("target", UNTIL_GO, &["task"]));
    site.wait_for("started");
    let run = || site.run_in("target", "true", &["task", "--branch", "same"]);
    let runs = [(); 4].map(|()| start_waiting(run()));
    site.write("go", "");
    finish(holder).data();
    assert_one_got_the_branch(&runs.map(finish));
    assert_eq!(site.runs().len(), 2);
}

#[test]
fn also_from_several_worktrees() {
    let site = Site::installed();
    site.git("target", &["worktree", "add", "-q", "../linked"]);
    // The first to create the branch stops just before it does, until the other has had its chance.
    let hook = format!(r#"grep -q refs/heads/same && [ "$1" = prepared ] || exit 0; {UNTIL_GO}"#);
    site.script("target/.git/hooks/reference-transaction", &hook);
    let run = |base| site.run_in(base, "true", &["task", "--branch", "same"]);
    let first = start(run("target"));
    site.wait_for("started");
    let second = start_waiting(run("linked"));
    site.write("go", "");
    assert_one_got_the_branch(&[finish(first), finish(second)]);
}

#[test]
fn a_branch_that_stands_in_the_way_of_the_name_counts_too() {
    let site = Site::installed();
    site.git("target", &["branch", "fix/one"]);
    for (name, existing) in [("fix", "fix/one"), ("fix/one/more", "fix/one")] {
        let answer = site.run("true", &["task", "--branch", name]);
        answer.error(6, "BRANCH_EXISTS");
        assert!(answer.message().contains(existing));
    }
    site.run("true", &["task", "--branch", "fix/two"]).data();
}

#[test]
fn a_run_that_waited_tells_its_agent_the_branch_that_it_is_on_now() {
    let site = Site::installed();
    let switches = format!("{UNTIL_GO}; git switch -qc moved");
    let holder = start(site.run_in("target", &switches, &["task", "--commit"]));
    site.wait_for("started");
    let next = start_waiting(site.run_in("target", "cat", &["task"]));
    site.write("go", "");
    finish(holder).data();
    assert!(content(&finish(next).data()["log_file"]).contains("The branch is moved."));
}

#[test]
fn a_locked_database_is_worth_another_try() {
    let site = Site::installed();
    site.write("target/factory.yaml", "database_wait_seconds: 0");
    site.run("true", &["task"]).data();
    let run = ["run", "task", "--agent", "true", "--branch", "work"];
    let reader = "BEGIN; SELECT * FROM runs";
    for (lock, args) in [
        ("BEGIN EXCLUSIVE", &["runs"][..]),
        ("BEGIN EXCLUSIVE", &["diff"]),
        ("BEGIN EXCLUSIVE", &run),
        ("BEGIN IMMEDIATE", &run),
        (reader, &run),
    ] {
        let holder = site.database();
        holder.execute_batch(lock).unwrap();
        let answer = site.call(args);
        assert_eq!(answer.error(12, "DATABASE_BUSY")["retryable"], true);
        assert!(!answer.suggestion().contains("aside"));
    }
    assert_eq!(site.path("target/.factory/data/runs").read_dir().unwrap().count(), 1);
    site.call(&run).data();
}

#[test]
fn but_not_once_the_agent_has_worked() {
    let site = Site::installed();
    site.write("target/factory.yaml", "database_wait_seconds: 0");
    let run = start(site.run_in("target", &format!("{UNTIL_GO}; touch new"), &["task"]));
    site.wait_for("started");
    let holder = site.database();
    holder.execute_batch("BEGIN EXCLUSIVE").unwrap();
    site.write("go", "");
    let answer = finish(run);
    assert_eq!(answer.error(1, "DATABASE_BUSY")["retryable"], false);
    assert_eq!(answer.json["data"]["changed_files"], site.in_target(&["new"]));
    assert!(content(&answer.json["data"]["events_file"]).contains("run_finished"));
}
