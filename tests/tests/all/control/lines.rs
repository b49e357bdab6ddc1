//! Lines that a host's rule such as `tool sweep *` matches.

use super::{confirmed, guarded, suggested_words, token_for, token_in};
use agentcli_tests::{Run, Sandbox};

#[test]
fn a_suggested_line_has_the_command_first_and_our_flags_next() {
    let w = Sandbox::new(&["p/"]);
    for (line, expected) in [
        ("--cwd p sweep log", "sweep OURS log"),
        ("--json --cwd p rm log --timeout=1m", "sweep OURS --json --timeout=1m log"),
        ("sweep --preview-token old --root=p --reason x", "sweep OURS --reason x"),
        ("-vv -C p sweep log", "sweep OURS -vv log"),
        ("-Cp sweep -- -x", "sweep OURS -- -x"),
        ("--cwd p shred -x y", "shred OURS -x y"),
        // These mean something else after the command.
        ("--cwd p --profile x rm", "--profile x sweep OURS"),
        ("-v sweep -v --cwd p", "-v sweep OURS -v"),
    ] {
        let refused = guarded(&w, line).answer();
        refused.error(2, "CONFIRMATION_REQUIRED");
        let token = token_in(&refused);
        let ours = format!("--cwd {} --confirm-destructive --preview-token {token}", w.word("p"));
        assert_eq!(suggested_words(&refused), expected.replace("OURS", &ours));
        if cfg!(unix) {
            let mut shell = w.command("sh");
            let ran = shell.args(["-c", refused.suggestion()]).env("AI_AGENT", "x").output();
            assert!(ran.as_ref().unwrap().status.success(), "{line}: {ran:?}");
        }
    }
}

#[test]
fn a_known_agent_cannot_confirm_with_our_flags_first() {
    let w = Sandbox::new(&["a.tmp"]);
    let token = token_for(&w, "sweep");
    for (line, in_order) in [
        ("--cwd . --confirm-destructive sweep", "sweep --cwd BASE --confirm-destructive"),
        (
            "--json rm --cwd . --confirm-destructive",
            "sweep --json --cwd BASE --confirm-destructive",
        ),
        (
            "--preview-token TOKEN sweep --confirm-destructive tmp",
            "sweep --preview-token TOKEN --confirm-destructive tmp",
        ),
    ] {
        let refused = guarded(&w, &line.replace("TOKEN", &token)).env("GEMINI_CLI", "1").answer();
        refused.refused("before the command", " sweep ");
        let base = w.word("");
        assert_eq!(
            suggested_words(&refused),
            in_order.replace("BASE", &base).replace("TOKEN", &token)
        );
    }
    let with_secret = "--cwd . sweep --confirm-destructive --key hunter2";
    let refused = guarded(&w, with_secret).env("GEMINI_CLI", "1").answer();
    assert!(!refused.refused("--cwd", "after `sweep`").json.to_string().contains("hunter2"));
    assert!(w.path("a.tmp").exists());
}

#[test]
fn anyone_else_can_and_so_can_a_call_that_changes_nothing() {
    let w = Sandbox::new(&[]);
    guarded(&w, "--cwd . --confirm-destructive sweep").env("CI", "true").answer().data();
    guarded(&w, "--cwd . --dry-run sweep").env("AI_AGENT", "x").answer().data();
    guarded(&w, "--cwd . sweep").env("AI_AGENT", "x").answer().error(2, "CONFIRMATION_REQUIRED");
}

#[test]
fn the_flags_follow_a_raw_command_too_though_it_takes_hyphens() {
    let w = Sandbox::new(&[]);
    let token = token_for(&w, "shred");
    let call = |line| confirmed(&w, line, &token).env("AI_AGENT", "x").answer();
    call("--envelope shred").refused("before the command", " shred --envelope ");
    assert_eq!(call("shred --envelope").data()["stdout"], "\n");
}

#[test]
fn the_skill_teaches_the_token_after_the_command() {
    let skill = guarded(&Sandbox::new(&[]), "skill").output().unwrap().stdout;
    let skill = String::from_utf8(skill).unwrap();
    for taught in
        ["--confirm-destructive --preview-token TOKEN", "PREVIEW_CHANGED", "COMMAND --cwd"]
    {
        assert!(skill.contains(taught), "no {taught} in {skill}");
    }
}
