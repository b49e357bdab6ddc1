use super::lists;
use agentcli_tests::Sandbox;
use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

/// Waits for a line on stderr that ends in `end`, then lets the command finish by writing `file`.
fn said_while_waiting(
    w: &Sandbox,
    command: &mut Command,
    end: &str,
    file: &str,
) -> (String, Output) {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let line = lines.by_ref().map(Result::unwrap).find(|line| line.ends_with(end)).unwrap();
    w.write(file, "");
    (line, child.wait_with_output().unwrap())
}

#[test]
fn a_pipe_gets_a_plain_line_after_five_seconds() {
    let w = Sandbox::new(&["a"]);
    let (line, output) =
        said_while_waiting(&w, &mut lists(&w, "work a b"), "s] b\\u{1b} (2/2)", "b");
    let seconds: u32 = line[1..].split_once('s').unwrap().0.parse().unwrap();
    assert!(seconds >= 5 && output.stdout.starts_with(br#"{"ok":true"#), "{line} {output:?}");
}

#[test]
fn any_command_has_a_heartbeat_on_request() {
    let w = Sandbox::new(&[]);
    let (_, output) = said_while_waiting(
        &w,
        &mut lists(&w, "print --heartbeat-interval 0.1"),
        "s] running",
        "go",
    );
    assert_eq!(output.stdout, b"printed\n");

    let w = Sandbox::new(&[]);
    let mut captured = lists(&w, "print --json --heartbeat-interval 0.1");
    let (_, output) = said_while_waiting(&w, &mut captured, "s] running", "go");
    assert_eq!(agentcli_tests::Answer::of(&output).data()["stderr"], "");
}

#[test]
fn the_end_of_a_busy_loop_is_not_missed() {
    let w = Sandbox::new(&[]);
    let steps = format!("--heartbeat-interval 0.1 work {} last", ". ".repeat(500));
    said_while_waiting(&w, &mut lists(&w, &steps), "last\\u{1b} (501/501)", "last");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_a_bar_that_is_wiped_before_anything_else_is_shown() {
    use agentcli_tests::Terminal;
    let w = Sandbox::new(&[]);
    let mut terminal = Terminal::start(&w, &[super::LISTS, "work", "a", "b"], &[]);
    terminal.wait_for("1/2 a");
    w.write("a", "");
    terminal.wait_for("2/2 b");
    w.write("b", "");
    let (_, shown) = terminal.finish();
    assert!(shown.contains('█') && shown.ends_with("\x1b[2Ka\nb\n"), "{shown:?}");

    let mut terminal = Terminal::start(&w, &[super::LISTS, "count", "--fields", "n"], &[]);
    terminal.wait_for(" counting").wait_for("\x1b[2K").type_in("\x03");
    let (_, shown) = terminal.finish();
    // What a line holds after it was last wiped is what stays on the screen.
    let kept = shown.lines().filter_map(|line| line.rsplit("\x1b[2K").next());
    assert_eq!(kept.filter(|line| line.contains("counting")).collect::<Vec<_>>(), [""; 0]);
}
