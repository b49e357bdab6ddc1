//! Lists and progress, from the command line.

mod pages;
mod progress;
mod streams;

use agentcli_tests::{Sandbox, TMPDIR};
use serde_json::Value;
use std::process::Command;

const LISTS: &str = env!("CARGO_BIN_EXE_lists");

fn lists(w: &Sandbox, line: &str) -> Command {
    let mut command = w.command(LISTS);
    command.args(line.split_whitespace()).env(TMPDIR, w.root());
    command
}

fn numbers<'a>(items: impl IntoIterator<Item = &'a Value>) -> Vec<u64> {
    items.into_iter().map(|item| item["n"].as_u64().unwrap()).collect()
}

/// The numbers of the items in the file that `meta` names.
fn saved(meta: &Value) -> Vec<u64> {
    let file = std::fs::read(meta["full_output"].as_str().unwrap()).unwrap();
    numbers(serde_json::from_slice::<Value>(&file).unwrap()["data"].as_array().unwrap())
}
