//! Answers that could leave a caller believing something false.

mod cursors;
mod secrets;
mod yaml;

use agentcli::{AgentCommand, App, Context, Result};
use agentcli_tests::{Answer, Run, Sandbox, TMPDIR, call};
use serde_json::json;
use std::path::PathBuf;
use std::process::Command;

const LISTS: &str = env!("CARGO_BIN_EXE_lists");
const PEOPLE: &str = env!("CARGO_BIN_EXE_people");

fn run(w: &Sandbox, program: &str, line: &str) -> Command {
    let mut command = w.command(program);
    command.args(line.split_whitespace()).env(TMPDIR, w.root());
    command
}

/// Copy <src> to <dst>, as `copy!` does. Or !`touch x`, or ```!touch y```
#[derive(clap::Parser, AgentCommand)]
#[agent(safe, project_root = "marker")]
struct Name {
    /// Not !`touch z`.
    #[arg(default_value = "!")]
    name: String,
}

#[agentcli::command]
impl Name {
    fn run(&self, _: &Context) -> Result<[PathBuf; 1]> {
        Ok([self.name.clone().into()])
    }
}

#[test]
fn a_safe_commands_path_that_starts_at_the_project_root_is_an_error() {
    let w = Sandbox::new(&["p/marker", "p/top", "p/both", "p/sub/both"]);
    let name = |name| Answer::of_call(&App::new::<Name>().call(["--cwd", &w.at("p/sub"), name]));
    let wrong = name("top");
    let error = wrong.error(1, "PATH_IN_PROJECT_ROOT");
    assert_eq!(error["context"], json!({"path": "top", "project_root": w.at("p")}));
    assert!(wrong.json["data"].is_null());
    for right in [name("both"), name("neither")] {
        assert!(right.data().is_array() && right.warning_codes().is_empty());
    }
}

#[test]
fn so_is_an_item_that_starts_at_the_repository_though_no_root_is_declared() {
    let w = Sandbox::new(&["p/.git/", "p/f1", "p/f2", "p/sub/"]);
    let wrong = run(&w, LISTS, "count 3 --cwd p/sub").answer();
    wrong.error(1, "PATH_IN_PROJECT_ROOT");
    assert_eq!(wrong.json["data"].as_array().unwrap().len(), 1, "the items before it");
    // This command may have removed that file itself.
    let changed = run(&w, LISTS, "change 3 --cwd p/sub").answer();
    assert!(changed.data().is_array() && changed.warning_codes() == ["PATH_IN_PROJECT_ROOT"]);
    assert_eq!(run(&w, LISTS, "count 3 --cwd p").answer().warning_codes(), [""; 0]);
    assert_eq!(call::<Name>(&w, "p").warning_codes(), [""; 0]);
}

#[test]
fn help_stays_text_in_a_skill_and_notes_stay_as_written() {
    let answer = App::new::<Name>().enable_skill().skill_notes("Now: !`date`").call(["skill"]);
    let text = answer.json()["data"]["text"].as_str().unwrap().to_owned();
    let description = text.lines().find(|line| line.starts_with("description:")).unwrap();
    assert!(description.contains("Copy ‹src› to ‹dst›,"), "{description}");
    assert!(text.contains("\nCopy <src> to <dst>,") && text.contains("`touch z`"), "{text}");
    assert!(text.contains("Now: !`date`") && text.matches("!`").count() == 1, "{text}");
    assert!(!text.contains("```!"), "{text}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_yes_from_before_the_question_is_no_answer() {
    for early in ["y\n", "y"] {
        let w = Sandbox::new(&["f"]);
        let script = "until [ -e go ]; do sleep 0.01; done; exec $0 remove f";
        let mut terminal = agentcli_tests::Terminal::start(&w, &["sh", "-c", script, PEOPLE], &[]);
        terminal.type_in(early).wait_for(early);
        w.write("go", "");
        terminal.wait_for("[y/N] ").type_in("\n");
        let (status, shown) = terminal.finish();
        assert!(status.code() == Some(4) && w.path("f").exists(), "{shown}");
    }
}
