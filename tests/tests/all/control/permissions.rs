//! `skill permissions`. `tests/hosts` shows that the hosts read its rules as these tests do.

use super::adopted::renamer;
use super::{GUARDED, files_in, guarded};
use agentcli::{AgentCommand, App, Context, Result};
use agentcli_tests::{Answer, Run, Sandbox};
use clap::Parser;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::process::Command;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Decision {
    Allow,
    Ask,
    NoRule,
}

use Decision::{Allow, Ask, NoRule};

fn storeroom(w: &Sandbox, line: &str) -> Command {
    let mut command = w.command(env!("CARGO_BIN_EXE_storeroom"));
    command.args(line.split_whitespace());
    command
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Whether Claude Code's `rule` matches `line`.
fn matches(rule: &Value, line: &str) -> bool {
    let rule = rule.as_str().unwrap().strip_prefix("Bash(").unwrap().strip_suffix(')').unwrap();
    let is_without_arguments = rule.strip_suffix(" *") == Some(line) && !line.contains('*');
    is_without_arguments || glob::Pattern::new(rule).unwrap().matches(line)
}

#[track_caller]
fn assert_decides(settings: &str, expected: &[(&str, Decision)]) {
    let rules = &serde_json::from_str::<Value>(settings).unwrap()["permissions"];
    for (line, expected) in expected {
        let has = |list| rules[list].as_array().unwrap().iter().any(|rule| matches(rule, line));
        let decision = match (has("ask"), has("allow")) {
            (true, _) => Ask,
            (false, true) => Allow,
            (false, false) => NoRule,
        };
        assert_eq!(decision, *expected, "for `{line}`, under {settings}");
    }
}

#[test]
fn each_way_to_a_destructive_command_is_asked_about() {
    let w = Sandbox::new(&[]);
    assert_decides(
        &printed(&mut guarded(&w, "skill permissions claude")),
        &[
            ("guarded sweep", Ask),
            ("guarded rm --cwd /p", Ask),
            ("guarded --cwd /p sweep", Ask),
            ("guarded -v --profile x rm log", Ask),
            ("guarded release publish 1.0", Ask),
            ("guarded release --json publish 1.0", Ask),
            ("guarded 'sweep' --confirm-destructive", Ask),
            ("guarded manifest --cwd /p", Allow),
            ("guarded skill check", Allow),
            ("guarded skill install", NoRule),
            ("guarded mcp", NoRule),
            ("guarded sw", NoRule),
            ("guarded sweeping", NoRule),
            ("other sweep --confirm-destructive", NoRule),
        ],
    );
    assert_decides(
        &printed(guarded(&w, "skill permissions claude").env("INFER", "1")),
        &[("guarded sw", Ask), ("guarded --json rel p 1.0", Ask), ("guarded s", NoRule)],
    );
}

#[test]
fn groups_aliases_and_hidden_commands_are_followed() {
    let w = Sandbox::new(&[]);
    assert_decides(
        &printed(&mut storeroom(&w, "--skill permissions claude")),
        &[
            ("storeroom db list", Allow),
            ("storeroom d list --cwd /p --json", Allow),
            ("storeroom d x", Ask),
            ("storeroom -v d -v x name", Ask),
            ("storeroom pkg query -v", Allow),
            ("storeroom pkg -vR", Ask),
            ("storeroom -v pkg -R", Ask),
            ("storeroom shelf 3 empty", Ask),
            ("storeroom reset", Ask),
            // A rule for `reset` cannot leave this out.
            ("storeroom reset show", Ask),
            ("storeroom remote add", NoRule),
            ("storeroom plugin anything", NoRule),
        ],
    );
}

#[test]
fn a_command_is_allowed_only_if_no_argument_makes_it_unsafe() {
    let w = Sandbox::new(&[]);
    assert_decides(
        &printed(&mut renamer(&w, "--skill permissions claude")),
        &[
            ("renamer ping --timeout 3", Allow),
            ("renamer regex a -vf", Ask),
            ("renamer clean", Ask),
            ("renamer --cwd /p --json exec rm x", Ask),
            ("renamer dump --save", NoRule),
            ("renamer edit", NoRule),
        ],
    );
}

#[derive(Parser, AgentCommand)]
#[command(name = "count")]
#[agent(safe)]
struct Count {
    #[rooted(stdin)]
    input: PathBuf,
}

#[agentcli::command]
impl Count {
    fn run(&self, _: &Context) -> Result<usize> {
        Ok(std::fs::read(&self.input)?.len())
    }
}

#[derive(Parser, AgentCommand)]
#[command(name = "export")]
#[agent(safe)]
struct Export {
    #[rooted(stdout)]
    #[arg(default_value = "-")]
    to: PathBuf,
}

#[agentcli::command]
impl Export {
    fn run(&self, _: &Context) -> Result<()> {
        Ok(std::fs::write(&self.to, "")?)
    }
}

fn rules_of<T: Parser + AgentCommand>(host: &str) -> String {
    let response = App::new::<T>().enable_skill().call(["skill", "permissions", host]);
    Answer::of_call(&response).data()["files"][0]["text"].as_str().unwrap().to_owned()
}

#[test]
fn a_tool_that_is_one_safe_command_is_allowed_but_not_to_install_its_skill() {
    assert_decides(
        &rules_of::<Count>("claude"),
        &[
            ("count --cwd /p notes", Allow),
            ("count skill install", Ask),
            ("count --cwd /p skill install --force", Ask),
        ],
    );
    assert!(!rules_of::<Count>("codex").contains("prefix_rule"));
}

#[test]
fn a_safe_command_that_takes_a_file_to_write_is_not_allowed() {
    assert_decides(&rules_of::<Export>("claude"), &[("export notes", NoRule)]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn a_cargo_subcommands_rules_match_what_it_suggests() {
    let adopted = format!("bin/cargo-db -> {}", env!("CARGO_BIN_EXE_storeroom"));
    let w = Sandbox::new(&[&adopted, &format!("bin/cargo-release -> {GUARDED}")]);
    let path = format!("{}:{}", w.at("bin"), std::env::var("PATH").unwrap());
    let cargo = |line: &str| {
        let mut command = w.command(env!("CARGO"));
        command.args(line.split(' ')).env("PATH", &path);
        command
    };
    let refused = cargo("db drop --json").answer();
    assert_decides(
        &printed(&mut cargo("db --skill permissions claude")),
        &[(refused.suggestion(), Ask), ("cargo db list", Allow), ("cargo build", NoRule)],
    );
    // `cargo db` cannot reach the commands beside `db`.
    let skill = printed(&mut cargo("db --skill"));
    assert!(skill.contains("cargo db list"), "{skill}");
    assert!(!skill.contains("browse") && !skill.contains("query"), "{skill}");

    let refused = cargo("release publish 1.0").answer();
    let suggested = refused.suggestion().split_once("terminal: ").unwrap().1;
    let mut direct = w.command(w.path("bin/cargo-release"));
    assert_decides(
        &printed(direct.args(["skill", "permissions", "claude"])),
        &[(suggested, Ask), ("cargo release publish 1.0", Ask), ("cargo-release sweep", Ask)],
    );
}

#[test]
fn names_stay_text() {
    let w = Sandbox::new(&[]);
    assert_decides(
        &printed(&mut storeroom(&w, "--skill permissions claude")),
        &[
            ("storeroom peek.v+", Allow),
            ("storeroom prüfe", Allow),
            // The safe `a*` must not stand for it.
            ("storeroom add", NoRule),
            ("storeroom add -v", NoRule),
            ("storeroom c++", Ask),
            ("storeroom 'tip \"it'\\''s\" (all*?) \\ {env:HOME}\u{202e}\nout'", Ask),
        ],
    );
    let all = printed(&mut storeroom(&w, "--skill permissions"));
    assert!(!all.contains('\u{202e}') && !all.contains("\nout"), "{all}");
    let codex = printed(&mut storeroom(&w, "--skill permissions codex"));
    assert!(codex.contains(r#""tip \"it's\" (all*?) \\ {env:HOME}\u202e\nout""#), "{codex}");
    // opencode would put the variable's value there.
    assert!(!printed(&mut storeroom(&w, "--skill permissions opencode")).contains("{env"));
}

#[test]
fn for_one_host_stdout_is_the_file_and_nothing_is_written() {
    let w = Sandbox::new(&[]);
    let places = [
        ("claude", ".claude/settings.local.json"),
        ("codex", "~/.codex/rules/guarded.rules"),
        ("gemini", "~/.gemini/policies/guarded.toml"),
        ("opencode", ".opencode/opencode.json"),
    ];
    let all = printed(&mut guarded(&w, "skill permissions"));
    let listed = guarded(&w, "skill permissions --json").answer();
    for (at, (host, path)) in places.into_iter().enumerate() {
        let output = guarded(&w, "skill permissions").arg(host).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(String::from_utf8(output.stderr).unwrap().contains(path));
        assert!(all.contains(path) && all.contains(&text), "{all}");
        assert_eq!(listed.data()["files"][at], json!({"host": host, "file": path, "text": text}));
    }
    assert_eq!(files_in(&w, ""), 0);
}

#[test]
fn a_host_without_such_rules_is_refused() {
    let w = Sandbox::new(&[]);
    guarded(&w, "skill permissions copilot --json").answer().refused("Copilot CLI", "asks");
    guarded(&w, "skill permissions clod --json").answer().refused("clod", "claude, codex");
}
