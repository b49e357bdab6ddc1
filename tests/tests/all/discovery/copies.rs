//! `skill install` and `skill check`.

use super::{printed, program};
use agentcli::{AgentCommand, App, Context, Result};
use agentcli_tests::{Answer, Run, Sandbox};
use std::fs;

const AGENTS: &str = "p/.agents/skills/offered-tool/SKILL.md";
const CLAUDE: &str = "p/.claude/skills/offered-tool/SKILL.md";

fn skill(w: &Sandbox, line: &str) -> Answer {
    program(w, "offered", &format!("skill {line} --cwd p")).answer()
}

fn states(answer: &Answer) -> Vec<&str> {
    let files = answer.json["data"]["files"].as_array().unwrap();
    files.iter().map(|file| file["state"].as_str().unwrap()).collect()
}

#[test]
fn it_is_installed_under_the_base_and_again_without_harm() {
    let w = Sandbox::new(&["p/"]);
    skill(&w, "check").error(5, "SKILL_NOT_INSTALLED");
    let installed = skill(&w, "install");
    assert_eq!(states(&installed), ["created", "created"]);
    assert_eq!(installed.data()["files"][1]["path"], w.at(CLAUDE));
    let text = printed(&mut program(&w, "offered", "skill"));
    let files: Vec<_> = w.snapshot("").into_iter().filter(|(path, _)| path.is_file()).collect();
    assert_eq!(files, [AGENTS, CLAUDE].map(|copy| (w.path(copy), text.clone().into_bytes())));
    assert_eq!(states(&skill(&w, "install")), ["current", "current"]);

    w.write(AGENTS, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    fs::remove_file(w.path(CLAUDE)).unwrap();
    let checked = skill(&w, "check");
    assert!(checked.json["ok"] == true && states(&checked) == ["current", "missing"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_copy_that_differs_is_stale_and_is_replaced_only_by_force() {
    let w = Sandbox::new(&[
        CLAUDE,
        "elsewhere/",
        &format!("bin/offered -> {}", env!("CARGO_BIN_EXE_offered")),
    ]);
    let before = w.snapshot("");
    skill(&w, "install").error(6, "SKILL_DIFFERS");
    let stale = skill(&w, "check");
    stale.error(6, "SKILL_STALE");
    assert_eq!((states(&stale), w.snapshot("")), (vec!["missing", "stale"], before));

    let script =
        format!("PATH={} && cd elsewhere && {}", w.at("bin"), &stale.suggestion()["Run: ".len()..]);
    assert_eq!(states(&w.command("sh").args(["-c", &script]).answer()), ["created", "replaced"]);
    skill(&w, "check").data();
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn a_link_from_one_copy_to_the_other_is_kept() {
    let w = Sandbox::new(&[
        AGENTS,
        &format!("{CLAUDE} -> ../../../.agents/skills/offered-tool/SKILL.md"),
    ]);
    skill(&w, "install --force").data();
    assert!(w.path(CLAUDE).is_symlink());
    assert_eq!(states(&skill(&w, "check")), ["current", "current"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn a_link_to_a_folder_that_does_not_exist_yet_is_followed() {
    let w = Sandbox::new(&["p/.agents/skills/offered-tool -> ../../.claude/skills/offered-tool"]);
    skill(&w, "install").data();
    assert_eq!(states(&skill(&w, "check")), ["current", "current"]);
}

#[test]
fn another_place_gets_a_folder_with_the_skills_name() {
    let w = Sandbox::new(&["p/file"]);
    let installed = skill(&w, "install --to mine");
    assert_eq!(installed.data()["files"][0]["path"], w.at("p/mine/offered-tool/SKILL.md"));
    assert!(!w.path("p/.agents").exists());
    skill(&w, "check --to mine").data();
    skill(&w, "check --to mine --to other").error(5, "SKILL_NOT_INSTALLED");
    let blocked = skill(&w, "install --to file");
    assert!(blocked.message().contains(&w.at("p/file")) && blocked.suggestion().contains("--to"));
}

#[test]
fn an_adopted_tool_installs_it_through_a_leading_flag() {
    let w = Sandbox::new(&["p/"]);
    let adopted = |line| program(&w, "adopted:wrapper", line);
    let missing = adopted("--cwd p --skill check").answer();
    assert_eq!(missing.suggestion(), format!("Run: adopted --skill install --cwd {}", w.word("p")));
    adopted("--skill install --cwd p").answer().data();
    assert!(w.path("p/.claude/skills/adopted/SKILL.md").is_file());
    adopted("--skill check --cwd p").answer().data();

    assert!(printed(&mut adopted("install --skill")).contains("words=install|--skill"));
    let late = program(&w, "adopted:cargo-dropping", "x install --skill").output().unwrap();
    assert!(late.status.code() == Some(2) && !w.path(".agents").exists(), "{late:?}");
}

#[derive(clap::Parser, AgentCommand)]
#[command(name = "marked")]
#[agent(project_root = ["marker"])]
enum Marked {
    Work,
}

#[agentcli::command]
impl Marked {
    fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

fn marked(w: &Sandbox, base: &str, line: &str) -> Answer {
    let base = w.at(base);
    let words = line.split_whitespace().chain(["--cwd", &base]);
    Answer::of_call(&App::new::<Marked>().enable_skill().call(words))
}

#[test]
fn the_usual_places_are_at_the_project_root() {
    let w = Sandbox::new(&["p/marker", "p/src/", "p/docs/"]);
    let installed = marked(&w, "p/src", "skill install");
    assert_eq!(installed.data()["files"][0]["path"], w.at("p/.agents/skills/marked/SKILL.md"));
    assert_eq!(w.snapshot("p/src").len(), 1);
    for base in ["p", "p/docs"] {
        assert_eq!(states(&marked(&w, base, "skill check")), ["current", "current"]);
    }

    let named = marked(&w, "p/src", "skill install --to mine");
    assert_eq!(named.data()["files"][0]["path"], w.at("p/src/mine/marked/SKILL.md"));
}

#[test]
fn without_a_root_of_its_own_the_usual_places_are_in_the_base() {
    let w = Sandbox::new(&["new/", "p/file"]);
    w.repository("p", "keeper").worktree("p", "p/inner").write("p/marker", "");
    for (base, warnings) in [("new", 0), ("p/inner", 1)] {
        let installed = marked(&w, base, "skill install");
        let expected = w.at(&format!("{base}/.agents/skills/marked/SKILL.md"));
        assert_eq!(installed.data()["files"][0]["path"], expected);
        assert_eq!(installed.warning_codes().len(), warnings, "{installed:?}");
    }
}
