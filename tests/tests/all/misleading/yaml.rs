//! YAML configs that have a `<<`.

use agentcli::{AgentCommand, Context, Result, Rooted};
use agentcli_tests::{Answer, Sandbox, call};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[derive(Default, Deserialize, Serialize, Rooted)]
#[serde(default)]
struct Config {
    args: Vec<String>,
    names: BTreeMap<String, Option<String>>,
    jobs: Vec<Job>,
    modes: Vec<Mode>,
    any: Value,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Job {
    name: String,
    turns: u8,
}

#[derive(Deserialize, Serialize)]
enum Mode {
    Off,
    Named(String),
    Job(Job),
}

#[derive(clap::Parser, AgentCommand)]
struct Show;

#[agentcli::command]
impl Show {
    fn run(&self, cx: &Context) -> Result<Config> {
        Ok(cx.config_at("c.yaml")?)
    }
}

fn show(text: &str) -> Answer {
    call::<Show>(Sandbox::new(&[]).write("c.yaml", text), "")
}

#[test]
fn a_merge_changes_no_other_value() {
    for text in [
        "args: [--turns, 5]",
        "args: [1.10, 0x1F, 1e3, True, ~, null, .nan, 007, !!str 5, '', é, 'a #1', '<<']",
        "args:\n-\n- |\n  a\n  \"b\\\n- \"\\u2028\\x85\\x7f\\0😀\"\n- long\n  line",
        "args:\nnames:\njobs: []",
        "names: {1.10: a, no: ~, b: , c: 'null', true: 2}",
        "modes: [Off, !Off , !Named 1.0, !Named 'a, b', !Job {name: 1, turns: 0x10}]",
        "any: [1, '1', 1.5, true, 'true', null, {a: [], b: {}}, !!float 1, !!int '2']",
    ] {
        let merging = format!("{text}\nunused: {{<<: {{a: 1}}}}");
        assert_eq!(show(&merging).data(), show(text).data(), "{text}");
    }
}

#[test]
fn own_keys_win_and_then_the_earlier_merge() {
    let text = "a: &a {name: 1.10}\nb: &b {<<: {turns: 1}, name: b}\n\
        jobs: [{<<: [*a, *b]}, {<<: *b, turns: 2}, {turns: 3, <<: *b}]";
    let jobs = [("1.10", 1), ("b", 2), ("b", 3)];
    assert_eq!(
        show(text).data()["jobs"],
        json!(jobs.map(|(name, turns)| json!({"name": name, "turns": turns})))
    );
}

#[test]
fn an_error_names_its_line() {
    let start = "a: &a\n  name: a\njobs:\n- <<: *a\n  turns: 1\n";
    let mut wrong = Vec::new();
    for (text, line, cause) in [
        (format!("{start}- <<: *a\n  turns: many"), 7, "expected u8"),
        (format!("{start}- <<: *a\n  turns: |\n    many"), 7, "expected u8"),
        (format!("{start}- <<: *a\n  turns: []\nargs: []"), 7, "expected u8"),
        (format!("{start}\n- <<: *a"), 7, "missing field `turns`"),
        (format!("{start}  trns: 2"), 6, "unknown field `trns`"),
        (format!("{start}- name: b\n  <<: 5"), 7, "mapping"),
        (format!("{start}  turns: 2\nargs: []"), 6, "duplicate"),
        ("a: &a\n  name: a\n  turns: 300\njobs:\n- <<: *a".into(), 3, "expected u8"),
        ("args: []\nany: 1\nargs: []\njobs: []".into(), 3, "duplicate"),
        ("names: {\n  a: b,\n  c: d,\n  a: e,\n  f: g\n}".into(), 4, "duplicate"),
    ] {
        let answer = show(&text);
        let found = &answer.error(1, "CONFIG_INVALID")["context"]["line"];
        if *found != line || !answer.message().contains(cause) {
            wrong.push(format!("{text:?}: {}", answer.message()));
        }
    }
    assert_eq!(wrong, [""; 0]);
}
