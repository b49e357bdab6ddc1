//! The text of the skill.

use super::{printed, program};
use agentcli::{AgentCommand, App, Context, Result};
use agentcli_tests::{Run, Sandbox};
use clap::Parser;
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FrontMatter {
    name: String,
    description: String,
    metadata: BTreeMap<String, String>,
}

/// Holds `text` to the format. With `SKILLS_VALIDATOR` set to the `agentskills` program of the
/// Python package `skills-ref`, the reference validator does so too.
#[track_caller]
fn front_matter(text: &str) -> FrontMatter {
    let yaml = text.strip_prefix("---").unwrap().split("---").next().unwrap();
    let front: FrontMatter = yaml_serde::from_str(yaml).unwrap();
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9'));
    assert!(front.name.len() <= 64 && front.name.split('-').all(is_word), "{}", front.name);
    assert!((1..=1024).contains(&front.description.chars().count()), "{}", front.description);
    assert!(text.lines().count() < 500);
    if cfg!(windows) {
        agentcli_tests::report("the reference validator is installed only for Linux");
    } else if let Some(validator) = std::env::var_os("SKILLS_VALIDATOR") {
        let w = Sandbox::new(&[]);
        w.write(format!("{}/SKILL.md", front.name), text);
        printed(w.command(validator).args(["validate", &front.name]));
    } else {
        agentcli_tests::skip("SKILLS_VALIDATOR is not set, so the reference validator was not run");
    }
    front
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

#[test]
fn it_has_each_command_with_its_danger_and_the_authors_notes() {
    let w = Sandbox::new(&[]);
    let text = printed(&mut program(&w, "offered", "skill"));
    let front = front_matter(&text);
    assert_eq!((&*front.name, &*front.metadata["version"]), ("offered-tool", "1.10"));
    assert!(
        front.description.starts_with("Offer \"odd\" results --- and take: odd arguments. Use")
    );
    assert_has(&front.description, &["erase (Erase a file)"]);
    assert_has(
        &text,
        &[
            "## Notes\n\nStart with `shapes`.\n\n- Then *say* so.\n",
            "### `offered erase <PATH>`\n\n**destructive.** Erase a file.",
            "`--dry-run`",
            "- `--lvl <LEVEL>`: The default is `3`.",
            "`data` has `by_number`, `filler`, `format`, `huge`, `pair`, `path`.",
            // One command has a `--json` of its own, and only one takes a directory.
            "offered COMMAND --cwd /absolute/path/to/project --envelope [ARGUMENTS]",
            "unless the command's entry says to leave it out",
            "before running `offered`",
            "### `offered migrate`\n\n**mutating; leave out `--cwd`; leave out `--schema`.**",
        ],
    );
    assert!(!text.contains("offered mcp") && !text.contains("prints for itself"), "{text}");

    let answer = program(&w, "offered", "skill --json").answer();
    assert_eq!(
        (&answer.data()["name"], &answer.data()["text"]),
        (&front.name.into(), &text.into())
    );
}

#[test]
fn it_explains_pages_and_secrets_only_where_there_are_some() {
    let w = Sandbox::new(&[]);
    let lists = printed(&mut program(&w, "lists", "skill"));
    let people = printed(program(&w, "people", "skill").env("PEOPLE_KEY", "opensesame"));
    assert_has(
        &lists,
        &["`--cursor TOKEN`", "**safe; returns a list.**", "Each item of `data` has `n`,"],
    );
    assert_has(
        &people,
        &[
            "### `people unlock <USER> --password-from-file <PATH>`",
            "- `--api-key-from-file <PATH>`: It is a secret",
            "`PEOPLE_KEY`",
            "**mutating; needs `--cwd`.**",
            "**destructive; prints for itself.**",
        ],
    );
    for absent in ["--cursor", "opensesame", "24681357"] {
        assert!(!people.contains(absent), "{people}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn an_adopted_tools_skill_shows_calls_that_work() {
    let w = Sandbox::new(&["p/", &format!("cargo-x -> {}", env!("CARGO_BIN_EXE_adopted"))]);
    for (name, command, argument) in
        [("adopted", "run", "yarn"), ("adopted:own-names", "", ""), ("adopted:wrapper", "", "")]
    {
        let text = printed(&mut program(&w, name, "--skill"));
        front_matter(&text);
        let pattern = text.split_once("```sh\nadopted ").unwrap().1.split_once("[ARG").unwrap().0;
        let line = pattern.replace("/absolute/path/to/project", "p").replace("COMMAND", command);
        let answer = program(&w, name, &format!("{line} {argument}")).answer();
        assert!(answer.data()["stdout"].as_str().unwrap().starts_with("in p:"), "{line}");
    }
    let text = printed(&mut program(&w, "adopted", "--skill"));
    assert_has(&text, &["remote purge <file>`\n\n**destructive", "needs `--confirm-destructive`"]);
    assert!(!text.contains("adopted edit") && !text.contains("--dry-run"), "{text}");
    assert_has(&printed(&mut program(&w, "offered:adopted", "--skill")), &["Mind the paint."]);

    for (variant, usage) in
        [("cargo", "### `cargo x [words]...`"), ("cargo-dropping", "### `cargo x [file]`")]
    {
        let text =
            printed(w.command(w.path("cargo-x")).args(["x", "--skill"]).env("ADOPTED", variant));
        assert_eq!(front_matter(&text).name, "cargo-x");
        assert_has(&text, &["\ncargo x --cwd /absolute/path/to/project --json [ARGUMENTS]", usage]);
    }
}

#[test]
fn it_stays_short_however_many_commands_there_are() {
    let w = Sandbox::new(&[]);
    for (count, last) in [
        (20, "### `offered task19`\n\n**mutating.** Do one of many things.\n\n- `--level <LEVEL>`"),
        (300, "- `offered task299` (mutating) Do one of many things.\n"),
        (700, "`task698`, `task699`\n"),
    ] {
        let text = printed(&mut program(&w, &format!("offered:{count}"), "--skill"));
        front_matter(&text);
        assert_has(&text, &[last, "`offered COMMAND --schema`"]);
    }
}

macro_rules! name_of_skill {
    ($name:expr) => {{
        #[derive(Parser, AgentCommand)]
        #[command(name = $name, about = "\\ \u{1b}[1m# ".repeat(300))]
        struct Named;

        #[agentcli::command]
        impl Named {
            fn run(&self, _: &Context) -> Result<()> {
                Ok(())
            }
        }
        let answer = App::new::<Named>().enable_skill().call(["skill"]).json();
        front_matter(answer["data"]["text"].as_str().unwrap()).name
    }};
}

#[test]
fn any_name_and_description_are_bent_to_the_format() {
    assert_eq!(name_of_skill!("_My  Tool--2_"), "my-tool-2");
    assert_eq!(name_of_skill!("true"), "true");
    assert!(name_of_skill!("工具").starts_with("tool-"));
    assert_eq!(name_of_skill!(&*"abc_".repeat(20).leak()), ["abc"; 16].join("-"));
}

#[test]
fn it_says_where_the_shell_expands_a_pattern() {
    let w = Sandbox::new(&[]);
    for (name, line) in [("people", "skill"), ("adopted", "--skill")] {
        let text = printed(&mut program(&w, name, line));
        assert_has(&text, &["a pattern such as `*.txt`", "`/absolute/path/to/project/*.txt`"]);
    }
}
