//! Whose a word is.

use super::{ADOPTED, adopted, complaint, printed};
use agentcli_tests::{Run, Sandbox};

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

#[test]
fn a_call_without_our_flags_is_what_it_was() {
    let w = Sandbox::new(&[]);
    for line in [
        "",
        "--version",
        "echo a b",
        "echo --bogus",
        "echo help",
        "echo --dry-run",
        "echo -- --json",
        "grep -e --json",
        "grep -e -h",
        "run yarn --cwd x",
        "run yarn a --help",
        "pass --json",
        "pass a --timeout 1",
        "own --cwd x",
        "echo --text=--cwd",
        "echo --exec ls --json ;",
        "parse 300",
    ] {
        let [with, without] = ["", "absent"]
            .map(|variant| adopted(&w, &words(line)).env("ADOPTED", variant).output().unwrap());
        assert_eq!(with, without, "{line}");
    }
}

#[test]
fn our_flags_are_taken_out_wherever_clap_would_read_a_flag() {
    let w = Sandbox::new(&["p/p/"]);
    for (line, expected) in [
        ("--cwd p echo a", "echo first=a"),
        ("echo a b --root=p", "echo first=a more=b"),
        ("grep -e --json --cwd p", "grep PATTERN=--json"),
        ("--cwd p run yarn --cwd x", "run program=yarn rest=--cwd|x"),
        ("--timeout 1h --cwd p pass --json", "pass rest=--json"),
        ("--cwd p own --cwd x", "own cwd=x"),
        ("echo --many a b --cwd p", "echo many=a|b"),
        ("echo --many a --cwd p --loud", "echo loud=true many=a"),
    ] {
        assert_eq!(printed(&mut adopted(&w, &words(line))), format!("in p: {expected}"));
    }
    assert_eq!(printed(&mut adopted(&w, &["--cwd", "p", "sh", "pwd -P"])), w.at("p"));
}

#[test]
fn a_flag_that_ends_a_list_must_come_first() {
    let w = Sandbox::new(&["p/"]);
    for line in ["--files a b --cwd p echo", "echo --many a --cwd p b", "echo --maybe --cwd p b"] {
        assert!(complaint(&mut adopted(&w, &words(line)), 2).contains("Put --cwd first"), "{line}");
    }
    adopted(&w, &words("echo --many a --json b"))
        .answer()
        .refused("after a list of values", "--json first");
}

#[test]
fn only_the_leading_words_are_ours_when_any_word_is_a_value() {
    let w = Sandbox::new(&["p/"]);
    let wrapper = |line| printed(adopted(&w, &words(line)).env("ADOPTED", "wrapper"));
    assert_eq!(wrapper("--timeout=1h --cwd p ls --cwd q"), "in p: words=ls|--cwd|q");
    assert_eq!(wrapper("--cwd p -l --json"), "in p: words=-l|--json");
    assert_eq!(wrapper("--cwd p --format xml"), "in p: words=--format|xml");
    assert!(wrapper("--format json ls").starts_with(r#"{"ok":true"#));
}

#[test]
fn a_name_that_the_tool_uses_stays_its_own() {
    let w = Sandbox::new(&["p/"]);
    let own = |line| {
        let mut command = adopted(&w, &words(line));
        command.env("ADOPTED", "own-names");
        command
    };
    assert_eq!(
        printed(&mut own("--json --cwd x --output json --root p")),
        "in p: cwd=x json=true output=json"
    );
    for line in ["--envelope --json --root p", "--json --format json --root p"] {
        assert_eq!(own(line).answer().data()["stdout"], "in p: json=true\n");
    }
    let abbreviated = printed(adopted(&w, &words("--json --cwd p")).env("ADOPTED", "inferring"));
    assert_eq!(abbreviated, "in p: json-lines=true");
}

#[test]
fn help_gains_the_flags_that_are_free() {
    let w = Sandbox::new(&["p/"]);
    for line in ["--help", "-h", "help echo", "echo -h", "--cwd p echo --help"] {
        let help = printed(&mut adopted(&w, &words(line)));
        assert!(
            help.contains("--cwd <DIR>")
                && help.contains("--json")
                && !help.contains("--validate-only"),
            "{help}"
        );
        assert_eq!(help.contains("--mcp"), !line.contains("echo"), "{help}");
    }
    let help = printed(adopted(&w, &["-h"]).env("ADOPTED", "own-names"));
    assert!(help.contains("--root <DIR>") && help.contains("--envelope"), "{help}");
    assert_eq!(help.matches("--cwd").count(), 1, "{help}");
}

#[test]
fn mistakes_in_our_flags_start_nothing() {
    let w = Sandbox::new(&[]);
    for (flags, said) in [
        ("--cwd gone", "--cwd path does not exist"),
        ("--timeout soon", "invalid value 'soon'"),
        ("--max-output 5000", "Add --envelope"),
    ] {
        assert!(complaint(adopted(&w, &words(flags)).args(["sh", "touch ran"]), 2).contains(said));
    }
    adopted(&w, &["--json", "--cwd", "gone", "sh", "touch ran"])
        .answer()
        .refused("does not exist", "spelling");
    assert!(!w.path("ran").exists());
}

#[test]
fn the_supervisor_runs_no_value_parser() {
    let w = Sandbox::new(&["p/"]);
    printed(&mut adopted(&w, &words("parse 1 --cwd p")));
    // The grammar has nothing against this line; only the tool's parser does.
    adopted(&w, &words("parse 300 --cwd p --json")).answer().error(2, "ARG_ERROR");
    assert_eq!(
        (std::fs::read(w.path("p/parsed")).unwrap().len(), w.path("parsed").exists()),
        (2, false)
    );
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn a_cargo_subcommand_takes_the_flags_after_its_name() {
    let w = Sandbox::new(&["p/", &format!("bin/cargo-x -> {ADOPTED}")]);
    let path = format!("{}:{}", w.at("bin"), std::env::var("PATH").unwrap());
    for (variant, line, expected) in [
        ("cargo", "x --cwd p a --cwd q", "in p: x words=a|--cwd|q"),
        ("cargo-dropping", "x --cwd p a", "in p: file=a"),
    ] {
        let mut cargo = w.command(env!("CARGO"));
        assert_eq!(
            printed(cargo.args(words(line)).env("PATH", &path).env("ADOPTED", variant)),
            expected
        );
    }
}

#[test]
fn the_help_lists_no_name_that_enters_a_subcommand() {
    let tool = || {
        let dump = clap::Command::new("dump").long_flag("dump").long_flag_alias("json");
        clap::Command::new("tool").subcommand(dump)
    };
    let shown = agentcli::adopt(tool).clap_command();
    let names: Vec<_> = shown.get_arguments().filter_map(clap::Arg::get_long).collect();
    assert!(names.contains(&"envelope") && !names.contains(&"json"), "{names:?}");
}
