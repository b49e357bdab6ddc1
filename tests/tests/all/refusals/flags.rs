//! One of our flags in a place where it would be misread.

use super::{ADOPTED, MISTAKEN, follow, launch, mistaken, offers, refused};
use agentcli_tests::{Run, Sandbox};
use serde_json::json;
use std::fs;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// The line in which the flag is ours, and the one in which it is a value.
#[track_caller]
fn both_lines(w: &Sandbox, program: &str, line: &str) -> [String; 2] {
    let answer = refused(w, &mut launch(w, program, &words(line)), "ARG_ERROR");
    let lines: Vec<_> = offers(&answer).into_iter().map(str::to_owned).collect();
    lines.try_into().unwrap()
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_flag_among_trailing_values_is_refused_with_both_lines() {
    for (flag, key) in [("--dry-run", "dry_run"), ("--validate-only", "validate_only")] {
        let w = Sandbox::new(&[]);
        let [ours, passed_on] = both_lines(&w, MISTAKEN, &format!("each buy milk {flag}"));
        assert_eq!(ours, format!("{MISTAKEN} each {flag} buy milk"));
        assert!(follow(&w, &ours).answer().meta()[key] == true && !w.path("ran").exists());
        assert_eq!(*follow(&w, &passed_on).answer().data(), json!(["buy", "milk", flag]));
    }
    let w = Sandbox::new(&["p/"]);
    let [ours, passed_on] = both_lines(&w, MISTAKEN, "each yarn --cwd p add --dry-run x");
    let preview = follow(&w, &ours).answer();
    assert_eq!(*preview.data(), json!(["yarn", "add", "x"]));
    assert!(preview.meta()["cwd"] == w.at("p") && preview.meta()["dry_run"] == true);
    follow(&w, &passed_on).answer().data();
    assert_eq!(fs::read(w.path("ran")).unwrap(), b"yarn --cwd p add --dry-run x");

    // Moved forward, it would take the next word for its directory.
    let without_value = refused(&w, &mut launch(&w, MISTAKEN, &words("each p --cwd")), "ARG_ERROR");
    assert_eq!(offers(&without_value), ["--"]);
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn so_is_the_authors_own_dry_run_and_a_flag_after_an_external_command() {
    let w = Sandbox::new(&["p/"]);
    let [ours, _] = both_lines(&w, MISTAKEN, "own rm --dry-run");
    assert_eq!(*follow(&w, &ours).answer().data(), json!({"dry_run": true, "words": ["rm"]}));

    let [ours, passed_on] = both_lines(&w, MISTAKEN, "plugin x --cwd=p");
    let moved = follow(&w, &ours).answer();
    assert!(moved.data()["value"] == 2 && moved.meta()["cwd"] == w.at("p"), "{moved:?}");
    assert_eq!(follow(&w, &passed_on).answer().data()["value"], 3);
}

#[test]
fn it_is_a_value_if_the_line_leaves_no_doubt() {
    let w = Sandbox::new(&["p/"]);
    for line in [
        "each -- yarn --cwd p",
        "each yarn -- --dry-run",
        "each --cwd p yarn --cwd x",
        "each --dry-run rm --dry-run",
        "own --dry-run rm --dry-run",
        "each cargo --root x --cwdx --json",
        "plugin --dry-run",
    ] {
        let answer = mistaken(&w, &words(line));
        assert!(answer.json["ok"] == true && answer.warning_codes().is_empty(), "{answer:?}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_command_that_prints_for_itself_is_refused_only_for_an_envelope() {
    let w = Sandbox::new(&["p/"]);
    for program in [MISTAKEN, ADOPTED] {
        let plain = launch(&w, program, &words("pass yarn --cwd p")).output().unwrap();
        assert!(plain.status.success() && plain.stderr.is_empty(), "{plain:?}");

        let [ours, passed_on] = both_lines(&w, program, "--json pass yarn --cwd p");
        assert_eq!(follow(&w, &ours).answer().meta()["cwd"], w.at("p"));
        let printed = follow(&w, &passed_on).answer().data()["stdout"].to_string();
        assert!(printed.contains("--cwd"), "{printed}");
    }
    let [ours, _] = both_lines(&w, MISTAKEN, "--json pass rm --dry-run");
    assert_eq!(follow(&w, &ours).answer().meta()["dry_run"], true);
    let [_, passed_on] = both_lines(&w, ADOPTED, "--json run yarn --cwd p");
    let printed = follow(&w, &passed_on).answer().data()["stdout"].to_string();
    assert!(printed.contains("program=yarn rest=--cwd|p"), "{printed}");
}

#[test]
fn a_raw_command_previews_when_dry_run_could_be_its_first_trailing_value() {
    let w = Sandbox::new(&[]);
    for line in ["pass --dry-run rm", "--json pass --dry-run rm"] {
        let preview = launch(&w, MISTAKEN, &words(line)).answer();
        assert!(preview.meta()["dry_run"] == true && *preview.data() == json!(["rm"]), "{line}");
    }
    let passed_on = launch(&w, MISTAKEN, &words("pass -- --dry-run rm")).output().unwrap();
    assert_eq!(passed_on.stdout, b"--dry-run rm\n");
}

#[test]
fn schema_describes_a_command_whose_first_value_it_could_be() {
    let w = Sandbox::new(&[]);
    for (program, command) in [(MISTAKEN, "grep"), (MISTAKEN, "pass"), (ADOPTED, "pass")] {
        let answer = launch(&w, program, &[command, "--schema"]).answer();
        assert!(answer.data()["positionals"].is_array() && !w.path("ran").exists(), "{answer:?}");
    }
    assert_eq!(mistaken(&w, &["grep", "--", "--schema"]).data()["value"], "--schema");
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn an_adopted_tool_loses_no_value_to_our_flags() {
    let w = Sandbox::new(&[]);
    let sd = |line: &str| {
        let mut command = launch(&w, ADOPTED, &words(line));
        command.env("ADOPTED", "replacing");
        command
    };
    let printed = |line: &str| {
        let output = follow(&w, line).env("ADOPTED", "replacing").output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let between = refused(&w, &mut sd("old --json a b"), "ARG_ERROR");
    let [ours, "--", as_value] = offers(&between)[..] else { panic!("{between:?}") };
    assert!(printed(ours).contains(r"files=b find=old replacement=a\n"));
    assert!(printed(as_value).ends_with("files=a|b find=old replacement=--json\n"));

    let twice = refused(&w, &mut sd("--json old new --json"), "ARG_ERROR");
    let [ours, "--", as_value] = offers(&twice)[..] else { panic!("{twice:?}") };
    assert!(printed(ours).contains(r": find=old replacement=new\n"));
    assert!(printed(as_value).contains(r"files=--json find=old replacement=new\n"));

    let escaped = refused(&w, &mut sd("old --json -- -a"), "ARG_ERROR");
    assert!(printed(offers(&escaped)[2]).ends_with("files=-a find=old replacement=--json\n"));
    launch(&w, ADOPTED, &words("remote group --json purge f --confirm-destructive"))
        .answer()
        .data();

    let plain = sd("old --cwd . b").output().unwrap();
    assert_eq!((plain.status.code(), &*plain.stdout), (Some(2), &b""[..]));
    for line in ["--json old new f", "old new f --json --cwd ."] {
        sd(line).answer().data();
    }
}

#[test]
fn two_flags_that_disagree_are_refused() {
    let w = Sandbox::new(&["lines"]);
    for (earlier, later) in [
        ("--format=text", "--json"),
        ("--json", "--output=text"),
        ("--output=jsonl", "--output=json"),
        ("--timeout=1h", "--timeout=2h"),
        ("--max-output=0", "--max-output=9999"),
        ("--limit=1", "--limit=2"),
        ("--fields=a", "--fields=b"),
        ("--cursor=a", "--cursor="),
        ("--heartbeat-interval=1", "--heartbeat-interval=2"),
    ] {
        let name = later.split('=').next().unwrap();
        mistaken(&w, &["ages", earlier, later]).refused(name, "only one");
    }
    mistaken(&w, &words("ages --json --format=json --timeout=1h --timeout=60m")).data();
    launch(&w, ADOPTED, &words("--json --output text name"))
        .answer()
        .refused("--output", "only one");
}
