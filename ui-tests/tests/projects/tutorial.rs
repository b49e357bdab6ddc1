//! Follows docs/tutorial.md as a reader would: builds each version of its tool, and runs its commands.

use crate::project::{self, Project, manifest};
use std::path::Path;
use std::process::Command;
use std::{env, iter};

const DEMO: &str = "/tmp/demo";

/// Applies a block of `-`, `+` and unchanged lines.
fn patched(source: &str, diff: &str) -> String {
    let side = |dropped| {
        let kept = diff.lines().filter(|line| !line.starts_with(dropped));
        kept.map(|line| &line[1..]).collect::<Vec<_>>().join("\n")
    };
    assert!(source.contains(&side('+')), "this does not apply:\n{diff}");
    source.replace(&side('+'), &side('-'))
}

/// The console block, with what each command really prints. `dir` follows any `cd`.
fn replayed(block: &str, demo: &str, dir: &mut String) -> String {
    let search_path = env::var_os("PATH").unwrap();
    let tools = iter::once(project::target().join("debug")).chain(env::split_paths(&search_path));
    let (search_path, mut transcript) = (env::join_paths(tools).unwrap(), String::new());
    for line in block.lines().filter(|line| line.starts_with("$ ")) {
        let command = line[2..].replace(DEMO, demo);
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(&*dir);
        let output = shell.env("PATH", &search_path).env("NO_COLOR", "1").output().unwrap();
        if let Some(next) = command.strip_prefix("cd ") {
            next.clone_into(dir);
        }
        transcript.extend([
            line,
            "\n",
            &String::from_utf8(output.stdout).unwrap().replace(demo, DEMO),
        ]);
    }
    transcript
}

fn timeless(text: &str) -> String {
    let parts = text.split(r#""duration_ms":"#);
    parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_digit())).collect()
}

#[test]
fn the_tutorial_prints_what_it_says() {
    let extra = "serde = { version = '1', features = ['derive'] }\n[workspace]";
    let project = Project::new(&[("Cargo.toml", &manifest(extra))]);
    let scratch = tempfile::tempdir().unwrap();
    let demo = Path::canonicalize(scratch.path()).unwrap().into_os_string().into_string().unwrap();
    let (mut source, mut dir, mut sessions) = (String::new(), demo.clone(), 0);
    let (steps, _) = include_str!("../../../docs/tutorial.md").split_once("## Converting").unwrap();
    for block in steps.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("rust,no_run", code) => code.clone_into(&mut source),
            ("diff", diff) => source = patched(&source, diff),
            ("console", session) => {
                project.write("src/bin/todo.rs", &source);
                project.cargo("build", &[]).is_clean();
                assert_eq!(timeless(&replayed(session, &demo, &mut dir)), timeless(session));
                sessions += 1;
            }
            _ => {}
        }
    }
    assert!(sessions > 3);
}
