//! A call must not do something other than what was asked.

use super::{EVENTS, FAULTS, run};
use agentcli_tests::{Answer, Run, Sandbox};

#[test]
fn a_safety_flag_is_never_taken_for_a_value() {
    let w = Sandbox::new(&[]);
    let faults = |line: &str| run(&w, FAULTS, &line.split(' ').collect::<Vec<_>>()).answer();
    for line in [
        "ask --dry-run",
        "ask hello --dry-run",
        "ask --dry-run=true",
        "ask hello --confirm-destructive",
    ] {
        faults(line).refused("does not have that flag", "only if you mean the command to run");
    }
    faults("ask hello --validate-only").refused("would be read as a value", "before the values");
    for line in ["ask -- --dry-run", "exec --dry-run"] {
        assert_eq!(faults(line).data()["value"], "--dry-run");
    }
    let tipless = faults("child --dry-run");
    assert!(!tipless.refused("'--dry-run'", "--help").suggestion().contains("-- --dry-run"));
}

#[test]
#[cfg_attr(windows, ignore = "it has paths that only Unix takes")]
fn a_hint_on_a_terminal_names_the_same_bytes() {
    for name in ["a\tb", "a\nb", "-\u{202e}%s\\t'"] {
        let w = Sandbox::new(&[name, r"a\tb"]);
        let refused = run(&w, EVENTS, &["purge", "--output=text", "--", name]).output().unwrap();
        let said = String::from_utf8(refused.stderr).unwrap();
        let hint = said.split_once("hint: ").unwrap().1;
        assert!(w.command("sh").args(["-c", hint]).output().unwrap().status.success(), "{hint}");
        assert_eq!((w.path(name).exists(), w.path(r"a\tb").exists()), (false, true), "{hint}");
    }
    let w = Sandbox::new(&["a\n"]);
    assert!(
        run(&w, EVENTS, &["purge", "a\n"])
            .answer()
            .suggestion()
            .starts_with("Run the same command")
    );
}

#[test]
#[cfg_attr(windows, ignore = "it needs the files of /dev")]
fn a_hint_says_when_the_input_must_be_sent_again() {
    let w = Sandbox::new(&["body"]);
    for (args, is_said) in [
        (&["publish"][..], true),
        (&["publish", "/dev/stdin"], true),
        (&["publish", "body"], false),
    ] {
        assert_eq!(run(&w, FAULTS, args).answer().suggestion().contains("stdin again"), is_said);
    }
}

#[test]
fn advice_added_to_a_failure_keeps_its_cause() {
    let answer = run(&Sandbox::new(&[]), FAULTS, &["advise"]).answer();
    assert_eq!(answer.error(1, "GENERAL_ERROR")["cause"], "the disk is full");
    assert_eq!((answer.message(), answer.suggestion()), ("cannot save", "Make room"));
}

#[test]
fn a_refusal_obeys_the_cap_too() {
    let (w, long) = (Sandbox::new(&[]), "x/".repeat(if cfg!(windows) { 10_000 } else { 20_000 }));
    for flag in ["--cwd", "--timeout", "--format"] {
        let output =
            run(&w, EVENTS, &["greet", flag, &long, "--max-output=1000"]).output().unwrap();
        assert!(output.stdout.len() <= 1000, "{flag}");
        Answer::of(&output).error(2, "ARG_ERROR");
    }
}
