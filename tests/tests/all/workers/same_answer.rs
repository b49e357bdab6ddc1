//! A call answers the same with a worker and without one.

use agentcli_tests::{ISOLATED, Sandbox, TMPDIR};
use std::process::Command;

/// The exit code, stdout and stderr, without what differs from one run to the next.
fn said(command: &mut Command) -> (Option<i32>, String, String) {
    let output = command.output().unwrap();
    let steady = |bytes: Vec<u8>| {
        let text = String::from_utf8(bytes).unwrap();
        let text = without_digits_after(&text, r#""duration_ms":"#);
        // The size of a saved answer includes the digits of its duration.
        let text = without_digits_after(&text, r#""total_bytes":"#);
        let text = without_digits_after(&text, "agentcli-");
        without_digits_after(&text, "thread 'main' (")
    };
    (output.status.code(), steady(output.stdout), steady(output.stderr))
}

fn without_digits_after(text: &str, mark: &str) -> String {
    let mut pieces = text.split(mark);
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_hexdigit()));
    [first].into_iter().chain(rest).collect::<Vec<_>>().join(mark)
}

/// Each line is run in the project, there under isolation, and from a decoy directory.
#[track_caller]
fn assert_same(program: &str, lines: &[&str]) {
    let w = Sandbox::new(&["p/f", "p/.git/", "p/sub/g", "decoy/f", "decoy/stray", "tmp/"]);
    for line in lines {
        for format in [None, Some("--output=text")] {
            let launched_in = |dir: &str| {
                let mut command = w.command(program);
                command.current_dir(w.path(dir)).env(TMPDIR, w.path("tmp"));
                command.args(["--cwd", &w.at("p")]).args(format).args(line.split(' '));
                command
            };
            let direct = said(&mut launched_in("p"));
            assert!(!direct.1.is_empty() || !direct.2.is_empty(), "`{line}` says nothing");
            assert_eq!(said(launched_in("p").env(ISOLATED, "1")), direct, "{line} {format:?}");
            assert_eq!(said(&mut launched_in("decoy")), direct, "{line} {format:?}");
        }
    }
}

#[test]
fn results_warnings_and_refusals() {
    assert_same(
        env!("CARGO_BIN_EXE_paths"),
        &[
            "echo f sub/../f",
            "echo $HOME/x --timeout 5m --timeout 6m",
            "echo f --validate-only",
            "read f",
            "read stray",
            "status",
            "where --bogus",
            "echo --help",
            "--version",
        ],
    );
}

#[test]
fn failures_and_stray_output() {
    let events = env!("CARGO_BIN_EXE_events");
    assert_same(events, &["chatter", "panic", "chain", "greet", "unserializable", "purge"]);
    assert_same(events, &["purge --dry-run"]);
    // Without a worker, Windows cannot answer for `process::exit`.
    if cfg!(unix) {
        assert_same(events, &["exit 0", "exit 3"]);
    }
}

#[test]
fn pages_and_streams() {
    assert_same(
        env!("CARGO_BIN_EXE_lists"),
        &[
            "count 5 --limit 2",
            "count 3 --fields n,absent",
            "count 3 --sizes 1,3000 --max-output 2000",
            "count 3 --stream",
            "count 3 --then fail",
            "count 3 --cursor wrong",
            "change 5 --limit 1",
        ],
    );
}

#[test]
fn raw_commands() {
    assert_same(env!("CARGO_BIN_EXE_legacy"), &["cat f", "cat stray", "cat --bogus", "pwd"]);
}
