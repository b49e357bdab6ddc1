//! `--cwd`: where it may stand, what it accepts, and what `meta` says of it.

use agentcli_tests::{Answer, Run, Sandbox};
use serde_json::json;
use std::ffi::OsStr;
use std::fs::{self, Permissions};
#[cfg(unix)]
use std::os::unix::ffi::OsStrExt;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
#[cfg(unix)]
use std::os::unix::process::CommandExt;

const T: &str = env!("CARGO_BIN_EXE_paths");

#[track_caller]
fn t(w: &Sandbox, args: &[&str]) -> Answer {
    w.command(T).args(args).answer()
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn without_the_flag_the_base_is_the_physical_launch_directory() {
    let w = Sandbox::new(&["real/", "link -> real"]);
    let answer =
        w.command(T).arg("where").current_dir(w.path("link")).env("PWD", w.path("link")).answer();
    assert_eq!(
        answer.timeless()["meta"],
        json!({"cwd": w.at("real"), "exit_code": 0, "duration_ms": null, "command": "where"})
    );
}

#[test]
fn a_relative_base_is_applied_once() {
    let w = Sandbox::new(&["sub/sub/"]);
    assert_eq!(t(&w, &["--cwd", "sub", "where"]).meta()["cwd"], w.at("sub"));
    assert_eq!(t(&w, &["--cwd", "sub", "where", "--root", "./sub"]).meta()["cwd"], w.at("sub"));
}

#[test]
fn the_flag_gives_what_launching_there_gives() {
    let w = Sandbox::new(&["p/file", "decoy"]);
    let launched_there = w.command(T).arg("info").current_dir(w.path("p")).answer();
    assert_eq!(launched_there.data()["paths"], json!([w.at("p/file")]));
    assert_eq!(t(&w, &["--cwd", "p", "info"]).timeless(), launched_there.timeless());
}

#[test]
fn a_command_stands_in_the_base_unless_the_program_stays_in_process() {
    let w = Sandbox::new(&["p/"]);
    let mut standing = w.command(T);
    standing.args(["standing", "--cwd", "p"]);
    assert_eq!(standing.answer().data()["paths"], json!([w.at("p")]));
    standing.env(agentcli_tests::IN_PROCESS, "1");
    assert_eq!(standing.answer().data()["paths"], json!([w.at("")]));
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn a_bad_base_is_named_and_nothing_is_created() {
    let w = Sandbox::new(&["f", "loop -> loop", "dangling -> gone"]);
    let before = w.snapshot("");
    for (dir, message, fix) in [
        ("typo", format!("--cwd path does not exist: {}", w.at("typo")), "spelling"),
        ("dangling", format!("--cwd path does not exist: {}", w.at("dangling")), "spelling"),
        ("typo/..", format!("--cwd path does not exist: {}", w.at("typo")), "spelling"),
        ("f", format!("--cwd path is not a directory: {}", w.at("f")), "a directory"),
        ("", "--cwd path is empty".to_owned(), "`.`"),
        ("loop", "--cwd path cannot be used".to_owned(), "the links"),
        ("file:///tmp", "not a URL".to_owned(), "plain path: /tmp"),
        (&"x".repeat(5000), "--cwd path cannot be used".to_owned(), "that path"),
    ] {
        let answer = t(&w, &["add", "--cwd", dir]);
        assert_eq!(answer.refused(&message, fix).meta().get("cwd"), None);
    }
    assert_eq!(w.snapshot(""), before);
}

#[test]
#[cfg(unix)] // Permission bits.
fn a_base_that_cannot_be_searched_is_refused() {
    let w = Sandbox::new(&["locked/"]);
    // Root may search anything, so the program runs as nobody, from where nobody can reach it.
    assert!(w.command("cp").args([T, "t"]).status().unwrap().success());
    fs::set_permissions(w.root(), Permissions::from_mode(0o755)).unwrap();
    fs::set_permissions(w.path("locked"), Permissions::from_mode(0o644)).unwrap();
    let mut command = w.command(w.path("t"));
    if rustix::process::geteuid().is_root() {
        command.uid(65534);
    }
    command.args(["where", "--cwd", "locked"]).answer().refused("is not searchable", "permissions");
}

#[test]
fn spellings_of_one_directory_give_identical_answers() {
    let w = Sandbox::new(&["c/d/"]);
    let plain = t(&w, &["--cwd", "c", "where"]).timeless();
    for spelling in ["c/", "c/.", "./c//", "c/d/..", &w.at("c")] {
        assert_eq!(t(&w, &["--cwd", spelling, "where"]).timeless(), plain, "{spelling}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn a_symlinked_base_is_physical_and_echoed() {
    let w = Sandbox::new(&["a/b/", "ln -> a/b"]);
    for (spelling, physical) in [("ln", "a/b"), ("ln/..", "a")] {
        let answer = t(&w, &["--cwd", spelling, "where"]);
        assert_eq!(
            (&answer.meta()["cwd"], &answer.meta()["cwd_arg"]),
            (&json!(w.at(physical)), &json!(spelling))
        );
    }
}

#[test]
fn the_flag_may_stand_anywhere() {
    let w = Sandbox::new(&["p/"]);
    let first = t(&w, &["--cwd", "p", "echo", "a", "b"]).timeless();
    assert_eq!(first["data"], json!([w.at("p/a"), w.at("p/b")]));
    for args in [
        &["echo", "--cwd", "p", "a", "b"][..],
        &["echo", "a", "--root", "p", "b"],
        &["echo", "a", "b", "--cwd=p"],
    ] {
        assert_eq!(t(&w, args).timeless(), first, "{args:?}");
    }
    assert_eq!(t(&w, &["remote", "--cwd", "p", "add"]).meta()["cwd"], w.at("p"));
}

#[test]
fn the_flag_is_not_taken_from_a_value_or_from_after_the_separator() {
    let w = Sandbox::new(&["p/"]);
    assert_eq!(t(&w, &["echo", "--text=--cwd=p", "a"]).data(), &json!([w.at("a")]));
    assert_eq!(t(&w, &["echo", "--", "--cwd", "p"]).data(), &json!([w.at("--cwd"), w.at("p")]));
    t(&w, &["echo", "--text", "--cwd", "p", "a"])
        .refused("a value is required for '--text", "--help");
}

#[test]
fn two_different_bases_are_refused() {
    let w = Sandbox::new(&["a/", "b/"]);
    t(&w, &["--cwd", "a", "where", "--cwd", "b"]).refused("given twice", "once");
    t(&w, &["where", "--cwd", "a", "--root", "b"]).refused("given twice", "once");
}

#[test]
fn the_flag_without_a_value_is_refused() {
    let w = Sandbox::new(&["true/", "--json/"]);
    for args in [&["where", "--cwd"][..], &["where", "--cwd", "--json"]] {
        assert_eq!(t(&w, args).refused("--cwd needs a value", "--cwd DIR").meta().get("cwd"), None);
    }
}

#[test]
#[cfg_attr(windows, ignore = "a directory in use cannot be removed or renamed")]
fn the_launch_directory_may_be_gone() {
    let w = Sandbox::new(&["p/"]);
    let from_nowhere = |args: &[&str]| {
        let script = r#"mkdir gone && cd gone && rmdir ../gone && exec "$@""#;
        w.command("sh").args(["-c", script, "sh", T]).args(args).output().unwrap()
    };
    assert_eq!(from_nowhere(&["--version"]).stdout, b"t 1.2.3\n");
    Answer::of(&from_nowhere(&["--help"])).data();
    assert_eq!(
        Answer::of(&from_nowhere(&["--cwd", &w.at("p"), "echo", "x"])).data(),
        &json!([w.at("p/x")])
    );
    Answer::of(&from_nowhere(&["where"])).refused("launch directory", "--cwd");
    Answer::of(&from_nowhere(&["where", "--cwd", "../p"])).refused("launch directory", "--cwd");
}

#[test]
fn usage_errors_say_where_they_happened() {
    let w = Sandbox::new(&["p/"]);
    assert_eq!(
        t(&w, &["--output", "json", "--bogus"]).refused("'--bogus'", "--help").meta()["cwd"],
        w.at("")
    );
    for (args, message, suggestion) in [
        (&["--bogus", "--cwd", "p"][..], "'--bogus'", "--help"),
        (&["bogus", "--cwd", "p"], "'bogus'", "--help"),
        (&["read", "--cwd", "p"], "required arguments", "read --cwd"),
        (&["where", "--output=xml", "--cwd=p"], "'xml'", "`text`"),
    ] {
        assert_eq!(t(&w, args).refused(message, suggestion).meta()["cwd"], w.at("p"), "{args:?}");
    }
    assert_eq!(t(&w, &["help", "read", "--cwd", "p"]).meta()["cwd"], w.at("p"));
}

#[test]
#[cfg(unix)] // Names that are not Unicode.
fn names_that_are_not_utf8_work_everywhere() {
    let w = Sandbox::new(&[]);
    let odd = OsStr::from_bytes(b"\xff");
    w.write(w.path(odd).join("f"), "text");
    let exact = |answer: &Answer| {
        answer.json["warnings"][0]["context"]["bytes_hex"].as_str().unwrap().ends_with("2fff")
    };

    let as_base = w.command(T).args(["read", "f", "--cwd"]).arg(odd).answer();
    assert_eq!(
        (as_base.data()["text"].as_str(), as_base.warning_codes()),
        (Some("text"), vec!["PATH_NOT_UTF8"])
    );
    assert!(exact(&as_base));
    assert_eq!(w.command(T).arg("read").arg(w.path(odd).join("f")).answer().data()["text"], "text");

    let in_result = t(&w, &["info"]);
    assert_eq!(in_result.data()["paths"], json!([w.at("\u{fffd}")]));
    assert!(exact(&in_result));

    w.command(T).arg("where").env("UNRELATED", odd).env(odd, "x").answer().data();
    w.command(T).args(["echo", "--text"]).arg(odd).answer().refused("invalid UTF-8", "--help");
    w.command(T)
        .args(["where", "--cwd"])
        .arg(OsStr::from_bytes(b"\xfe"))
        .answer()
        .refused("does not exist", "Check the spelling");
    w.command(T)
        .arg(OsStr::from_bytes(b"--\xff"))
        .answer()
        .refused("unexpected argument", "--help");
}
