//! `tool`, as an agent calls it.

use agentcli_tests::{Answer, Run, Sandbox};
use serde_json::{Value, json};

const TOOL: &str = env!("CARGO_BIN_EXE_tool");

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
    w.write("project/package.json", "{}\n");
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
        // Each line starts with a process's id. A worker is put in the base before it starts.
        let launched = trace.split(' ').next().unwrap();
        let own: String =
            trace.lines().filter(|it| it.split(' ').next() == Some(launched)).collect();
        assert!(own.contains("execve(") && !own.contains("chdir("), "{trace}");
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
    tool(&w, &["list-files", "gone", "--cwd", "../p"])
        .refused(&w.at("p/gone"), "Check the spelling");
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

#[test]
fn search_pages_through_the_matching_lines() {
    let w = project();
    w.write("project/a.txt", "\u{feff}Needle\r\nhay\r\nneedle\x1b\r\n")
        .write("project/b.bin", "\0needle");
    w.write("project/.gitignore", "ignored\n")
        .write("project/ignored", "needle")
        .write("project/z.txt", b"\xffneedle");
    let search = |more: &[&str]| tool(&w, &[&["--cwd", "../project", "search"], more].concat());
    let first = search(&["-i", "needle", ".", "a.txt", "--limit", "2"]);
    let hit = |file, line, text| json!({"path": w.at(file), "line": line, "text": text});
    assert_eq!(
        *first.data(),
        json!([hit("project/a.txt", 1, "Needle"), hit("project/a.txt", 3, "needle\x1b")])
    );
    let cursor = first.meta()["pagination"]["next_cursor"].as_str().unwrap();
    let rest = search(&["-i", "needle", ".", "a.txt", "--cursor", cursor]);
    assert_eq!(*rest.data(), json!([hit("project/z.txt", 1, "\u{fffd}needle")]));
    assert_eq!(search(&["^hay$"]).data()[0]["line"], 2);
    assert!(search(&["("]).error(2, "INVALID_PATTERN")["cause"].to_string().contains("unclosed"));

    let text = w
        .command(TOOL)
        .args(["search", "^needle", "--cwd", "project", "--output", "text"])
        .output();
    assert_eq!(String::from_utf8(text.unwrap().stdout).unwrap(), "a.txt:3:needle\u{fffd}\n");
}

#[test]
fn a_file_cannot_reorder_the_text_that_a_person_sees() {
    let w = Sandbox::new(&[]);
    w.write("a\u{2067}.txt", "needle\u{202e}\u{2028}\tש \n");
    for (line, shown) in [
        (["search", "needle"], "a\u{fffd}.txt:1:needle\u{fffd}\u{fffd}\tש \n"),
        (["fix", "--dry-run"], "would mend a\u{fffd}.txt:1: trailing whitespace\n"),
    ] {
        let output = w.command(TOOL).args(line).args(["--cwd", ".", "--output", "text"]).output();
        assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap(), shown);
    }
}

#[test]
fn fix_mends_what_lint_reports_once_it_has_a_directory_and_a_yes() {
    let w = Sandbox::new(&["project/link -> ../outside"]);
    w.write("outside", "x ")
        .write("project/crlf", "\u{feff}a \t\r\nb")
        .write("project/blank", "a\n ");
    w.write("project/conflict", "<<<<<<< ours\n").script("project/script", "true ");
    let before = w.snapshot("project");
    let mut from_an_agent = w.command(TOOL);
    from_an_agent.env("AI_AGENT", "1").args(["fix", "--confirm-destructive"]);
    from_an_agent.answer().error(2, "CWD_REQUIRED");
    let refused = tool(&w, &["fix", "--cwd", "../project"]);
    refused.error(2, "CONFIRMATION_REQUIRED");
    assert_eq!(w.snapshot("project"), before);

    let fixed = tool(&w, &["fix", "--cwd", "../project", "--confirm-destructive"]);
    assert_eq!(*fixed.data(), refused.json["data"]);
    let read = |file| std::fs::read_to_string(w.path(file)).unwrap();
    assert_eq!(
        ["project/crlf", "project/blank", "outside"].map(read),
        ["\u{feff}a\r\nb\r\n", "a\n", "x "]
    );
    assert!(w.command(w.path("project/script")).status().unwrap().success());
    assert_eq!(tool(&w, &["lint", "--cwd", "../project"]).data()["issues"], fixed.data()["left"]);
}

#[test]
fn hosts_accept_its_tools() {
    let w = project();
    let hello = json!({
        "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "0"}
    });
    let requests = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
    ];
    w.write("requests", requests.map(|request| request.to_string() + "\n").concat());
    let requests = std::fs::File::open(w.path("requests")).unwrap();
    let said = w.command(TOOL).arg("mcp").stdin(requests).output().unwrap().stdout;
    let list: Value =
        serde_json::from_str(str::from_utf8(&said).unwrap().lines().last().unwrap()).unwrap();
    agentcli_tests::assert_hosts_accept(list["result"]["tools"].as_array().unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_cannot_be_read_is_not_passed_over() {
    // Not even root can read this one.
    let w = Sandbox::new(&["p/memory -> /proc/self/mem"]);
    w.write("p/notes", "TODO \n");
    let tool = |args: &[&str]| tool(&w, &[args, &["--cwd", "../p"]].concat());
    let lint = tool(&["lint"]);
    assert!(lint.error(3, "UNREADABLE")["message"].as_str().unwrap().contains(&w.at("p/memory")));
    assert_eq!(lint.json["data"]["checked_paths"], json!([w.at("p/notes")]));

    let search = tool(&["search", "TODO"]);
    search.error(3, "UNREADABLE");
    assert_eq!(search.json["data"][0]["path"], w.at("p/notes"));

    tool(&["fix", "--confirm-destructive"]).error(4, "UNREADABLE");
    tool(&["fix", "notes", "--confirm-destructive"]).data();
}
