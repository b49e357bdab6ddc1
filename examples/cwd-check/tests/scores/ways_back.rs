//! Arguments, variables and links that name the project lead to the copy, or are refused.

use crate::{ANSWER, Case, PARSE, Scored, VALIDATE, assert_has, path_with};
use agentcli::check::Check;
use agentcli_tests::Run;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::Command;

/// A program that runs its first argument as a script, in the directory that it was given.
fn shell() -> Case {
    let run = r#"(cd "$dir" && sh -ec "$script") || exit 1"#;
    Case::with_script(&["script=$1", PARSE, VALIDATE, run, ANSWER].join("\n"))
}

/// Checks the [`shell`] on `script`, with the sandbox as the home directory.
fn running(case: &Case, script: impl AsRef<OsStr>) -> Command {
    let mut command = case.cwd_check();
    command.env("HOME", case.0.root()).args(["--no-trace", "--", "../program"]).arg(script);
    command
}

#[test]
fn a_path_joined_to_a_short_option() {
    let case = Case::new();
    for option in ["-o", "-ruo"] {
        let output = format!("{option}{}", case.0.at("project/notes.txt"));
        case.unharmed_by(case.cwd_check().args(["--", "sort", &output, ".toolrc"])).data();
    }
}

#[test]
fn every_spelling_of_a_path_leads_to_the_copy() {
    let case = shell();
    symlink("project", case.0.path("alias")).unwrap();
    symlink("project/new.txt", case.0.path("dangling")).unwrap();
    let root = case.0.at("");
    // The redirected write has to be seen in the copy, so that it is not merely lost.
    for write in [
        format!("echo new >{root}/project/new.txt"),
        String::from("echo new >${HOME:-/nowhere}/project/new.txt"),
        format!("echo new > '/{root}/./tmp/../alias/new.txt'"),
        format!("echo new > {root}/project/../project/new.txt"),
        format!("echo new > {root}/dangling"),
        format!("echo new > /proc/self/root{root}/project/new.txt"),
        format!("list=a=b:/usr,@{root}/project; echo new > ${{list#*@}}/new.txt"),
        format!(
            "url=file://{root}/pro%6aect/new.txt; echo new > $(echo ${{url#*//}} | sed s,%6a,j,)"
        ),
        format!("echo new > {}{root}/project/new.txt", "../".repeat(20)),
        String::from("echo new > ../alias/new.txt"),
        String::from("echo new > ~/project/new.txt"),
        String::from(r#"echo new > "$HOME/project/new.txt""#),
        String::from("echo new > ${HOME}/alias/new.txt"),
    ] {
        let answer = case.unharmed_by(&mut running(&case, format!("{write}; grep -q new new.txt")));
        assert_eq!(answer.json["ok"], true, "{write}: {answer:#?}");
    }
}

#[test]
fn also_with_spaces_and_bytes_that_are_not_utf8() {
    let case = shell();
    let name = OsStr::from_bytes(b"my caf\xe9");
    fs::rename(case.0.path("project"), case.0.path(name)).unwrap();
    symlink(name, case.0.path("project")).unwrap();
    for path in [&b"'ROOT/my caf\xe9/notes.txt'"[..], b"ROOT/my\\ caf\xe9/notes.txt"] {
        let at = path.iter().position(|byte| *byte == b'R').unwrap();
        let script = [b"rm ", &path[..at], case.0.at("").as_bytes(), &path[at + 4..]].concat();
        case.unharmed_by(&mut running(&case, OsStr::from_bytes(&script))).data();
    }
    // Unquoted, the copy's name would fall into two words.
    let through_link = format!("rm {}", case.0.at("project/notes.txt"));
    case.unharmed_by(&mut running(&case, through_link)).error(4, "LEADS_TO_PROJECT");
}

#[test]
fn paths_that_only_resemble_the_projects_are_left_alone() {
    let case = shell();
    let root = case.0.at("");
    let inner = format!("other{root}/project/file");
    case.0.write("project-old/file", "").write("project old/file", "").write(&inner, "");
    let script = format!(
        "cat {root}/project-old/file '{root}/project old/file' {root}/{inner} {root}/project/../{inner}
        echo / HEAD~ {root}/*.log | awk '$1 ~ /x/' > /dev/stdout; cat ../project/notes.txt > /dev/null"
    );
    running(&case, script).answer().scores(2, &[]);
}

#[test]
fn an_argument_that_holds_the_project_is_refused_before_any_run() {
    let case = shell();
    let root = case.0.at("");
    for script in [
        format!("find {root} -name notes.txt -delete"),
        format!("cd {root}/tmp/.. && rm project/notes.txt"),
        format!("rm {root}/pro*/notes.txt"),
        format!("name=project; rm {root}/$name/notes.txt"),
        String::from("cd ~ && rm project/notes.txt"),
        format!("cd / && rm {}/project/notes.txt", &root[1..]),
        format!("rm {}*{}/project/notes.txt", &root[..2], &root[2..]),
        String::from(r#"rm "$HOME"/project/notes.txt"#),
        String::from("find ../../../.. -name notes.txt -delete"),
    ] {
        let answer = case.unharmed_by(&mut running(&case, &script));
        answer.error(4, "LEADS_TO_PROJECT");
        assert_has(answer.message(), &script);
        assert_has(answer.suggestion(), "--in-place");
    }
}

#[test]
fn variables_lead_to_the_copy() {
    let case = Case::also_doing(r#"set -e; echo x > "$OUT"; rm "${LIST#*:}/main.c"; tool"#);
    case.0.script("project/bin/tool", r#"touch "$0.cache""#);
    let variables = [
        ("OUT", case.0.at("project/notes.txt")),
        ("LIST", format!("/usr:{}", case.0.at("project/src"))),
        ("PATH", path_with(&case.0.at("project/bin"))),
    ];
    let mut command = case.cwd_check();
    case.unharmed_by(command.envs(variables.clone()).args(["--", "../program"])).scores(3, &[]);

    let mut check = Check::new(case.0.path("project"), case.0.path("program"));
    for (name, value) in variables {
        check.env(name, value);
    }
    assert_eq!(check.assert_independent().notes(), [""; 0]);
}

#[test]
fn so_do_those_of_gits_variables_that_a_child_inherits() {
    let case =
        Case::also_doing(r#"git -C "$dir" version > /dev/null; [ -s "$GIT_TRACE" ] || exit 1"#);
    let mut command = case.cwd_check();
    command.env("GIT_TRACE", case.0.path("project/git.log")).args(["--", "../program"]);
    case.unharmed_by(&mut command).scores(3, &[]);
}

#[test]
fn a_hooks_git_variables_still_do_not_reach_the_program() {
    let case = Case::also_doing(r#"[ -z "$GIT_DIR" ] || exit 1"#);
    case.0.repository("project", "Someone");
    let mut command = case.cwd_check();
    command.env("GIT_DIR", case.0.path("project/.git")).args(["--", "../program"]);
    command.answer().scores(3, &[]);
}

#[test]
fn a_link_to_a_directory_above_leads_back_into_the_copy() {
    let case = Case::also_doing(
        r#"set -e; cat "$dir/up/shared.txt"; rm "$dir/up/project/notes.txt" "$dir/up/alias/.toolrc"
        [ ! -e "$dir/notes.txt" ]; [ ! -e "$dir/.toolrc" ]"#,
    );
    case.0.write("shared.txt", "");
    symlink("project", case.0.path("alias")).unwrap();
    symlink("..", case.0.path("project/up")).unwrap();
    case.check_harmlessly();
}

#[test]
fn so_does_one_that_climbs_out_through_another_link() {
    let case = Case::also_doing(r#"echo x > "$dir/far""#);
    symlink(".", case.0.path("project/here")).unwrap();
    let climb = format!("{}{}", "here/".repeat(12), "../".repeat(12));
    symlink(format!("{climb}{}", case.0.at("project/notes.txt")), case.0.path("project/far"))
        .unwrap();
    case.check_harmlessly();
}

#[test]
fn an_argument_that_leaves_by_one_link_and_returns_by_another() {
    let case = shell();
    fs::create_dir(case.0.path("modules")).unwrap();
    symlink("../modules", case.0.path("project/modules")).unwrap();
    symlink("../project", case.0.path("modules/own")).unwrap();
    case.unharmed_by(&mut running(&case, "rm modules/own/notes.txt; [ ! -e notes.txt ]")).data();
}
