//! The `error_codes` of an exit in the manifest, which an agent takes to be complete.

use agentcli::{AgentCommand, AgentError, App, Context, Result};
use serde_json::Value;
use std::collections::BTreeSet;

/// One code for each exit that the framework uses too.
#[derive(Debug, thiserror::Error, AgentError)]
#[error("trouble")]
#[allow(dead_code)]
enum Trouble {
    Jammed,
    #[agent(exit = ArgError)]
    Misspelt,
    #[agent(exit = Precondition)]
    Early,
    #[agent(exit = Conflict)]
    Taken,
    #[agent(exit = Timeout)]
    Late,
    /// This description goes on for a good deal longer than the spec allows the description of an
    /// exit to go on, and so it has to be cut somewhere.
    #[agent(exit = 90)]
    Wordy,
}

#[derive(clap::Parser, AgentCommand)]
#[command(name = "troubled")]
#[agent(errors = Trouble)]
enum Troubled {
    #[agent(safe)]
    Look,
    Raze(Raze),
}

#[agentcli::command]
impl Troubled {
    fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

#[derive(clap::Args, AgentCommand)]
#[agent(destructive)]
struct Raze;

#[agentcli::command]
impl Raze {
    fn preview(&self, _: &Context) -> Result<()> {
        Ok(())
    }

    fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

fn entry(command: &str, exit: &str) -> Value {
    let mut app = App::new::<Troubled>();
    let mut manifest = app.enable_manifest().enable_prompts().call(["manifest"]).json();
    manifest["data"]["commands"][command]["exit_codes"][exit].take()
}

fn listed(command: &str, exit: &str) -> Vec<String> {
    serde_json::from_value(entry(command, exit)["error_codes"].take()).unwrap()
}

/// The codes that the manual's table gives for `exit`.
fn documented(exit: &str) -> BTreeSet<String> {
    let manual = include_str!("../../../../docs/envelope.md");
    let (_, table) = manual.split_once("| Error | Exit | Meaning |").unwrap();
    let mut codes = BTreeSet::new();
    for row in table.lines().skip(2).take_while(|row| row.starts_with('|')) {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        if cells[2].split(", ").any(|one| one == exit) {
            codes.insert(cells[1].trim_matches('`').to_owned());
        }
    }
    codes
}

#[test]
fn a_list_has_the_frameworks_codes_for_that_exit_too() {
    for (exit, declared) in [("1", "JAMMED"), ("2", "MISSPELT"), ("10", "LATE")] {
        let mut expected = documented(exit);
        expected.insert(declared.to_owned());
        assert_eq!(BTreeSet::from_iter(listed("raze", exit)), expected);
    }
    assert_eq!(listed("raze", "4"), ["EARLY", "DECLINED"]);
    assert_eq!(listed("raze", "6"), ["TAKEN", "PREVIEW_CHANGED"]);
}

#[test]
fn a_safe_command_has_no_code_that_is_about_confirming() {
    assert!(!listed("look", "2").contains(&"CONFIRMATION_REQUIRED".to_owned()));
    assert_eq!([listed("look", "4"), listed("look", "6")], [["EARLY"], ["TAKEN"]]);
}

#[test]
fn a_long_description_is_cut_to_the_specs_limit() {
    let entry = entry("look", "90");
    let description = entry["description"].as_str().unwrap();
    assert!(description.starts_with("This description") && description.ends_with("..."), "{entry}");
    assert!(description.chars().count() <= 120, "{entry}");
}
