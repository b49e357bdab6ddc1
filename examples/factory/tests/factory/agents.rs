//! Agents that misbehave, and runs that end early.

use crate::site::{Site, content, finish, start};
use agentcli_tests::{Run, with_time_to_start};
use serde_json::{Value, json};

/// Says that it has started, then waits until the test's directory is removed.
const LINGER: &str = "echo begun; touch ../started; while [ -d ../home ]; do sleep 0.1; done";

#[test]
fn a_failing_agent_keeps_its_log_and_changes_but_commits_nothing() {
    let site = Site::installed();
    let answer = site.run("echo out; echo err >&2; touch half; exit 7", &["task", "--commit"]);
    let error = answer.error(1, "AGENT_FAILED");
    assert_eq!(content(&error["context"]["log"]), "out\nerr\n");
    assert_eq!(error["context"]["log_tail"], "out\nerr\n");
    for run in [&answer.json["data"], &site.runs()[0]] {
        assert_eq!(
            json!([run["status"], run["exit_code"], run["commit"]]),
            json!(["failed", 7, null])
        );
        assert_eq!(run["error"], answer.message());
        assert_eq!(run["changed_files"], site.in_target(&["half"]));
    }
    assert_eq!(site.git("target", &["status", "--porcelain"]), "?? half");
}

#[test]
fn a_missing_agent_is_named() {
    let site = Site::installed();
    let answer = site.call(&["run", "task", "--agent", "./agent.sh"]);
    answer.error(1, "AGENT_NOT_STARTED");
    assert!(answer.message().contains(&site.at("target/agent.sh")));
    assert_eq!(site.runs()[0]["status"], "failed");
}

#[test]
fn a_configured_agent_is_found_from_the_config() {
    let site = Site::installed();
    site.script("common/bin/agent", r#"echo "$1" "$FACTORY_RUN_ID""#);
    site.write("common/factory.yaml", "agent: {program: bin/agent, args: [two words]}");
    let answer = site.call(&["run", "task", "--config", "../common/factory.yaml"]);
    let id = answer.data()["id"].as_str().unwrap();
    assert_eq!(content(&answer.data()["log_file"]), format!("two words {id}\n"));
}

#[test]
fn an_agent_may_ignore_a_large_prompt_and_print_a_great_deal() {
    let site = Site::installed();
    site.write("target/large.md", "word ".repeat(400_000));
    let answer =
        site.run("head -c 5000000 /dev/zero; head -c 5000000 /dev/zero >&2", &["large.md"]);
    assert_eq!(content(&answer.data()["log_file"]).len(), 10_000_000);
    assert_eq!(answer.stderr, "");
}

#[test]
fn the_env_file_reaches_the_agent_and_is_never_quoted_or_committed() {
    let site = Site::bare();
    site.write("target/.factory/.env", "\u{feff}# keys\r\nKEY=\"a b\"\r\nSET=file\r\n");
    let script = r#"echo "$KEY/$SET"; echo X=1 >> .factory/.env"#;
    let answer = site.run_in("target", script, &["go", "--commit"]).env("SET", "caller").answer();
    assert_eq!(content(&answer.data()["log_file"]), "a b/caller\n");
    assert_eq!(answer.warning_codes(), ["NOTHING_TO_COMMIT"]);

    site.write("target/.factory/.env", "KEY=top secret\n");
    let answer = site.run("true", &["go"]);
    assert!(!answer.error(4, "ENV_FILE_INVALID").to_string().contains("secret"));
}

#[test]
fn an_agent_that_deletes_the_records_is_reported() {
    let site = Site::installed();
    site.run("git clean -fd", &["task"]).data();
    site.run("git clean -fdx", &["task"]).error(1, "RECORD_LOST");
    site.write("target/factory.yaml", "data_dir: ../records");
    site.run("git clean -fdx", &["task"]).data();
    assert_eq!(site.runs().len(), 1);
}

/// On a loaded machine the process may end before it can write `cancelled`.
fn assert_stopped(run: &Value) {
    assert!(run["status"] == "cancelled" || run["status"] == "interrupted", "{run}");
    assert_eq!(run["commit"], Value::Null);
}

#[test]
fn a_run_that_times_out_is_no_success() {
    let site = Site::installed();
    let script = format!("trap 'exit 0' TERM; {LINGER}");
    with_time_to_start(|timeout| {
        site.run(&script, &["task", "--timeout", timeout]).error(10, "TIMEOUT");
        site.path("started").exists().then_some(())
    });
    assert_stopped(&site.runs()[0]);
}

#[test]
fn a_terminated_run_is_no_success_even_if_its_agent_says_so() {
    let site = Site::bare();
    let script = format!("trap 'exit 0' TERM; touch half; {LINGER}");
    let child = start(site.run_in("target", &script, &["task", "--commit"]));
    site.wait_for("started");
    let mut kill = site.command("sh");
    assert!(kill.arg("-c").arg(format!("kill {}", child.id())).status().unwrap().success());
    finish(child).error(143, "CANCELLED");
    assert_stopped(&site.runs()[0]);
    assert_eq!(site.git("target", &["status", "--porcelain"]), "?? half");
}

#[test]
fn a_killed_run_reads_as_interrupted() {
    let site = Site::installed();
    let mut child = start(site.run_in("target", LINGER, &["task", "--commit"]));
    site.wait_for("started");
    assert_eq!(site.runs()[0]["status"], "running");
    child.kill().unwrap();
    child.wait().unwrap();

    let run = &site.runs()[0];
    assert_eq!(run["status"], "interrupted");
    assert_eq!(site.read(format!("{}/agent.log", run["directory"].as_str().unwrap())), "begun\n");
    site.call(&["diff"]).error(5, "CHANGES_NOT_RECORDED");
}
