//! A confirmation holds only for the preview that was shown.

use super::{confirmed, files_in, guarded, token_for, token_in};
use crate::mcp::client::{Client, tools};
use agentcli_tests::{Run, Sandbox, TMPDIR};
use serde_json::json;

#[test]
fn a_file_made_after_the_preview_is_not_removed() {
    let w = Sandbox::new(&["p/a.tmp"]);
    let refused = guarded(&w, "sweep --cwd p").answer();
    let token = token_in(&refused);
    assert_eq!(token, token_for(&w, "sweep --cwd p"));
    assert!(refused.suggestion().contains(&format!("--preview-token {token}")), "{refused:?}");

    w.write("p/new.tmp", "");
    let changed = confirmed(&w, "sweep --cwd p", &token).answer();
    assert_eq!(changed.error(6, "PREVIEW_CHANGED")["retryable"], false);
    assert_eq!(changed.json["data"]["sizes"]["new.tmp"], 0);
    assert_eq!(files_in(&w, "p"), 2);
    assert!(changed.suggestion().starts_with("Only if the new preview is"), "{changed:?}");
    let new_token = token_in(&changed);
    assert!(changed.suggestion().contains(&new_token) && !changed.suggestion().contains(&token));

    let done = confirmed(&w, "sweep --cwd p", &new_token).answer();
    assert_eq!(done.data()["value"], 2);
    assert!(done.meta().get("preview_token").is_none(), "{done:?}");
}

#[test]
fn a_token_costs_one_preview_whose_warnings_are_not_repeated() {
    let w = Sandbox::new(&["a.tmp"]);
    let done = confirmed(&w, "sweep", &token_for(&w, "sweep")).answer();
    assert_eq!((done.stderr.as_str(), done.warning_codes()), ("previewing\n", vec!["NO_COPY"]));
    assert_eq!(guarded(&w, "sweep --confirm-destructive").answer().stderr, "");
}

#[test]
fn a_mistyped_foreign_or_used_token_runs_nothing() {
    let w = Sandbox::new(&["p/a.tmp", "q/a.tmp"]);
    w.write("p/a.tmp", "").write("q/a.tmp", "");
    let right = token_for(&w, "sweep --cwd p");
    for wrong in [
        "",
        "é",
        &right[..right.len() - 1],
        &format!("{right}0"),
        &token_for(&w, "sweep --cwd q"),
        &token_for(&w, "sweep --cwd p --reason other"),
        &token_for(&w, "--profile other sweep --cwd p"),
        &token_for(&w, "expire --cwd p"),
    ] {
        let changed = confirmed(&w, "sweep --cwd p", wrong).answer();
        changed.error(6, "PREVIEW_CHANGED");
        assert_eq!((token_in(&changed), w.path("p/a.tmp").exists()), (right.clone(), true));
    }
    confirmed(&w, "sweep --cwd p", &right).answer().data();
    confirmed(&w, "sweep --cwd p", &right).answer().error(6, "PREVIEW_CHANGED");
}

#[test]
fn a_token_alone_confirms_nothing() {
    let w = Sandbox::new(&["a.tmp"]);
    let token = token_for(&w, "sweep");
    guarded(&w, "sweep --preview-token").arg(&token).answer().error(2, "CONFIRMATION_REQUIRED");
    assert_eq!(confirmed(&w, "sweep --dry-run", &token).answer().meta()["dry_run"], true);
    assert!(w.path("a.tmp").exists());
}

#[test]
fn order_spelling_secrets_and_the_form_of_the_answer_do_not_count() {
    let w = Sandbox::new(&["p/"]);
    for number in 0..1000 {
        w.write(format!("p/{number}.tmp"), "");
    }
    let token = token_for(&w, "sweep --cwd p --reason old");
    for line in [
        "-C p rm tmp --reason=old",
        "sweep --reason old --cwd p/../p --timeout 1m",
        "sweep --cwd p --reason old --key hunter2",
        "sweep --cwd p --reason old --max-output 2000",
    ] {
        let answer = guarded(&w, line).arg("--dry-run").env(TMPDIR, w.root()).answer();
        assert_eq!(token_in(&answer), token, "{line}");
    }
    let as_text = guarded(&w, "sweep --cwd p --reason old --dry-run --output text").output();
    assert!(String::from_utf8(as_text.unwrap().stderr).unwrap().contains(&token));
    w.write("p/999.tmp", "longer");
    assert_ne!(token_for(&w, "sweep --cwd p --reason old"), token);
}

#[test]
fn the_order_within_a_pair_counts() {
    let w = Sandbox::new(&["a", "b"]);
    w.write("a", "the longer");
    let token = token_for(&w, "rename");
    w.write("b", "now the longer");
    confirmed(&w, "rename", &token).answer().error(6, "PREVIEW_CHANGED");
    assert_eq!(files_in(&w, ""), 2);
}

#[test]
fn the_least_cap_leaves_the_token() {
    let w = Sandbox::new(&["a.tmp"]);
    let capped = |cap| guarded(&w, "sweep --max-output").arg(cap).env(TMPDIR, w.root()).answer();
    let too_small = capped("1");
    let least = too_small.suggestion().rsplit(' ').next().unwrap();
    let refused = capped(least);
    assert_eq!(token_in(&refused), token_for(&w, "sweep"));
    assert!(refused.json.to_string().len() < least.parse().unwrap(), "{least}: {refused:?}");
}

#[test]
fn identity_says_what_counts_in_a_preview() {
    let w = Sandbox::new(&["kept.log"]);
    let first = token_for(&w, "expire");
    assert_eq!(token_for(&w, "expire"), first);
    w.write("kept.log", "");
    let moved = token_for(&w, "expire");
    assert_ne!(moved, first, "the same path is in another list");
    w.write("a.other", "");
    let token = token_for(&w, "expire");
    assert_ne!(token, moved, "an item without the key counts whole");
    assert_eq!(confirmed(&w, "expire", &token).answer().data()["value"], 1);
}

#[test]
fn a_raw_command_prints_only_once_its_token_holds() {
    let w = Sandbox::new(&["a.tmp"]);
    let token = token_for(&w, "shred");
    let changed = confirmed(&w, "shred", "wrong").answer();
    changed.error(6, "PREVIEW_CHANGED");
    assert_eq!(changed.json["data"], json!([w.at("a.tmp")]));
    confirmed(&w, "shred --json", "wrong").answer().error(6, "PREVIEW_CHANGED");
    let among_values = guarded(&w, "shred --confirm-destructive x --preview-token wrong").output();
    assert_eq!((among_values.unwrap().status.code(), w.path("a.tmp").exists()), (Some(2), true));

    let captured = confirmed(&w, "shred --json", &token).answer();
    assert_eq!(captured.data()["stdout"], "\n");
    let token = token_in(&guarded(&w, "shred --dry-run -a b").answer());
    let printed = confirmed(&w, "shred", &token).args(["-a", "b"]).output().unwrap();
    assert_eq!((printed.status.code(), printed.stdout), (Some(0), b"-a b\n".to_vec()));
}

#[test]
fn over_mcp_a_confirmation_needs_the_token() {
    let w = Sandbox::new(&["p/a.tmp"]);
    let mut client = Client::greet(&mut guarded(&w, "mcp"));
    let listed = tools(&mut client);
    assert!(listed["sweep"]["inputSchema"]["properties"]["preview_token"].is_object());
    for tool in ["sweep", "shred"] {
        w.write("p/a.tmp", "");
        let mut arguments = json!({"cwd": w.at("p"), "confirm_destructive": true});
        let refused = client.call(tool, arguments.clone());
        refused.error(2, "CONFIRMATION_REQUIRED");
        assert!(refused.json["data"].to_string().contains("a.tmp"), "{refused:?}");
        assert!(refused.suggestion().contains(&token_in(&refused)), "{refused:?}");

        w.write("p/new.tmp", "");
        arguments["preview_token"] = token_in(&refused).into();
        let changed = client.call(tool, arguments.clone());
        changed.error(6, "PREVIEW_CHANGED");
        assert_eq!(files_in(&w, "p"), 2);
        assert_eq!(token_in(&changed), token_for(&w, &format!("{tool} --cwd p")));

        arguments["preview_token"] = token_in(&changed).into();
        client.call(tool, arguments).data();
        assert_eq!(files_in(&w, "p"), 0);
    }
}

#[test]
fn a_known_agent_without_a_token_must_name_its_directory() {
    let w = Sandbox::new(&["a.tmp"]);
    let by_agent = |line| guarded(&w, line).env("CODEX_THREAD_ID", "1").answer();
    by_agent("sweep --confirm-destructive").error(2, "CWD_REQUIRED");
    by_agent("sweep --confirm-destructive --dry-run").data();
    assert!(w.path("a.tmp").exists());

    assert_eq!(by_agent("sweep --confirm-destructive --cwd .").data()["value"], 1);
    confirmed(&w, "sweep", &token_for(&w, "sweep")).env("AI_AGENT", "x").answer().data();
    guarded(&w, "sweep --confirm-destructive").env("CI", "true").answer().data();
}
