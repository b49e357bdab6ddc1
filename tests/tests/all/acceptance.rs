//! The four acceptance criteria of the CLI Agent Spec's REQ-O-017, the `--cwd` flag.

use agentcli_tests::{Run, Sandbox};
use serde_json::json;

const PATHS: &str = env!("CARGO_BIN_EXE_paths");
const UNSEEN: &str = env!("CARGO_BIN_EXE_unseen");

#[test]
fn cwd_is_the_base_of_all_relative_paths() {
    let w = Sandbox::new(&["f", "project/f"]);
    let rooted = w.command(PATHS).args(["echo", "f", "--cwd", &w.at("project")]).answer();
    assert_eq!(*rooted.data(), json!([w.at("project/f")]));
    let as_text = w.command(UNSEEN).args(["read", "f", "--cwd", &w.at("project")]).answer();
    assert_eq!(as_text.data()["value"], "project/f\n");
}

#[test]
fn meta_cwd_reflects_the_flag() {
    let w = Sandbox::new(&["project/"]);
    let answer = w.command(PATHS).args(["where", "--cwd", &w.at("project")]).answer();
    assert_eq!(answer.meta()["cwd"], w.at("project"));
}

#[test]
fn a_missing_cwd_is_exit_2_before_any_side_effect() {
    let w = Sandbox::new(&[]);
    let before = w.snapshot("");
    let answer = w.command(PATHS).args(["add", "--cwd", &w.at("gone")]).answer();
    assert_eq!(answer.error(2, "ARG_ERROR")["phase"], "validation");
    assert_eq!(answer.message(), format!("--cwd path does not exist: {}", w.at("gone")));
    assert_eq!(w.snapshot(""), before);
}

#[cfg(target_os = "linux")]
mod no_running_process_changes_directory {
    use super::UNSEEN;
    use agentcli_tests::{IN_PROCESS, Run, Sandbox, lacks_strace};

    /// For each process and thread that makes one, its calls of `execve`, `chdir` and `fchdir`.
    /// The launched process comes first. `None` if they cannot be traced here.
    fn traced(variable: Option<&str>) -> Option<Vec<Vec<String>>> {
        if lacks_strace() {
            return None;
        }
        let w = Sandbox::new(&["f", "project/f"]);
        let mut strace = w.command("strace");
        strace.args(["-f", "-o", "trace", "-e", "trace=chdir,fchdir,execve", UNSEEN]);
        strace.args(["read", "f", "--cwd", "project"]).envs(variable.map(|name| (name, "1")));
        assert_eq!(strace.answer().meta()["cwd"], w.at("project"));

        let mut processes: Vec<(String, Vec<String>)> = Vec::new();
        for line in std::fs::read_to_string(w.path("trace")).unwrap().lines() {
            let (id, rest) = line.split_once(' ').unwrap();
            let name = rest.trim_start().split('(').next().unwrap();
            if !["chdir", "fchdir", "execve"].contains(&name) {
                continue;
            }
            match processes.iter_mut().find(|(known, _)| known == id) {
                Some((_, calls)) => calls.push(name.to_owned()),
                None => processes.push((id.to_owned(), vec![name.to_owned()])),
            }
        }
        Some(processes.into_iter().map(|(_, calls)| calls).collect())
    }

    #[test]
    fn the_launched_process_never_changes_directory() {
        let Some(processes) = traced(None) else { return };
        assert_eq!(processes[0], ["execve"]);
    }

    #[test]
    fn a_worker_never_does_once_it_has_started() {
        let Some(processes) = traced(None) else { return };
        assert!(processes.len() > 1, "there is no worker");
        for calls in &processes[1..] {
            assert_eq!(*calls, ["chdir", "execve"]);
        }
    }

    #[test]
    fn under_in_process_nothing_calls_chdir_at_all() {
        let Some(processes) = traced(Some(IN_PROCESS)) else { return };
        assert_eq!(processes, [["execve"]]);
    }
}
