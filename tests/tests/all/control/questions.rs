//! What a person at a terminal is asked.

use super::{GUARDED, files_in};
use agentcli_tests::{Sandbox, Terminal};

fn start(w: &Sandbox, line: &str, env: &[(&str, &str)]) -> Terminal {
    let argv: Vec<_> = [GUARDED].into_iter().chain(line.split_whitespace()).collect();
    Terminal::start(w, &argv, env)
}

#[test]
fn a_yes_to_a_preview_that_has_changed_is_asked_again() {
    for (second_answer, code, left) in [("y\n", 0, 0), ("n\n", 4, 2)] {
        let w = Sandbox::new(&["p/a.tmp"]);
        let mut terminal = start(&w, "sweep --cwd p", &[("PROMPTS", "1")]);
        terminal.wait_for("[y/N] ");
        w.write("p/new.tmp", "");
        terminal
            .type_in("y\n")
            .wait_for("changed")
            .wait_for("new.tmp")
            .wait_for("Go ahead now? [y/N] ");
        assert_eq!(files_in(&w, "p"), 2);
        terminal.type_in(second_answer);
        let (status, shown) = terminal.finish();
        assert_eq!((status.code(), files_in(&w, "p")), (Some(code), left), "{shown}");
    }
}

#[test]
fn a_preview_that_never_settles_is_not_asked_about_for_ever() {
    let w = Sandbox::new(&["a", "b"]);
    let mut terminal = start(&w, "rename --timed", &[("PROMPTS", "1")]);
    for question in ["Go ahead? [y/N] ", "Go ahead now? [y/N] "] {
        terminal.wait_for(question).type_in("y\n");
    }
    terminal.wait_for("`identity`");
    let (status, shown) = terminal.finish();
    assert_eq!((status.code(), files_in(&w, "")), (Some(6), 2), "{shown}");
}

#[test]
fn the_time_for_each_question_is_excused() {
    let w = Sandbox::new(&["a.tmp"]);
    let mut terminal = start(&w, "sweep --timeout 3s", &[("PROMPTS", "1")]);
    terminal.wait_for("[y/N] ");
    std::thread::sleep(std::time::Duration::from_millis(3200));
    w.write("new.tmp", "");
    terminal.type_in("y\n").wait_for("Go ahead now? [y/N] ").type_in("y\n");
    let (status, shown) = terminal.finish();
    assert!(status.success() && !w.path("new.tmp").exists(), "{shown}");
}

#[test]
fn only_the_commands_name_confirms_what_requires_a_person() {
    for (keys, code) in [("publish\n", 0), ("y\n", 4), ("Publish\n", 4), ("\n", 4), ("\x04", 4)] {
        for env in [&[][..], &[("PROMPTS", "1")]] {
            let w = Sandbox::new(&["p/"]);
            let mut terminal = start(&w, "release publish 1.0 --cwd p --confirm-destructive", env);
            terminal.wait_for("1.0\n").wait_for("Type `publish` to go ahead: ").type_in(keys);
            let (status, shown) = terminal.finish();
            assert_eq!((status.code(), w.path("p/published").exists()), (Some(code), code == 0));
            assert_eq!(shown.contains("you did not type `publish`"), code == 4, "{shown}");
        }
    }
}

#[test]
fn an_agent_or_ci_with_a_terminal_is_no_person() {
    let w = Sandbox::new(&[]);
    for marker in ["CI", "COPILOT_CLI"] {
        let (status, shown) = start(&w, "release publish 1.0", &[(marker, "1")]).finish();
        assert!(status.code() == Some(4) && shown.contains("PERSON_REQUIRED"), "{shown}");
    }
}
