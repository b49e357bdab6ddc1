//! `--max-output`.

use super::{command, events};
use agentcli_tests::{Answer, Run, Sandbox, TMPDIR};
use serde_json::{Value, json};
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;

/// Runs under a cap, and returns the answer and the saved whole.
#[track_caller]
fn capped(w: &Sandbox, cap: usize, args: &[&str]) -> (Answer, Value) {
    let output = command(w, args).arg(format!("--max-output={cap}")).output().unwrap();
    let answer = Answer::of(&output);
    assert!(output.stdout.len() <= cap, "{} > {cap}: {answer:?}", output.stdout.len());
    let path = answer.meta()["full_output"].as_str().unwrap();
    #[cfg(unix)]
    assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
    let mut whole: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    whole["meta"]["duration_ms"].take();
    (answer, whole)
}

#[test]
fn a_capped_result_is_cut_between_items_and_saved_whole() {
    let w = Sandbox::new(&[]);
    let uncut = events(&w, &["list", "500"]).timeless();
    for cap in (800..4000).step_by(211) {
        let (answer, whole) = capped(&w, cap, &["list", "500"]);
        let items = answer.data()["items"].as_array().unwrap();
        assert_eq!(whole, uncut);
        assert_eq!(items[..], uncut["data"]["items"].as_array().unwrap()[..items.len()]);
        assert_eq!(
            (&answer.data()["tags"], &answer.data()["total"]),
            (&json!(["a", "b"]), &json!(500))
        );
        assert_eq!(
            answer.json["warnings"][0]["context"]["lists"],
            json!([{"pointer": "/items", "returned": items.len(), "total": 500}])
        );
        assert!(answer.json.to_string().len() > cap - 60, "room is wasted: {answer:?}");
    }
    assert_eq!(
        events(&w, &["list", "2", "--max-output", "4000"]).timeless(),
        events(&w, &["list", "2"]).timeless()
    );
}

#[test]
fn the_cap_holds_for_failures_and_for_what_cannot_be_cut() {
    let w = Sandbox::new(&[]);
    let refused = events(&w, &["purge", "--max-output", "10"]);
    let least: usize = refused
        .refused("no room", "at least")
        .suggestion()
        .rsplit(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    let long = json!({"text": "é".repeat(5000)}).to_string();
    let long_name = "é".repeat(100) + "/";
    for cap in [least + 5, least + 150, 2000] {
        assert_eq!(capped(&w, cap, &["say", &long]).0.data(), &json!(null));
        capped(&w, cap, &["list", "500", "--fail"]).0.error(3, "SOME_FAILED");
        capped(&w, cap, &["purge", &long_name.repeat(15)]).0.error(2, "ARG_ERROR");
    }
}

#[test]
fn the_authors_cap_applies_unless_the_caller_sets_one() {
    let w = Sandbox::new(&[]);
    let is_cut = |args: &[&str]| {
        command(&w, args).env("EVENTS_CAP", "1000").answer().meta()["truncated"] == true
    };
    assert!(is_cut(&["list", "500"]));
    assert!(
        !is_cut(&["list", "500", "--max-output", "0"])
            && !is_cut(&["list", "500", "--max-output", "99999"])
    );
}

#[test]
fn an_answer_that_cannot_be_saved_is_not_cut() {
    let w = Sandbox::new(&[]);
    let answer =
        command(&w, &["list", "500", "--max-output=900"]).env(TMPDIR, w.path("gone")).answer();
    assert_eq!(
        (answer.data()["items"].as_array().unwrap().len(), answer.warning_codes()),
        (500, vec!["OUTPUT_NOT_SAVED"])
    );
}

#[test]
fn a_padded_table_is_capped_too() {
    let mut rows = vec![json!({"name": "x".repeat(400), "size": 1})];
    rows.resize(40, json!({"name": "y", "size": 2}));
    let args = ["say", &json!(rows).to_string(), "--output=text", "--max-output=2000"];
    let output = command(&Sandbox::new(&[]), &args).output().unwrap();
    assert!((800..=2000).contains(&output.stdout.len()), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("the whole answer is in"));
}

#[test]
fn a_safe_commands_answer_is_cut_even_if_it_cannot_be_saved() {
    let w = Sandbox::new(&[]);
    let mut served = w.command(env!("CARGO_BIN_EXE_served"));
    let output = served.args(["numbers", "900", "--max-output=900"]).env(TMPDIR, w.path("gone"));
    let output = output.output().unwrap();
    let answer = Answer::of(&output);
    assert!(output.stdout.len() <= 900 && answer.data()[1] == 1, "{answer:?}");
    assert_eq!(answer.warning_codes(), ["OUTPUT_NOT_SAVED", "OUTPUT_TRUNCATED"]);
    assert!(answer.meta()["truncated"] == true && answer.meta().get("full_output").is_none());
}

#[test]
fn above_8000_bytes_the_data_comes_last() {
    let (w, mut lengths) = (Sandbox::new(&[]), Vec::new());
    for size in (7700..7950).step_by(10) {
        let output =
            command(&w, &["say", &json!(["x".repeat(size)]).to_string()]).output().unwrap();
        Answer::of(&output);
        let line = str::from_utf8(&output.stdout).unwrap().trim_end();
        assert_eq!(line.ends_with("x\"]}"), line.len() > 8000, "{}", line.len());
        assert_eq!(line.starts_with(r#"{"ok":true,"data":["#), line.len() <= 8000);
        lengths.push(line.len());
    }
    assert!(lengths[0] < 8000 && lengths[24] > 8000, "{lengths:?}");
}
