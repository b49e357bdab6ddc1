//! With default settings, `--cwd` holds for all code: a call from a decoy directory does what a
//! launch in the project does.

use crate::mcp::client::Client;
use agentcli_tests::{Answer, Descendant, Run, Sandbox};
use serde_json::{Value, json};
use std::fs;
use std::process::Command;

const ORDINARY: &str = env!("CARGO_BIN_EXE_ordinary");

/// Two projects that have the same files, each with its own content.
fn real_and_decoy() -> Sandbox {
    let w = Sandbox::new(&[]);
    for dir in ["real", "decoy"] {
        let manifest = format!("[package]\nname = \"{dir}\"\nversion = \"0.1.0\"\n[workspace]\n");
        w.write(format!("{dir}/Cargo.toml"), manifest);
        w.write(format!("{dir}/.env"), format!("STAGE={dir}\n"));
        for file in ["src/lib.rs", "dist/app.tgz", "template", "stamp"] {
            w.write(format!("{dir}/{file}"), format!("{dir} {file};"));
        }
    }
    w
}

fn launched_in(w: &Sandbox, dir: &str) -> Command {
    let mut command = w.command(ORDINARY);
    command.current_dir(w.path(dir)).env_remove("STAGE").env("CARGO", env!("CARGO"));
    command
}

/// What a call leaves: its answer and the files of both projects, apart from where they lie.
fn aftermath(call: impl FnOnce(&Sandbox) -> Answer) -> (Value, Vec<(String, Vec<u8>)>) {
    let w = real_and_decoy();
    let root = json!(w.root()).to_string();
    let mut answer = call(&w).timeless();
    // It is a digest of the base.
    answer["meta"]["preview_token"].take();
    let answer = answer.to_string().replace(root.trim_matches('"'), "");
    let relative = |(path, content): (std::path::PathBuf, _)| {
        (path.strip_prefix(w.root()).unwrap().display().to_string(), content)
    };
    (serde_json::from_str(&answer).unwrap(), w.snapshot("").into_iter().map(relative).collect())
}

/// Makes one call in three ways, and returns the `data` and the files that all of them give.
#[track_caller]
fn same_every_way(line: &str, mut arguments: Value) -> (Value, Vec<(String, Vec<u8>)>) {
    let words: Vec<_> = line.split(' ').collect();
    let in_project = aftermath(|w| launched_in(w, "real").args(&words).answer());
    assert_eq!(in_project.0["ok"], true, "{}", in_project.0);

    let from_decoy =
        aftermath(|w| launched_in(w, "decoy").args(&words).args(["--cwd", "../real"]).answer());
    assert_eq!(from_decoy, in_project, "in the shell");

    let over_mcp = aftermath(|w| {
        arguments["cwd"] = json!(w.at("real"));
        let mut client = Client::greet(launched_in(w, "decoy").arg("mcp"));
        if arguments["confirm_destructive"] == true {
            let preview = client.call(words[0], arguments.clone());
            arguments["preview_token"] = preview.meta()["preview_token"].clone();
        }
        client.call(words[0], arguments)
    });
    assert_eq!(over_mcp, in_project, "over MCP");
    (in_project.0["data"].clone(), in_project.1)
}

fn content<'a>(files: &'a [(String, Vec<u8>)], name: &str) -> Option<&'a str> {
    let (_, content) = files.iter().find(|(path, _)| path.replace('\\', "/") == name)?;
    Some(str::from_utf8(content).unwrap())
}

#[test]
fn a_glob_finds_and_removes_the_projects_files() {
    let (_, files) = same_every_way("clean --dry-run", json!({"dry_run": true}));
    assert!(content(&files, "real/dist/app.tgz").is_some());

    let confirmed = json!({"confirm_destructive": true});
    let (removed, files) = same_every_way("clean --confirm-destructive", confirmed);
    assert_eq!(removed[0].as_str().unwrap().replace('\\', "/"), "/real/dist/app.tgz");
    assert_eq!(content(&files, "real/dist/app.tgz"), None);
    assert!(content(&files, "decoy/dist/app.tgz").is_some());
}

#[test]
#[cfg_attr(windows, ignore = "it needs cargo")]
fn cargo_metadata_reports_the_project() {
    let (_, files) = same_every_way("bump", json!({}));
    assert!(content(&files, "real/Cargo.toml").unwrap().contains("0.2.0"));
    assert!(content(&files, "decoy/Cargo.toml").unwrap().contains("0.1.0"));
}

#[test]
fn a_string_a_value_parser_and_a_helpers_child_all_see_the_project() {
    let arguments = json!({"to": "note", "template": "template"});
    let (_, files) = same_every_way("note note --template template", arguments);
    assert_eq!(content(&files, "real/note"), Some("real template;real stamp;"));
}

#[test]
fn dotenv_at_the_top_of_main_loads_the_projects_file() {
    assert_eq!(same_every_way("deploy", json!({})).0["value"], "real");
}

#[test]
fn a_variable_of_the_decoy_does_not_stand_in_for_one_that_the_project_lacks() {
    let w = real_and_decoy();
    fs::remove_file(w.path("real/.env")).unwrap();
    let answer = launched_in(&w, "decoy").args(["deploy", "--cwd", "../real"]).answer();
    assert_eq!(answer.data()["value"], "none");
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn git_reads_the_projects_history_whatever_the_decoy_has_set() {
    let w = real_and_decoy();
    w.write("decoy/.env", format!("GIT_OBJECT_DIRECTORY={}\n", w.at("decoy/.git/objects")));
    w.repository("real", "Real").repository("decoy", "Decoy");
    let mut command = launched_in(&w, "decoy");
    command.args(["history", "--cwd", "../real"]).env("GIT_DIR", w.path("decoy/.git"));
    assert_eq!(command.answer().data()["value"], "Real");
}

#[test]
fn each_mcp_call_has_its_variables_and_its_logger_to_itself() {
    let w = real_and_decoy();
    w.write("real/serve.env", "PORT=80\n");
    let mut client = Client::greet(launched_in(&w, "").arg("mcp").env_remove("PORT"));
    for (dir, port) in [("real", "80"), ("decoy", "")] {
        assert_eq!(client.call("serve", json!({"cwd": w.at(dir)})).data()["value"], port);
    }
}

#[test]
fn an_mcp_call_changes_nothing_after_its_timeout() {
    let w = Sandbox::new(&[]);
    let mut client = Client::greet(launched_in(&w, "").arg("mcp"));
    let worker = agentcli_tests::with_time_to_start(|timeout| {
        client.call("slow", json!({"cwd": w.at(""), "timeout": timeout})).error(10, "TIMEOUT");
        let is_written = fs::read_to_string(w.path("pid")).is_ok_and(|id| id.ends_with('\n'));
        is_written.then(|| Descendant::from_file(&w.path("pid")))
    });
    assert!(!worker.is_alive());
}

#[test]
fn the_schema_describes_the_project() {
    let w = real_and_decoy();
    for line in [["deploy", "--schema"], ["manifest", "--json"]] {
        let answer = launched_in(&w, "decoy").args(line).args(["--cwd", "../real"]).answer();
        assert!(answer.data().to_string().contains("real stamp;"), "{answer:?}");
    }
}

#[test]
#[cfg(unix)] // dotenvy would take Windows' backslashes for escapes.
fn the_decoys_env_file_does_not_choose_where_an_answer_is_saved() {
    let w = real_and_decoy();
    for dir in ["real", "decoy"] {
        w.write(format!("{dir}/.env"), format!("TMPDIR={}\n", w.at(dir)));
    }
    let mut command = launched_in(&w, "decoy");
    command.args(["deploy", "--cwd", "../real", "--max-output", "1000", "--stage"]);
    let answer = command.arg("x".repeat(2000)).env_remove("TMPDIR").answer();
    assert!(answer.meta()["full_output"].as_str().unwrap().starts_with(&w.at("real")));
}
