//! An absolute argument in another checkout, for a command that changes things.

use super::{MISTAKEN, follow, launch, mistaken, offers, refused, with_worktree};
use crate::mcp::client::Client;
use agentcli_tests::{Run, Sandbox};
use serde_json::json;
use std::fs;

const DECLARING: &str = env!("CARGO_BIN_EXE_declaring");

fn is_written(w: &Sandbox, file: &str) -> bool {
    fs::read(w.path(file)).is_ok_and(|content| content == b"written")
}

#[test]
#[cfg_attr(windows, ignore = "it needs a full shell")]
fn each_way_that_the_suggestion_offers_works() {
    for (way, written) in [(0, "beside/src/f"), (1, "main/src/f"), (2, "main/src/f")] {
        let w = with_worktree();
        // Another project's warning must not stand in for the refusal.
        w.write("main/marker", "").write("beside/marker", "");
        let wrong = w.at("main/src/f");
        let mut command = launch(&w, MISTAKEN, &["write", "--cwd", "beside/src", &wrong]);
        let answer = refused(&w, &mut command, "OTHER_CHECKOUT");
        assert_eq!(
            answer.json["error"]["context"],
            json!({"path": wrong, "checkout": w.at("main")})
        );

        let offer = offers(&answer)[way];
        let line = match way {
            1 => format!("{MISTAKEN} write {offer} {wrong}"),
            _ => format!("{MISTAKEN} write --cwd beside/src {offer}"),
        };
        let retry = follow(&w, &line).answer();
        assert_eq!((retry.data(), retry.warning_codes()), (&json!([w.at(written)]), vec![]));
        assert_ne!(is_written(&w, "beside/src/f"), is_written(&w, "main/src/f"));
    }
}

#[test]
fn no_number_or_spelling_of_paths_gets_past() {
    let w = with_worktree();
    w.worktree("main", "beside/nested").link("alias", "main/src");
    w.link("dangling", "main/src/new");
    let refuse = |paths: &[&str]| {
        let mut command = launch(&w, MISTAKEN, &["write", "--cwd", "beside"]);
        command.args(paths).env("HOME", w.root()).env("USERPROFILE", w.root());
        refused(&w, &mut command, "OTHER_CHECKOUT")
    };
    let (own, other) = (w.at("beside/f"), w.at("main/f"));
    refuse(&[&[&*own; 300][..], &[&*other]].concat());
    refuse(&["~/main/new/f"]);
    refuse(&[&w.at("beside/nested/f")]);
    if cfg!(unix) {
        refuse(&[&w.at("alias/f")]);
        refuse(&[&w.at("dangling")]);
    }
    // A confined path could not be a relative one that leads there.
    assert_eq!(offers(&refuse(&["--inside", &other])).len(), 2);
}

#[test]
fn what_belongs_to_this_checkout_or_to_none_is_not_refused() {
    let w = with_worktree();
    w.repository("unrelated", "Tester").link("beside/shared", "../main/src");
    // git gives a hook in a worktree such a path.
    let message = "main/.git/worktrees/beside/COMMIT_EDITMSG";
    for file in ["beside/new", "beside/shared/new", message, "unrelated/new", "new"] {
        let answer = mistaken(&w, &["write", "--cwd", "beside", &w.at(file)]);
        assert!(is_written(&w, file) && answer.warning_codes().is_empty(), "{answer:?}");
    }
}

#[test]
fn a_tool_that_manages_worktrees_can_name_any() {
    let w = with_worktree();
    let answer = mistaken(&w, &["adopt", "--cwd", "main", &w.at("beside")]);
    assert!(w.path("beside/adopted").exists() && answer.warning_codes().is_empty(), "{answer:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_person_is_only_warned() {
    let w = with_worktree();
    let line = [MISTAKEN, "write", "--cwd", "beside", &w.at("main/src/f")];
    let (status, shown) = agentcli_tests::Terminal::start(&w, &line, &[]).finish();
    assert!(status.success() && shown.contains("another checkout"), "{shown}");
    assert!(is_written(&w, "main/src/f"));
}

#[test]
fn a_worktree_that_is_added_under_a_running_server_is_known_to_it() {
    let w = Sandbox::new(&["main/src/f"]);
    w.repository("main", "Tester");
    let mut derived = Client::greet(&mut launch(&w, MISTAKEN, &["mcp"]));
    let mut adopted = Client::greet(&mut launch(&w, DECLARING, &["--mcp"]));
    w.worktree("main", "beside");
    let (cwd, wrong) = (w.at("beside"), w.at("main/src/f"));
    for (client, tool, name) in [(&mut derived, "write", "inside"), (&mut adopted, "fmt", "file")] {
        let answer = client.call(tool, json!({"cwd": cwd, name: wrong}));
        answer.error(2, "OTHER_CHECKOUT");
        let [here, there, ..] = offers(&answer)[..] else { panic!("{answer:?}") };
        assert_eq!(there, format!(r#""cwd": {}"#, json!(w.at("main"))));

        let here: String = serde_json::from_str(here).unwrap();
        assert_eq!(here, w.at("beside/src/f"));
        client.call(tool, json!({"cwd": cwd, name: here})).data();
    }
    assert_eq!(fs::read(wrong).unwrap(), b"main/src/f\n");
    assert_eq!(fs::read(w.path("beside/src/f")).unwrap(), b"formatted");
}

#[test]
fn an_adopted_tool_is_checked_when_an_envelope_is_asked_for() {
    let w = with_worktree();
    let wrong = w.at("main/src/f");
    let fmt = |flags: &[&str], more: &[&str]| {
        launch(&w, DECLARING, &[flags, &["--cwd", "beside", "fmt", &wrong], more].concat())
    };
    refused(&w, &mut fmt(&["--json"], &[]), "OTHER_CHECKOUT");
    assert_eq!(fmt(&["--json"], &["--check"]).answer().warning_codes(), ["OTHER_CHECKOUT"]);
    assert!(fmt(&[], &[]).status().unwrap().success());
    assert_eq!(fs::read(&wrong).unwrap(), b"formatted");
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_submodule_belongs_to_the_checkout_that_holds_it() {
    let w = with_worktree();
    w.repository("library", "Tester");
    for checkout in ["main", "beside"] {
        let library = w.at("library");
        w.git(checkout, &["-c", "protocol.file.allow=always", "submodule", "-q", "add", &library]);
    }
    for base in ["beside", "beside/library"] {
        for file in ["f", "library/f"] {
            let line = ["write", "--cwd", base, &w.at(&format!("main/{file}"))];
            let answer = refused(&w, &mut launch(&w, MISTAKEN, &line), "OTHER_CHECKOUT");
            assert_eq!(offers(&answer)[0], w.at(&format!("beside/{file}")));
            mistaken(&w, &["write", "--cwd", base, offers(&answer)[0]]).data();
        }
    }
    let mut client = Client::greet(&mut launch(&w, MISTAKEN, &["mcp", "--cwd", "main/library"]));
    client.call("write", json!({})).error(2, "CWD_REQUIRED");
}

#[test]
fn several_such_paths_are_one_refusal() {
    let w = with_worktree();
    w.write("main/marker", "").write("beside/marker", "");
    let line = ["write", "--cwd", "beside", &w.at("main/a"), &w.at("main/b")];
    let answer = refused(&w, &mut launch(&w, MISTAKEN, &line), "OTHER_CHECKOUT");
    assert_eq!((offers(&answer).len(), answer.warning_codes()), (3, vec![]));
}
