use super::PEOPLE;
use agentcli_tests::{Sandbox, Terminal};

fn start(w: &Sandbox, line: &str, env: &[(&str, &str)]) -> Terminal {
    let argv: Vec<_> = [PEOPLE].into_iter().chain(line.split_whitespace()).collect();
    Terminal::start(w, &argv, env)
}

#[test]
fn an_agent_with_a_terminal_is_not_taken_for_a_person() {
    let w = Sandbox::new(&[]);
    for marker in [
        "CI",
        "AI_AGENT",
        "ANTIGRAVITY_AGENT",
        "CLAUDE_CODE_CHILD_SESSION",
        "CLINE_ACTIVE",
        "CODEX_THREAD_ID",
        "COPILOT_CLI",
        "CURSOR_AGENT",
        "GEMINI_CLI",
        "OPENCODE",
        "ROO_ACTIVE",
    ] {
        let (_, shown) = start(&w, "who", &[(marker, "1")]).finish();
        assert!(shown.starts_with(r#"{"ok":true,"data":{"value":"nobody"}"#), "{marker}: {shown}");
    }
    let of_people = [
        ("CLAUDECODE", "1"),
        ("CURSOR_TRACE_ID", "1"),
        ("AI_AGENT", ""),
        ("OPENCODE", "1"),
        ("OPENCODE_TERMINAL", "1"),
    ];
    assert_eq!(start(&w, "who", &of_people).finish().1, "a person\n");
    assert!(start(&w, "who --json", &[]).finish().1.contains("nobody"));
    assert_eq!(
        Terminal::start(&w, &["sh", "-c", "echo | $0 who", PEOPLE], &[]).finish().1,
        "nobody\n"
    );
}

#[test]
fn stdout_decides_the_format_wherever_stderr_leads() {
    let shown =
        |script| Terminal::start(&Sandbox::new(&[]), &["sh", "-c", script, PEOPLE], &[]).finish().1;
    assert_eq!(shown("$0 who 2>/dev/null"), "a person\n");
    assert!(shown("$0 who | cat").starts_with(r#"{"ok":true"#));
}

#[test]
fn ctrl_c_at_the_question_says_that_nothing_was_changed() {
    let w = Sandbox::new(&["f"]);
    let mut terminal = start(&w, "remove f", &[("NO_COLOR", "1")]);
    terminal.wait_for("[y/N] ").type_in("\x03");
    let (_, shown) = terminal.finish();
    assert!(shown.contains("Nothing was changed") && !shown.contains("partial"), "{shown}");
    assert!(w.path("f").exists());
}

#[test]
fn a_person_sees_the_preview_and_only_yes_goes_ahead() {
    for (keys, code) in
        [("y\n", 0), (" YES \n", 0), ("\n", 4), ("n\n", 4), ("yep\n", 4), ("\x04", 4)]
    {
        let w = Sandbox::new(&["f"]);
        let mut terminal = start(&w, "remove f", &[("NO_COLOR", "1")]);
        terminal.wait_for("[y/N] ").type_in(keys);
        let (status, shown) = terminal.finish();
        assert!(
            shown.starts_with(&format!("would remove {}\nwarning: there is no copy\n", w.at("f"))),
            "{shown}"
        );
        assert_eq!((status.code(), w.path("f").exists()), (Some(code), code == 4), "{shown}");
        assert!(
            shown.contains(if code == 0 { "\nremoved " } else { "\nerror: you did not confirm" }),
            "{shown}"
        );
    }
}

#[test]
fn nobody_else_is_asked() {
    let w = Sandbox::new(&["f"]);
    for (line, env) in
        [("remove f", &[("GEMINI_CLI", "1")][..]), ("remove f --json", &[]), ("remove -", &[])]
    {
        let (status, shown) = start(&w, line, env).finish();
        assert!(
            status.code() == Some(2) && shown.contains("needs --confirm-destructive"),
            "{shown}"
        );
    }
}

#[test]
fn a_raw_command_gets_stdout_once_confirmed() {
    let w = Sandbox::new(&[]);
    let mut terminal = Terminal::start(&w, &["sh", "-c", "$0 wipe 2>/dev/null", PEOPLE], &[]);
    terminal.wait_for("everything\n").wait_for("[y/N] ").type_in("y\n");
    let (status, shown) = terminal.finish();
    assert!(status.code() == Some(42) && shown.ends_with("wiped\n"), "{shown}");
}

#[test]
fn the_time_that_a_person_takes_does_not_count() {
    let w = Sandbox::new(&["f"]);
    let mut terminal = start(&w, "remove f --timeout 3s", &[]);
    terminal.wait_for("[y/N] ");
    std::thread::sleep(std::time::Duration::from_millis(3200));
    terminal.type_in("y\n");
    assert!(terminal.finish().0.success() && !w.path("f").exists());
}

#[test]
fn a_person_need_not_name_the_directory() {
    let w = Sandbox::new(&[]);
    assert_eq!(start(&w, "edit", &[("AI_AGENT", "1")]).finish().0.code(), Some(2));
    assert!(start(&w, "edit", &[]).finish().0.success() && w.path("edited").exists());
}
