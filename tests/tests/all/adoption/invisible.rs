//! Without an envelope, `tool --cwd p ..` is `cd p && tool ..`.

use super::{ADOPTED, adopted, complaint, printed};
use agentcli_tests::{Descendant, Sandbox, eventually};
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};
#[cfg(unix)]
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};

#[test]
#[cfg(unix)] // A program's name is its path on Windows.
fn the_worker_has_what_it_would_have_after_cd() {
    let w = Sandbox::new(&["p/"]);
    let script =
        "env | grep -v '^_=\\|^OLDPWD=\\|^SHLVL=' | sort; ls /dev/fd; cat; cat <&7; trap; exit 42";
    let [direct, relaunched] =
        [r#"cd p; "$0" become "$1""#, r#""$0" --cwd p become "$1""#].map(|call| {
            let line = format!("trap '' HUP; exec 7< <(echo seven); echo typed | {{ {call}; }}");
            w.command("bash").args(["-c", &line, ADOPTED, script]).output().unwrap()
        });
    assert_eq!(direct, relaunched);
    let stdout = String::from_utf8(direct.stdout).unwrap();
    assert!(
        stdout.contains(&format!("PWD={}\n", w.at("p"))) && stdout.contains("typed\nseven\n"),
        "{stdout}"
    );
    assert_eq!(direct.status.code(), Some(42));
    assert_eq!(printed(adopted(&w, &["--cwd", "p", "name"]).arg0("../odd name")), "../odd name");
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn a_tool_can_call_itself_and_needs_no_launch_directory() {
    let w = Sandbox::new(&["p/q/", "gone/"]);
    let inner = format!("{ADOPTED} --cwd q echo");
    assert_eq!(printed(&mut adopted(&w, &["--cwd", "p", "sh", &inner])), "in q: echo");
    let script = r#"cd gone; rmdir ../gone; "$0" --cwd "$1" echo; "$0" --timeout 1h echo"#;
    assert_eq!(
        printed(w.command("sh").args(["-c", script, ADOPTED, &w.at("p")])),
        "in p: echo\nin ?: echo"
    );
}

fn start(w: &Sandbox, script: &str) -> (Child, Descendant) {
    let script = format!("{script}; echo $$ > pid; while :; do sleep 0.02; done");
    let child =
        adopted(w, &["--cwd", ".", "become", &script]).stdout(Stdio::piped()).spawn().unwrap();
    (child, Descendant::from_file(&w.path("pid")))
}

#[test]
#[cfg(unix)] // Signals.
fn signals_are_passed_on_and_the_supervisor_ends_as_the_worker_did() {
    for signal in [Signal::TERM, Signal::USR1, Signal::ALARM] {
        let w = Sandbox::new(&[]);
        let (mut child, worker) = start(&w, ":");
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(
            (child.wait().unwrap().signal(), worker.is_alive()),
            (Some(signal.as_raw()), false)
        );
    }
    let w = Sandbox::new(&[]);
    let (child, _) = start(&w, "trap 'echo tidied; exit 7' TERM");
    kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(7), &b"tidied\n"[..]));
    let crash =
        adopted(&w, &["--cwd", ".", "become", "ulimit -c 0; kill -SEGV $$"]).status().unwrap();
    assert_eq!(crash.signal(), Some(Signal::SEGV.as_raw()));
}

#[test]
#[cfg(target_os = "linux")]
#[cfg_attr(agentcli_other_unix, ignore = "only Linux ends a child with its parent")]
fn the_worker_does_not_outlive_a_supervisor_that_is_killed() {
    let w = Sandbox::new(&[]);
    let (mut child, worker) = start(&w, "trap '' TERM");
    child.kill().and_then(|()| child.wait()).unwrap();
    eventually("the worker ends", || !worker.is_alive());
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
#[cfg_attr(agentcli_other_unix, ignore = "only Linux tells whose an orphan is")]
fn a_timeout_stops_the_worker_and_its_descendants() {
    // On a busy machine time may run out before the script has got that far.
    let orphan = (1..).find_map(|round| {
        let w = Sandbox::new(&[]);
        let (limit, script) =
            (format!("{}ms", round * 300), "(sleep 600 & echo $! > new); mv new pid; sleep 600");
        let said = complaint(&mut adopted(&w, &["--timeout", &limit, "sh", script]), 10);
        assert!(said.contains("error: the command did not finish within"), "{said}");
        w.path("pid").exists().then(|| Descendant::from_file(&w.path("pid")))
    });
    assert!(!orphan.unwrap().is_alive() || !cfg!(target_os = "linux"));
}

#[cfg(target_os = "linux")]
mod on_a_terminal {
    use super::ADOPTED;
    use agentcli_tests::{Sandbox, Terminal};

    #[test]
    fn one_ctrl_c_reaches_the_worker_once() {
        let w = Sandbox::new(&[]);
        let script = "trap 'echo caught' INT; trap 'echo last; exit' USR1; echo $PPID > pid; test -t 0 && echo ready; while :; do sleep 0.02; done";
        let mut terminal = Terminal::start(&w, &[ADOPTED, "--cwd", ".", "become", script], &[]);
        terminal.wait_for("ready").type_in("\x03").wait_for("caught");
        // The supervisor passes signals on in order, so an echo would come before this one.
        assert!(w.command("sh").args(["-c", "kill -USR1 $(cat pid)"]).status().unwrap().success());
        assert_eq!(terminal.finish().1.matches("caught").count(), 1);
    }

    #[test]
    fn ctrl_z_and_fg_work() {
        let w = Sandbox::new(&[]);
        let script = r#"set -m; "$0" --cwd . become 'echo ready; read word; echo "got $word"'; echo "stopped $?"; fg"#;
        let mut terminal = Terminal::start(&w, &["bash", "-c", script, ADOPTED], &[]);
        terminal
            .wait_for("ready\n")
            .type_in("\x1a")
            .wait_for("stopped 148")
            .type_in("hi\n")
            .wait_for("got hi");
        assert!(terminal.finish().0.success());
    }
}
