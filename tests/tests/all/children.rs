//! `cx.command`: children work in the base.

use agentcli_tests::{Run, Sandbox};
use std::process::Command;

/// `t --cwd p run -- ARGV`.
fn run(w: &Sandbox, options: &[&str], argv: &[&str]) -> Command {
    let mut command = w.command(env!("CARGO_BIN_EXE_paths"));
    command.args(["--cwd", "p", "run"]).args(options).arg("--").args(argv);
    command
}

#[track_caller]
fn printed(command: &mut Command) -> String {
    command.answer().data()["value"].as_str().unwrap().to_owned()
}

#[test]
fn the_directory_and_pwd_are_the_base() {
    let w = Sandbox::new(&["p/sub/"]);
    assert_eq!(printed(run(&w, &[], &["printenv", "PWD"]).env("PWD", w.root())), w.at("p"));
    assert_eq!(printed(&mut run(&w, &[], &["pwd", "-P"])), w.at("p"));
    assert_eq!(printed(&mut run(&w, &["--in", "sub"], &["printenv", "PWD"])), w.at("p/sub"));
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_relative_program_or_search_path_is_found_from_the_base() {
    let w = Sandbox::new(&["p/sub/"]);
    w.script("s", "echo launch")
        .script("bin/s", "echo launch")
        .script("p/s", "echo base")
        .script("p/bin/s", "echo base bin");
    for options in [&[][..], &["--in", "sub"]] {
        assert_eq!(printed(&mut run(&w, options, &["./s"])), "base");
        assert_eq!(printed(run(&w, options, &["s"]).env("PATH", "bin:/usr/bin")), "base bin");
        assert_eq!(printed(run(&w, options, &["s"]).env("PATH", ":/usr/bin")), "base");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn git_acts_on_the_base_whatever_the_environment_says() {
    let w = Sandbox::new(&["a/f", "p/f"]);
    w.repository("a", "A").repository("p", "P");
    let before = w.snapshot("a");
    let misled = |options, argv| {
        let mut command = run(&w, options, argv);
        command
            .env("GIT_DIR", w.path("a/.git"))
            .env("GIT_WORK_TREE", w.path("a"))
            .env("GIT_INDEX_FILE", w.path("a/.git/index"));
        printed(&mut command)
    };
    misled(&[], &["git", "commit", "--allow-empty", "-m", "Second"]);
    assert_eq!(w.git("p", &["log", "-1", "--format=%an %s"]), "P Second");
    assert_eq!(w.snapshot("a"), before);
    assert_eq!(misled(&["--as-hook"], &["git", "config", "user.name"]), "A");
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn every_variable_that_ties_git_to_a_repository_is_dropped() {
    let w = Sandbox::new(&["p/"]);
    let names = w.git("", &["rev-parse", "--local-env-vars"]);
    let environment = printed(
        run(&w, &[], &["env"])
            .envs(
                names
                    .lines()
                    .filter(|name| !["GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"].contains(name))
                    .map(|name| (name, "leaked")),
            )
            .env("GIT_AUTHOR_NAME", "kept"),
    );
    assert!(
        names.contains("GIT_DIR")
            && !environment.contains("leaked")
            && environment.contains("=kept"),
        "{environment}"
    );
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_child_never_waits_for_a_person() {
    let w = Sandbox::new(&["p/f", "input"]);
    w.repository("p", "P").script("editor", "touch \"$0.ran\"");
    assert_eq!(
        printed(run(&w, &[], &["cat"]).stdin(std::fs::File::open(w.path("input")).unwrap())),
        ""
    );
    printed(
        run(&w, &[], &["git", "commit", "--allow-empty"])
            .env("EDITOR", w.path("editor"))
            .env("GIT_EDITOR", w.path("editor")),
    );
    assert!(!w.path("editor.ran").exists());
    assert_eq!(
        printed(run(&w, &[], &["printenv", "PAGER", "GIT_TERMINAL_PROMPT"]).env("PAGER", "less")),
        "cat\n0"
    );
}

#[test]
fn a_spawn_error_names_what_is_missing() {
    let w = Sandbox::new(&["p/"]);
    for (options, program, message) in [
        (
            &[][..],
            "no-such-program",
            "cannot run `no-such-program`: the program was not found on PATH".to_owned(),
        ),
        (&[], "./gone", format!("cannot run `{}`: the program does not exist", w.at("p/gone"))),
        (
            &["--in", "gone"],
            "true",
            format!("cannot run `true`: the directory {} does not exist", w.at("p/gone")),
        ),
    ] {
        assert_eq!(
            run(&w, options, &[program]).answer().error(1, "GENERAL_ERROR")["message"],
            message
        );
    }
}
