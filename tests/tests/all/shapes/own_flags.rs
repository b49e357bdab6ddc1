//! The author's flags beside the framework's.

use super::{Inner, ran};
use agentcli::{AgentCommand, App, Context, Result, Rooted};
use agentcli_tests::{Answer, Sandbox, call};
use clap::{Args, Parser};
use std::path::PathBuf;

#[derive(Debug, Parser, AgentCommand)]
#[command(defer = true)]
enum OwnFlags {
    Convert(Convert),
    Install {
        #[command(flatten)]
        target: Target,
    },
    Serve {
        #[agent(cwd)]
        #[arg(long, default_value = "/")]
        cwd: PathBuf,
    },
    Scan {
        #[agent(cwd)]
        project: PathBuf,
    },
    Clash {
        #[command(flatten)]
        #[unrooted]
        foreign: ForeignCwd,
    },
    #[command(subcommand)]
    Nested(Inner),
}

#[derive(Debug, Args, AgentCommand)]
struct Convert {
    #[rooted]
    #[arg(short, long)]
    output: Option<PathBuf>,
    #[arg(long)]
    root: Option<String>,
    #[arg(long)]
    timeout: Option<String>,
    #[arg(long)]
    dry_run: bool,
}

#[derive(Debug, Args, Rooted)]
struct Target {
    #[agent(cwd)]
    #[arg(long)]
    target_root: PathBuf,
}

#[derive(Debug, Args)]
struct ForeignCwd {
    #[arg(long)]
    cwd: Option<String>,
}

shows_itself!(OwnFlags, Convert);

#[test]
fn a_name_that_the_author_claims_is_the_authors() {
    let w = Sandbox::new(&[]);
    let shown = ran::<OwnFlags>(
        &w,
        "convert --output out --root r --timeout never --dry-run --format json",
    );
    assert_eq!(
        shown,
        "Convert { output: Some(@/out), root: Some(r), timeout: Some(never), dry_run: true }"
    );
    call::<OwnFlags>(&w, "--output json convert")
        .refused("unexpected argument '--output'", "Did you mean '--format'?");
    call::<OwnFlags>(&w, "--output json nested deep_one f").data();
}

#[test]
fn the_name_of_a_format_is_not_taken_for_the_authors_output_file() {
    let w = Sandbox::new(&[]);
    let for_lines = "--stream if the command returns a list, or else --json";
    for (format, flag) in [("json", "--json"), ("jsonl", for_lines), ("text", "--format text")] {
        call::<OwnFlags>(&w, &format!("convert --output {format}"))
            .refused("--output takes a path", flag)
            .refused("would name a file", &format!("./{format}"));
        let shown = ran::<OwnFlags>(&w, &format!("convert -o ./{format}"));
        assert!(shown.contains(&format!("@/{format}")), "{shown}");
    }
}

#[test]
fn cwd_satisfies_the_authors_flag_and_never_conflicts_with_its_default() {
    let w = Sandbox::new(&["p/"]);
    assert_eq!(ran::<OwnFlags>(&w, "install"), "Install { target: Target { target_root: @ } }");
    assert_eq!(ran::<OwnFlags>(&w, "serve"), "Serve { cwd: @ }");
    assert_eq!(ran::<OwnFlags>(&w, "scan"), "Scan { project: @ }");

    let call = |args: &[&str]| Answer::of_call(&App::new::<OwnFlags>().call(args));
    let p = w.at("p");
    for args in [&["install", "--target-root", &p][..], &["serve", "--cwd", &p], &["scan", &p]] {
        assert_eq!(call(args).meta()["cwd"], p);
    }
    assert_eq!(call(&["serve"]).meta()["cwd"], serde_json::json!(agentcli_tests::with_drive("/")));
    call(&["install"]).refused("--target-root", "install --help");
}

#[test]
fn a_cwd_flag_that_the_derive_cannot_see_fails_at_start_up() {
    let answer = Answer::of_call(&App::new::<OwnFlags>().call(["clash"]));
    assert!(
        answer.error(1, "GENERAL_ERROR")["suggestion"].as_str().unwrap().contains("#[agent(cwd)]")
    );
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn the_clap_command_completes_the_frameworks_flags() {
    let mut command = App::new::<OwnFlags>().enable_cwd_flag().clap_command();
    command.clone().debug_assert();
    let mut script = Vec::new();
    clap_complete::generate(clap_complete::Shell::Bash, &mut command, "own", &mut script);

    let w = Sandbox::new(&["a-directory/", "a-file"]);
    w.write("complete.bash", script);
    let complete = |words: &str| {
        // `compopt` works only inside a real completion; it is how directories are asked for.
        let driver = format!(
            r#"compopt() {{ echo "$@"; }}; . ./complete.bash; COMP_WORDS=(own {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _own own "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}""#
        );
        String::from_utf8(w.command("bash").args(["-c", &driver]).output().unwrap().stdout).unwrap()
    };
    assert_eq!(complete("nested deep_one --cw"), "--cwd\n");
    assert_eq!(complete("convert --cwd a"), "-o plusdirs\n\n");
}
