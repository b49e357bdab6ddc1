//! The database and the event log, and reading them back.

use crate::site::{Site, column, content, finish, start};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::fs::File;
use std::time::SystemTime;

#[test]
fn reading_creates_and_changes_nothing() {
    let site = Site::bare();
    let before = site.snapshot("target");
    assert_eq!(site.call(&["runs"]).data(), &json!({"runs": []}));
    site.call(&["diff"]).error(5, "NO_SUCH_RUN");
    assert!(site.snapshot("target") == before);

    site.run("touch new", &["task"]).data();
    // This tempts git to refresh its index.
    let readme = File::options().write(true).open(site.path("target/README.md")).unwrap();
    readme.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let before = site.snapshot("target");
    site.call(&["runs"]).data();
    site.call(&["diff"]).data();
    assert_eq!(site.call(&["diff", "--against", "HEAD"]).data()["files"], json!([]));
    site.call(&["runs", "' OR 1 --"]).error(5, "NO_SUCH_RUN");
    assert!(site.snapshot("target") == before);
}

#[test]
fn runs_read_back_as_they_were_reported() {
    let site = Site::installed();
    let mut first = site.run("echo 1 > one", &["first", "--commit"]).data().clone();
    site.run("echo 2 > two; rm one", &["second"]).data();
    for key in ["log_file", "events_file", "database"] {
        first.as_object_mut().unwrap().remove(key).unwrap();
    }
    assert_eq!(site.runs()[1], first);
    let newest = site.call(&["runs", "--limit", "1"]);
    assert_eq!(column(&newest.data()["runs"], "summary"), json!(["second"]));
    let diff = site.call(&["diff", first["id"].as_str().unwrap()]);
    assert_eq!(column(&diff.data()["files"], "path"), site.in_target(&["one"]));
}

#[test]
fn concurrent_first_runs_lose_no_record() {
    let site = Site::bare();
    // Each agent waits for all the others, so the runs do overlap.
    let script = r#"touch "../home/$FACTORY_RUN_ID"; n=0
        until [ "$(ls ../home | wc -l)" -eq 16 ]; do
            [ $((n += 1)) -lt 600 ] || exit 1; sleep 0.2
        done"#;
    let runs = [(); 16].map(|()| site.run_in("target", script, &["task"])).map(start);
    let ids: HashSet<Value> = runs.map(|run| finish(run).data()["id"].clone()).into();
    let listed = site.runs();
    assert_eq!(ids.len(), 16);
    assert_eq!(listed.iter().map(|run| run["id"].clone()).collect::<HashSet<_>>(), ids);
    assert!(listed.iter().all(|run| run["status"] == "succeeded"));
    assert_eq!(site.git("target", &["status", "--porcelain"]), "");
}

#[test]
fn a_database_that_is_newer_foreign_or_damaged_is_refused_untouched() {
    let site = Site::installed();
    site.run("true", &["task"]).data();
    let assert_refused = |exit, code| {
        let before = site.snapshot("target");
        for args in [&["runs"][..], &["diff"], &["run", "go", "--agent", "true", "--branch", "b"]] {
            let answer = site.call(args);
            answer.error(exit, code);
            assert!(answer.message().contains(&site.at("target/.factory/data/factory.db")));
        }
        assert!(site.snapshot("target") == before);
    };
    site.database().execute_batch("PRAGMA user_version = 2").unwrap();
    assert_refused(4, "FORMAT_TOO_NEW");
    site.database().execute_batch("PRAGMA user_version = 0; PRAGMA application_id = 0").unwrap();
    assert_refused(1, "DATABASE_UNUSABLE");
    site.write("target/.factory/data/factory.db", "not a database".repeat(100));
    assert_refused(1, "DATABASE_UNUSABLE");
}

#[test]
fn a_torn_event_is_skipped_and_a_newer_one_refused() {
    let site = Site::installed();
    let answer = site.run("true", &["task"]);
    let (id, file) = (answer.data()["id"].as_str().unwrap(), &answer.data()["events_file"]);
    let log = content(file);

    site.write(file.as_str().unwrap(), format!("{log}{{\"version\":1,\"ti"));
    let torn = site.call(&["runs", id]);
    assert_eq!(torn.data()["events"].as_array().unwrap().len(), log.lines().count());
    assert_eq!(torn.warning_codes(), ["EVENT_DAMAGED"]);

    site.write(file.as_str().unwrap(), format!("{log}{{\"version\":2}}\n"));
    site.call(&["runs", id]).error(4, "FORMAT_TOO_NEW");
}

#[test]
fn the_readme_lists_every_column() {
    let site = Site::installed();
    site.run("true", &["task"]).data();
    let database = site.database();
    for table in ["runs", "changes"] {
        for name in database.prepare(&format!("SELECT * FROM {table}")).unwrap().column_names() {
            assert!(include_str!("../../README.md").contains(&format!("`{name}`")), "{name}");
        }
    }
}
