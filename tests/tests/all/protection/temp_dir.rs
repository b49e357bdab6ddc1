//! The private `TMPDIR` of a protected call.

use super::{DECLARING, PROTECTED, assert_denied, launch, sandbox, text};
use crate::mcp::client::Client;
use agentcli_tests::Run;
use serde_json::json;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

const REPORT: &str = "f=$(mktemp); echo report > $f; printf %s $f";

#[test]
fn a_file_that_the_answer_names_stays() {
    let w = sandbox();
    let mut derived = Client::greet(&mut launch(&w, PROTECTED, &["mcp"]));
    let mut adopted = Client::greet(&mut launch(&w, DECLARING, &["--mcp"]));
    let printed = |args: &[&str]| launch(&w, PROTECTED, args).output().unwrap().stdout;
    let script = json!({"script": REPORT});
    let failing = format!("{REPORT} >&2; exit 1");
    let streamed = String::from_utf8(printed(&["lines", "--stream", REPORT])).unwrap();
    for path in [
        json!(text(&launch(&w, PROTECTED, &["look", REPORT]).answer())),
        json!(text(&derived.call("look", script.clone()))),
        json!(launch(&w, PROTECTED, &["look", &failing]).answer().message()),
        json!(String::from_utf8(printed(&["look", "--output=text", REPORT])).unwrap().trim()),
        json!(String::from_utf8(printed(&["print", REPORT])).unwrap()),
        json!(streamed.split('"').nth(3)),
        launch(&w, PROTECTED, &["print", "--json", REPORT]).answer().data()["stdout"].clone(),
        adopted.call("look", script).data()["stdout"].clone(),
    ] {
        assert_eq!(
            fs::read_to_string(path.as_str().unwrap()).ok(),
            Some("report\n".into()),
            "{path}"
        );
    }
}

#[test]
fn so_does_one_that_only_the_saved_answer_names() {
    let w = sandbox();
    let script = format!("seq 50000; {REPORT}; echo; seq 50000");
    let mut adopted = Client::greet(&mut launch(&w, DECLARING, &["--mcp"]));
    for answer in [
        launch(&w, PROTECTED, &["look", "--max-output=1000", &script]).answer(),
        adopted.call("look", json!({"script": script})),
    ] {
        let saved = fs::read_to_string(answer.meta()["full_output"].as_str().unwrap()).unwrap();
        let path = saved.split(r"\n").find(|line| line.starts_with('/')).unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), "report\n");
    }
}

#[test]
fn otherwise_only_a_saved_answer_stays() {
    let script = "touch $TMPDIR/scratch; seq 5000";
    for over_mcp in [false, true] {
        let w = sandbox();
        let answer = if over_mcp {
            let mut client = Client::greet(&mut launch(&w, PROTECTED, &["mcp"]));
            client.call("look", json!({"script": script, "max_output": 1000}))
        } else {
            launch(&w, PROTECTED, &["look", "--max-output=1000", script]).answer()
        };
        let entries = w.snapshot("tmp").into_iter();
        let files: Vec<_> = entries.map(|(path, _)| path).filter(|path| path.is_file()).collect();
        assert_eq!(json!(files), json!([answer.meta()["full_output"]]));
    }
}

#[test]
fn a_directory_that_is_read_only_goes_too() {
    let w = sandbox();
    // Root may remove anything, so the program runs as nobody, from where nobody can reach it.
    assert!(w.command("cp").args([PROTECTED, "t"]).status().unwrap().success());
    fs::set_permissions(w.root(), Permissions::from_mode(0o755)).unwrap();
    fs::set_permissions(w.path("tmp"), Permissions::from_mode(0o777)).unwrap();
    let script = "cd $TMPDIR; mkdir -p a/b; touch a/b/f; ln -s $OLDPWD/dir a/link; chmod 0 a/b; chmod 555 a .";
    let mut look = launch(&w, &w.at("t"), &["look", script]);
    if rustix::process::geteuid().is_root() {
        look.uid(65534);
    }
    look.answer().data();
    assert_eq!(w.path("tmp").read_dir().unwrap().count(), 0);
    assert!(w.path("p/dir").is_dir());
}

#[test]
fn without_one_the_call_is_protected_all_the_same() {
    let w = sandbox();
    let mut look = launch(&w, PROTECTED, &["look", "rm file"]);
    assert_denied(&look.env("TMPDIR", w.path("missing")).answer());
}
