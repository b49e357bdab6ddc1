//! What the help, the schema and one way in say holds for the others too.

use super::{ADOPTED, FAULTS, LISTS, run};
use agentcli_tests::{Run, Sandbox, TMPDIR};
use serde_json::Value;

#[test]
fn a_flag_in_the_help_is_not_the_value_of_a_positional_that_allows_hyphens() {
    let w = Sandbox::new(&["p/"]);
    for (command, flag) in [("ask", "--heartbeat-interval=30"), ("exec", "--envelope")] {
        let answer = run(&w, FAULTS, &[command, flag, "--cwd", "p", "hello"]).answer();
        assert!(answer.data()["value"] == "hello" && answer.meta()["cwd"] == w.at("p"));
    }
    assert_eq!(run(&w, FAULTS, &["ask", "--limit"]).answer().data()["value"], "--limit");
}

#[test]
fn a_raw_command_gets_a_flag_in_its_help_as_a_value_only_after_two_hyphens() {
    let w = Sandbox::new(&[]);
    let say = |words: &[&str]| run(&w, FAULTS, &[&["say"], words].concat());
    let answer = say(&["--envelope", "--heartbeat-interval", "30", "hello"]).answer();
    assert_eq!(answer.data()["stdout"], "hello\n");
    assert_eq!(say(&["--", "--envelope"]).output().unwrap().stdout, b"--envelope\n");
    assert_eq!(say(&["--limit"]).output().unwrap().stdout, b"--limit\n");
}

#[test]
fn asking_for_json_does_not_take_a_stream_away() {
    let w = Sandbox::new(&[]);
    let lines = |flags: &str| {
        let output = run(&w, LISTS, &["count", "3"]).args(flags.split(' ')).output().unwrap();
        String::from_utf8(output.stdout).unwrap().lines().count()
    };
    for flags in ["--stream --output json", "--format json --stream", "--stream --json"] {
        assert_eq!(lines(flags), 4, "{flags}");
    }
    assert_eq!(lines("--output jsonl --output json"), 1);
}

#[test]
fn a_timeout_is_retryable_where_safe_is_inherited() {
    let w = Sandbox::new(&[]);
    let args = ["--json", "--timeout", "100ms", "sh", "sleep 600"];
    let answer = run(&w, ADOPTED, &args).env("ADOPTED", "all-safe").answer();
    assert_eq!(answer.error(10, "TIMEOUT")["retryable"], true);
}

#[test]
fn a_relative_temporary_directory_starts_at_the_launch_directory_in_a_worker_too() {
    let w = Sandbox::new(&["rel/", "p/"]);
    let mut command = run(&w, LISTS, &["change", "5", "--limit", "1", "--cwd", "p"]);
    let answer = command.env(TMPDIR, "rel").answer();
    let saved = answer.meta().get("full_output").and_then(Value::as_str).unwrap_or_default();
    assert!(saved.starts_with(&w.at("rel/")), "{answer:?}");
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_variable_alone_cannot_make_a_program_give_up_its_descriptors() {
    let w = Sandbox::new(&[]);
    let with = |value: &str| {
        let script = format!(r#"AGENTCLI_WORKER="{value}" "$0" ask hi; exit"#);
        run(&w, "sh", &["-c", &script, FAULTS])
    };
    assert_eq!(with("[$$,0,1]").answer().data()["value"], "hi");
    let forged = with("$$ shared 0:7 1:7").output().unwrap();
    assert!(!forged.status.success() && forged.stdout.is_empty(), "{forged:?}");
    assert!(String::from_utf8_lossy(&forged.stderr).contains("are closed"), "{forged:?}");
}
