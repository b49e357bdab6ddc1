//! A raw command behaves like the plain clap program that it was, and gains `--cwd`.

use agentcli_tests::{Run, Sandbox};

const LEGACY: &str = env!("CARGO_BIN_EXE_legacy");

/// The exit code, stdout and stderr.
fn legacy(w: &Sandbox, args: &[&str]) -> (i32, String, String) {
    let output = w.command(LEGACY).args(args).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn it_owns_stdout_and_its_exit_code() {
    let w = Sandbox::new(&["f", "p/f"]);
    assert_eq!(legacy(&w, &["cat", "f", "--cwd", "p"]), (0, "p/f\n".to_owned(), String::new()));
    assert_eq!(w.command(LEGACY).args(["cat", "f", "--json"]).answer().data()["stdout"], "f\n");
    for code in [2, 42, 255] {
        assert_eq!(legacy(&w, &["exit", &code.to_string()]), (code, String::new(), String::new()));
    }
}

#[test]
fn failures_go_to_stderr() {
    let w = Sandbox::new(&[]);
    for (args, code, said) in [
        (
            &["cat", "gone"][..],
            1,
            if cfg!(windows) { "(os error 2)" } else { "error: No such file" },
        ),
        (&["cat", "f", "--cwd", "gone"], 2, "error: --cwd path does not exist"),
        (&["cat", "--bogus"], 2, "For more information, try '--help'"),
        (&[], 2, "Usage: legacy"),
    ] {
        let (exit_code, stdout, stderr) = legacy(&w, args);
        assert!(
            exit_code == code && stdout.is_empty() && stderr.contains(said),
            "{args:?}: {exit_code} {stdout} {stderr}"
        );
    }
    assert!(legacy(&w, &["--help"]).1.contains("--cwd <DIR>"));
    w.command(LEGACY).args(["--json", "--bogus"]).answer().refused("--bogus", "--help");
}

#[test]
fn the_authors_own_flag_is_one_more_spelling_of_the_base() {
    let w = Sandbox::new(&["p/p/f", "p/f", "q/"]);
    let holding = |dir| format!("Some({:?}) None\n", w.at(dir));
    for args in [
        &["-C", "p", "pwd"][..],
        &["pwd", "-Cp"],
        &["pwd", "--directory=p"],
        &["pwd", "--cwd", "p"],
        &["--cwd=p", "pwd", "-C", "p/"],
    ] {
        assert_eq!(legacy(&w, args).1, holding("p"), "{args:?}");
    }
    assert_eq!(legacy(&w, &["pwd"]).1, holding(""));
    assert_eq!(legacy(&w, &["-C", "p", "cat", "f"]).1, "p/f\n");
    for args in [["-C", "p", "pwd", "--cwd", "q"], ["-C", "p", "pwd", "-C", "q"]] {
        assert!(legacy(&w, &args).2.contains("given twice"), "{args:?}");
    }
    assert!(
        legacy(&w, &["-C", "gone", "pwd"]).2.starts_with("error: --directory path does not exist")
    );

    let with_env = |args: &[&str]| {
        w.command(LEGACY).env("LEGACY_DIR", "q").args(args).output().unwrap().stdout
    };
    assert_eq!(with_env(&["pwd"]), holding("q").as_bytes());
    assert_eq!(with_env(&["pwd", "--cwd", "p"]), holding("p").as_bytes());
}

#[test]
fn the_authors_own_format_flag_stays_theirs() {
    assert!(legacy(&Sandbox::new(&[]), &["pwd", "--format", "zip"]).1.ends_with("Some(\"zip\")\n"));
}

#[test]
fn a_reader_that_leaves_ends_it_silently() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Sandbox::new(&[]).command(LEGACY).arg("yes").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn validating_alone_keeps_its_envelope() {
    Sandbox::new(&[]).command(LEGACY).args(["pwd", "--validate-only"]).answer().data();
}

#[test]
fn a_command_that_changes_things_does_not_pass_for_finished_when_its_reader_leaves() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Sandbox::new(&[]).command(LEGACY).arg("churn").stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(141));
}

#[test]
fn a_usage_error_cannot_command_the_terminal() {
    let (code, _, said) = legacy(&Sandbox::new(&[]), &["pwd", "a\rb\u{202e}"]);
    assert!(
        code == 2 && said.contains(r"'a\rb\u{202e}'") && said.contains("\nUsage: "),
        "{said:?}"
    );
}
