//! `tool`, as an agent calls it.

use agentcli_tests::{Answer, Run, Sandbox};
use serde_json::{Value, json};

const TOOL: &str = env!("CARGO_BIN_EXE_released-tool");

/// Launches the tool in `elsewhere/`, which holds a decoy of everything.
#[track_caller]
fn tool(w: &Sandbox, args: &[&str]) -> Answer {
    w.write("elsewhere/src/index.ts", "decoy ")
        .write("elsewhere/.toolrc", "broken")
        .write("elsewhere/package.json", "");
    w.command(TOOL).current_dir(w.path("elsewhere")).args(args).answer()
}

fn project() -> Sandbox {
    Sandbox::new(&["project/src/index.ts", "project/src/utils.ts"])
}

#[test]
fn lint_answers_in_the_wire_format_from_any_directory() {
    let w = project();
    let expected = json!({
        "ok": true,
        "data": {"issues": [], "checked_paths": [w.at("project/src/index.ts"), w.at("project/src/utils.ts")]},
        "error": null,
        "warnings": [],
        "meta": {"cwd": w.at("project"), "exit_code": 0, "duration_ms": null, "command": "lint"},
    });
    assert_eq!(
        tool(&w, &["lint", "--cwd", &w.at("project"), "--output", "json"]).timeless(),
        expected
    );
    assert_eq!(
        tool(&w, &["lint", "src", "./src/index.ts", "--root", "../project"]).timeless(),
        expected
    );
}

#[test]
fn a_missing_base_is_a_validation_error() {
    let answer = tool(&project(), &["lint", "--cwd", "/nonexistent", "--output", "json"]);
    assert_eq!(answer.error(2, "ARG_ERROR")["message"], "--cwd path does not exist: /nonexistent");
    assert_eq!(
        (&answer.json["data"], &answer.meta()["phase"]),
        (&json!(null), &json!("validation"))
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_process_never_changes_directory() {
    if agentcli_tests::lacks_strace() {
        return;
    }
    let w = project();
    for command in ["lint", "list-files", "build", "validate"] {
        let mut traced = w.command("strace");
        traced.args([
            "-f",
            "-o",
            "trace",
            "-e",
            "trace=chdir,fchdir,execve",
            TOOL,
            command,
            "--cwd",
            "project",
        ]);
        Answer::of(&traced.output().unwrap()).data();
        let trace = std::fs::read_to_string(w.path("trace")).unwrap();
        assert!(trace.contains("execve(") && !trace.contains("chdir("), "{trace}");
    }
}

fn findings(w: &Sandbox, answer: &Answer) -> Vec<String> {
    let show = |issue: &Value| {
        format!("{}:{} {}", issue["path"], issue["line"], issue["rule"]).replace('"', "")
    };
    answer.data()["issues"]
        .as_array()
        .unwrap()
        .iter()
        .map(|issue| show(issue).replace(&w.at("p/"), ""))
        .collect()
}

#[test]
fn lint_finds_real_faults_and_nothing_else() {
    let w = Sandbox::new(&[]);
    w.write("p/a", "clean\nspace \ntab\t\r\nlast")
        .write("p/b", "\u{feff}<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n")
        .write("p/crlf", "one\r\ntwo\r\n")
        .write("p/empty", "")
        .write("p/heading.md", "Heading\n=======\n")
        .write("p/latin1", b"caf\xe9\n")
        .write("p/binary", b"\0 \n ");
    let answer = tool(&w, &["lint", "--cwd", "../p"]);
    let expected = [
        "a:2 trailing-whitespace",
        "a:3 trailing-whitespace",
        "a:4 final-newline",
        "b:1 merge-marker",
        "b:3 merge-marker",
        "b:5 merge-marker",
    ];
    assert_eq!(findings(&w, &answer), expected);
    assert_eq!(
        answer.data()["checked_paths"],
        json!(
            ["a", "b", "crlf", "empty", "heading.md", "latin1"]
                .map(|name| w.at(&format!("p/{name}")))
        )
    );
}

#[test]
fn walking_respects_gitignore_and_survives_odd_entries() {
    let w = Sandbox::new(&[
        "p/.git/HEAD",
        "p/a-b",
        "p/a/b",
        "p/out/x",
        "p/a/y.log",
        "p/a/up -> ..",
        "p/loop -> loop",
        "p/link -> a-b",
    ]);
    w.write("p/.gitignore", "/out\r\n*.log\r\n");
    assert!(w.command("mkfifo").arg("p/pipe").status().unwrap().success());
    let expected = json!(["p/.gitignore", "p/a-b", "p/a/b", "p/link"].map(|name| w.at(name)));
    assert_eq!(tool(&w, &["list-files", "--cwd", "../p"]).data(), &json!({"files": expected}));
    assert_eq!(tool(&w, &["lint", "--cwd", "../p"]).data()["checked_paths"], expected);
    assert_eq!(
        tool(&w, &["list-files", "--cwd", "../p/a"]).data()["files"],
        json!([w.at("p/a/b")])
    );
    tool(&w, &["list-files", "gone", "--cwd", "../p"]).refused(&w.at("p/gone"), "spelling");
}

#[test]
fn build_finds_and_reports_the_project_root_from_a_subdirectory() {
    let w = Sandbox::new(&["p/package.json", "p/src/components/button.ts"]);
    let answer = tool(&w, &["build", "--cwd", "../p/src/components"]);
    let inputs = [w.at("p/package.json"), w.at("p/src/components/button.ts")];
    assert_eq!(
        answer.data(),
        &json!({"project_root": w.at("p"), "total_bytes": 42, "inputs": inputs})
    );
    assert_eq!(
        (&answer.meta()["project_root"], &answer.meta()["cwd"]),
        (&json!(w.at("p")), &json!(w.at("p/src/components")))
    );
}

#[test]
fn validate_says_which_config_it_used_or_that_there_is_none() {
    let w = Sandbox::new(&["p/src/"]);
    let none = tool(&w, &["validate", "--cwd", "../p/src"]);
    assert_eq!((&none.data()["config"], none.warning_codes()), (&json!(null), vec!["NO_CONFIG"]));

    for config in [
        r#"{"exclude": ["vendor"], "allow": ["final-newline"]}"#,
        "exclude = ['vendor']\nallow = ['final-newline']",
    ] {
        let found = tool(w.write("p/.toolrc", config), &["validate", "--cwd", "../p/src"]);
        let settings = json!({"exclude": [w.at("p/vendor")], "allow": ["final-newline"]});
        assert_eq!(found.data(), &json!({"config": w.at("p/.toolrc"), "settings": settings}));
        assert_eq!(found.meta()["config_sources"], json!([w.at("p/.toolrc")]));
    }
    w.write("p/vendor/x", "excluded \n").write("p/src/y", "kept ");
    assert_eq!(
        findings(&w, &tool(&w, &["lint", "--cwd", "../p"])),
        ["src/y:1 trailing-whitespace"]
    );
    tool(&w, &["validate"]).error(1, "CONFIG_INVALID");
}
