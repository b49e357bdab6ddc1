//! What only Windows has: its search for programs, its shells, its spellings and its handles.

use crate::mcp::client::Client;
use agentcli::Context;
use agentcli_tests::{Descendant, ISOLATED, Run, Sandbox, eventually};
use serde_json::json;
use std::process::{Output, Stdio};
use std::{fs, io};

const ADOPTED: &str = env!("CARGO_BIN_EXE_adopted");
const EVENTS: &str = env!("CARGO_BIN_EXE_events");
const PATHS: &str = env!("CARGO_BIN_EXE_paths");
const UNSEEN: &str = env!("CARGO_BIN_EXE_unseen");
const SYSTEM: &str = r"C:\windows\system32";

#[test]
fn a_batch_file_is_found_by_its_stem_and_its_arguments_stay_text() {
    let w = Sandbox::new(&["p/", "bin/npm"]);
    w.write("bin/npm.cmd", "@echo ran %1\r\n");
    let path = format!("{};{SYSTEM}", w.at("bin"));
    let run = |args: &[&str], path| {
        w.command(PATHS).args(["--cwd=p", "run"]).args(args).env("PATH", path).answer()
    };
    assert_eq!(run(&["npm", "test"], &*path).data()["value"], "ran test");
    assert_eq!(run(&["../bin/npm", "test"], SYSTEM).data()["value"], "ran test");
    assert_eq!(run(&["--search", &path, "npm", "test"], SYSTEM).data()["value"], "ran test");
    assert_eq!(run(&["npm", "a & echo b"], &*path).data()["value"], r#"ran "a & echo b""#);
}

#[test]
fn an_empty_entry_of_the_path_is_not_the_project() {
    let w = Sandbox::new(&[]);
    w.write("p/npm.cmd", "@echo from the project\r\n");
    for name in ["npm", "npm.cmd"] {
        let mut run = w.command(PATHS);
        let answer = run.args(["--cwd=p", "run", name]).env("PATH", format!(";{SYSTEM};")).answer();
        assert!(answer.message().contains("not found on PATH"), "{answer:?}");
    }
}

#[test]
fn a_suggested_line_means_the_same_in_every_shell_or_is_only_the_flag() {
    let w = Sandbox::new(&["it's.txt", "100%.txt", "$x.txt"]);
    let advice = |program: &str, name| {
        let refused = w.command(program).args(["purge", name]).answer();
        refused.suggestion().replace(refused.meta()["preview_token"].as_str().unwrap(), "TOKEN")
    };
    let program = w.at("events.exe");
    fs::copy(EVENTS, &program).unwrap();
    let (word, base) = (program.replace('\\', "/"), w.at(""));
    let flags = "--confirm-destructive --preview-token TOKEN";
    let line = format!(r#"{word} purge --cwd "{base}" {flags} "it's.txt""#);
    assert_eq!(advice(&program, "it's.txt"), line);

    let spaced = w.at("my events.exe");
    fs::copy(EVENTS, &spaced).unwrap();
    for (program, name) in [(&program, "100%.txt"), (&program, "$x.txt"), (&spaced, "it's.txt")] {
        let again = format!("Run the same command again, with {flags} after the command's name");
        assert_eq!(advice(program, name), again);
    }
}

#[test]
fn another_spelling_of_a_path_is_inside_too() {
    let w = Sandbox::new(&["a long name/", "outside/"]);
    let mut ask = w.command("cmd");
    let short = ask.current_dir(w.path("a long name")).args(["/c", "for %I in (.) do @echo %~sI"]);
    let short = String::from_utf8(short.output().unwrap().stdout).unwrap();
    assert!(short.contains('~'), "{short}");
    let mut server = Client::start(&w, &["mcp", "--allow", "a long name"]);
    for dir in [&w.at("a long name").to_uppercase(), short.trim()] {
        let mut write = w.command(PATHS);
        write.args(["--cwd", "a long name", "write", &format!(r"{dir}\new")]).answer().data();
        server.call("look", json!({"cwd": dir})).data();
    }
    let mut write = w.command(PATHS);
    write.args(["--cwd", "a long name", "write", &w.at("OUTSIDE/new")]);
    write.answer().error(2, "ARG_ERROR");
}

#[test]
fn git_bashs_spelling_and_a_url_get_the_path_that_was_meant() {
    let w = Sandbox::new(&[]);
    let echoed = w.command(PATHS).args(["echo", "/c/p/idx"]).answer();
    echoed.refused("Git Bash", r"C:\p\idx");
    w.command(PATHS).args(["--cwd", "/c/p/idx", "where"]).answer().refused("--cwd", r"C:\p\idx");
    w.command(PATHS).args(["echo", "file:///C:/p/idx"]).answer().refused("URL", r": C:\p\idx");
}

#[test]
fn the_callers_pipes_close_with_the_answer_though_a_daemon_lives() {
    let w = Sandbox::new(&[]);
    let script = "sleep 30 & echo $! > daemon";
    w.command(ADOPTED).args(["--json", "sh", script]).answer().data();
    let daemon = Descendant::from_file(&w.path("daemon"));
    assert!(daemon.is_alive());
    daemon.kill();
}

#[test]
fn a_raw_command_ends_quietly_when_its_reader_leaves() {
    let w = Sandbox::new(&[]);
    let mut print = w.write("long", "line\n".repeat(200_000)).command(UNSEEN);
    print.args(["print", "long"]).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = print.spawn().unwrap();
    drop(child.stdout.take());
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &*String::from_utf8_lossy(&ended.stderr)), (Some(141), ""));
}

#[test]
fn a_timeout_has_no_exit_code_and_ends_even_an_orphan() {
    let w = Sandbox::new(&[]);
    w.write("orphan.cmd", "@sh -c \"sleep 30 & echo $! > orphan\"\r\n@sleep 30\r\n");
    let stopped = w.command(ADOPTED).args(["--json", "--timeout=1s", "sh", "sleep 30"]).answer();
    stopped.error(10, "TIMEOUT");
    assert_eq!(stopped.json["data"]["exit_code"], json!(null));

    let mut run = w.command(PATHS);
    run.args(["run", "--timeout=5s", "./orphan.cmd"]).answer().error(10, "TIMEOUT");
    let orphan = Descendant::from_file(&w.path("orphan"));
    eventually("the orphan ends", || !orphan.is_alive());
}

#[test]
fn an_isolated_exit_is_answered_as_on_linux() {
    let w = Sandbox::new(&[]);
    let exit = |status| w.command(UNSEEN).args(["exit", status]).env(ISOLATED, "1").answer();
    exit("0").error(1, "EXITED_EARLY");
    assert!(exit("3").error(1, "GENERAL_ERROR")["message"].as_str().unwrap().contains("status 3"));
}

#[test]
fn the_skill_is_the_same_however_the_name_is_typed() {
    let w = Sandbox::new(&[]);
    let skill = |program: &str| w.command(program).arg("--skill").output().unwrap().stdout;
    assert!(!skill(ADOPTED).is_empty() && skill(&ADOPTED.to_uppercase()) == skill(ADOPTED));
}

#[test]
fn a_childs_pager_and_editor_are_programs_that_windows_has() {
    let w = Sandbox::new(&["f"]);
    w.write("use.cmd", "@%EDITOR% f\r\n@echo %ERRORLEVEL%\r\n@%PAGER% < f\r\n");
    let used = w.command(PATHS).args(["run", "./use.cmd"]).env("PATH", SYSTEM).answer();
    assert_eq!(Vec::from_iter(used.data()["value"].as_str().unwrap().lines()), ["0", "f"]);
}

#[test]
fn tee_keeps_what_a_child_printed_before_its_time_ran_out() {
    let w = Sandbox::new(&[]);
    let script = "echo first; sleep 30 & echo $! > child; wait";
    let answer = w.command(EVENTS).args(["task", "tee", script, "--millis=5000"]).answer();
    assert_eq!(
        (&answer.data()["stdout"], &answer.data()["timed_out"]),
        (&json!("first\n"), &json!(true))
    );
    assert!(!Descendant::from_file(&w.path("child")).is_alive() && answer.stderr.contains("first"));
}

/// The same directory, through its drive's administrative share.
fn on_share(w: &Sandbox, dir: &str) -> String {
    format!(r"\\localhost\{}", w.at(dir).replacen(':', "$", 1))
}

/// Runs `program` with `dir` spelt as it is. Wine would turn a base back into a path with a drive.
fn run_in(w: &Sandbox, dir: &str, program: &str, args: &[&str]) -> io::Result<Output> {
    let mut child = Context::new(w.root()).command(program);
    child.args(args).env("PATH", format!("{};{SYSTEM}", w.at("bin")));
    child.as_std_mut().current_dir(dir);
    child.output()
}

#[test]
fn cmd_is_not_started_in_a_directory_that_it_would_leave() {
    let w = Sandbox::new(&["p/"]);
    w.write("bin/npm.cmd", "@echo ran\r\n").write("BUILD.BAT", "@echo ran\r\n");
    let share = on_share(&w, "p");
    let verbatim = share.replacen(r"\\", r"\\?\UNC\", 1);
    for program in ["npm", "./BUILD.BAT", "CMD", &format!(r"{SYSTEM}\cmd.exe")] {
        let args = ["/c", "echo ran"];
        for dir in [&share, &verbatim, &share.replace('\\', "/")] {
            let message = run_in(&w, dir, program, &args).unwrap_err().to_string();
            assert!(message.contains(dir) && message.contains("drive letter"), "{message}");
        }
        assert_eq!(run_in(&w, &w.at("p"), program, &args).unwrap().stdout, b"ran\r\n");
    }
}

#[test]
fn another_program_is_started_on_a_share() {
    let w = Sandbox::new(&["p/"]);
    assert_eq!(run_in(&w, &on_share(&w, "p"), "echo", &["ran"]).unwrap().stdout, b"ran\n");
}
