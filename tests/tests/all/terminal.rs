//! What a person sees, under a real pseudo-terminal.

#![cfg(target_os = "linux")]

use agentcli_tests::{Sandbox, Terminal};
use serde_json::json;

/// Everything that the program puts on a terminal on which `typed` is entered.
fn screen(args: &[&str], env: &[(&str, &str)], typed: &str) -> String {
    let w = Sandbox::new(&[]);
    let mut terminal = Terminal::start(&w, &[&[env!("CARGO_BIN_EXE_events")], args].concat(), env);
    terminal.type_in(typed);
    terminal.finish().1
}

fn shown(data: &serde_json::Value) -> String {
    screen(&["say", &data.to_string()], &[], "")
}

#[test]
fn fields_are_aligned_and_records_make_a_table() {
    let data = json!({
        "a": 1,
        "absent": null,
        "empty": [],
        "files": [{"name": "日本語", "size": 1}, {"name": "x", "size": 2000}, {"name": "y", "tag": true}],
        "log": "one\ntwo",
        "nested": {"list": ["p", "q"]},
    });
    let expected = "\
a:      1
absent: -
empty:  (none)
files:
  NAME    SIZE  TAG
  日本語  1
  x       2000
  y             true
log:
  one
  two
nested:
  list:
    p
    q
";
    assert_eq!(shown(&data), expected);
    assert_eq!(
        (shown(&json!("alone")), shown(&json!(null))),
        ("alone\n".to_owned(), String::new())
    );
}

#[test]
fn control_characters_in_names_are_escaped() {
    let name = "/a\u{1b}[2J\nb\u{202e}";
    let escaped = r"/a\u{1b}[2J\nb\u{202e}";
    assert_eq!(shown(&json!({"path": name})), format!("path: {escaped}\n"));
    assert_eq!(shown(&json!([name])), format!("{escaped}\n"));
    let error = screen(&["purge", "a\u{1b}[2J"], &[("NO_COLOR", "1")], "");
    assert!(error.contains(r"a\u{1b}[2J") && !error.contains('\u{1b}'), "{error}");
}

#[test]
fn errors_and_warnings_are_coloured_unless_that_is_unwanted() {
    let failing = ["list", "0", "--fail"];
    assert!(
        screen(&failing, &[], "").contains(
            "\x1b[1;33mwarning:\x1b[0m this is late\n\x1b[1;31merror:\x1b[0m some failed\n"
        )
    );
    for plain in [("NO_COLOR", "1"), ("TERM", "dumb")] {
        assert!(
            screen(&failing, &[plain], "").ends_with(
                "total: 0\nwarning: this is late\nerror: some failed\nhint: Try again\n"
            )
        );
    }
    assert!(!screen(&failing, &[("CLICOLOR", "0")], "").contains('\x1b'));
    let piped = Sandbox::new(&[])
        .command(env!("CARGO_BIN_EXE_events"))
        .args(failing)
        .arg("--output=text")
        .output()
        .unwrap();
    assert_eq!(piped.stderr, b"warning: this is late\nerror: some failed\nhint: Try again\n");
}

#[test]
fn render_overrides_the_layout_but_not_the_json() {
    assert_eq!(screen(&["greet"], &[], ""), "hello, world\n");
    for json in [screen(&["greet", "--json"], &[], ""), screen(&["greet"], &[("CI", "true")], "")] {
        assert!(json.starts_with(r#"{"ok":true,"data":["hello","world"]"#), "{json}");
    }
}

#[test]
fn a_child_can_use_the_terminal() {
    let shown = screen(
        &["shell", r#"read word < /dev/tty; echo "got $word, pager $PAGER""#],
        &[("PAGER", "less")],
        "hi\n",
    );
    assert!(shown.contains("got hi, pager less\n"), "{shown}");
}
