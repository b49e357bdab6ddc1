//! Records that an earlier factory wrote stay usable.
//!
//! `tests/version-1/data` was written by the program at commit 660cc98, in a run that committed, one
//! that failed and one that was killed. `answers.jsonl` is what that program then said of them.
//! Never write these files anew with a later program.

use crate::site::{Site, column};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;

const ANSWERS: &str = include_str!("../version-1/answers.jsonl");

fn with_old_records() -> Site {
    let site = Site::installed();
    let mut copy = Command::new("cp");
    copy.arg("-R").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/version-1/data"));
    assert!(copy.arg(site.path("target/.factory")).status().unwrap().success());
    site
}

#[test]
fn they_read_as_they_did_and_reading_leaves_them_alone() {
    let site = with_old_records();
    let before = site.snapshot("target");
    assert_eq!(ANSWERS.lines().count(), 6);
    for line in ANSWERS.replace("<target>", &site.at("target")).lines() {
        let then: Value = serde_json::from_str(line).unwrap();
        let args = then["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
        let now = site.call(&args.collect::<Vec<_>>());
        assert_eq!(now.data(), &then["data"]);
        assert_eq!(now.warning_codes(), [""; 0]);
    }
    assert!(site.snapshot("target") == before);
}

#[test]
fn a_new_run_joins_them_in_the_same_format() {
    let site = with_old_records();
    let old = site.runs();
    let answer = site.run("touch new", &["task", "--commit"]);
    let all = site.runs();
    assert_eq!((&all[0]["id"], &all[1..], old.len()), (&answer.data()["id"], &old[..], 3));

    let version = site.database().pragma_query_value(None, "user_version", |row| row.get(0));
    assert_eq!(version, Ok(1));
    let logged = site.call(&["runs", all[0]["id"].as_str().unwrap()]);
    assert_eq!(column(&logged.data()["events"], "version"), json!([1, 1, 1, 1, 1, 1]));
}
