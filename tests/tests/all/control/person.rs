//! `#[agent(requires_person)]`, for a caller who is none.

use super::{confirmed, guarded, suggested_words, token_for};
use crate::mcp::client::{Client, tools};
use agentcli_tests::{Run, Sandbox, spec};
use serde_json::json;

#[test]
fn no_flag_gets_round_it_and_none_is_named() {
    let w = Sandbox::new(&["p/"]);
    let line = "--json --cwd p release publish 1.0";
    let token = token_for(&w, line);
    let mut flagged = guarded(&w, line);
    flagged.arg("--confirm-destructive");
    for mut call in [guarded(&w, line), flagged, confirmed(&w, line, &token)] {
        let refused = call.env("AI_AGENT", "x").answer();
        assert_eq!(refused.error(4, "PERSON_REQUIRED")["retryable"], false);
        assert_eq!(refused.json["data"], json!({"value": "1.0"}));
        let for_person = format!(" release publish --cwd {} 1.0", w.word("p"));
        assert!(suggested_words(&refused).ends_with(&for_person), "{refused:?}");
        assert!(!refused.json.to_string().contains("--confirm"), "{refused:?}");
    }
    assert!(!w.path("p/published").exists());
}

#[test]
fn it_is_no_tool() {
    let w = Sandbox::new(&[]);
    let mut client = Client::greet(&mut guarded(&w, "mcp"));
    assert!(tools(&mut client).keys().all(|name| !name.starts_with("release")));
    for name in ["release_publish", "release.publish"] {
        let response = client.ask("tools/call", &json!({"name": name, "arguments": {}}));
        assert!(response["error"].is_object(), "{response}");
    }
    let chosen = guarded(&w, "mcp --only release_publish").output().unwrap();
    assert_eq!(chosen.status.code(), Some(2));
}

#[test]
fn the_manifest_the_help_and_the_skill_mark_it() {
    let w = Sandbox::new(&[]);
    let manifest = guarded(&w, "manifest").answer();
    spec::MANIFEST.assert_valid(manifest.data());
    let [publish, sweep] =
        ["release.publish", "sweep"].map(|name| &manifest.data()["commands"][name]);
    let marks = ["danger_level", "requires_person", "interactive", "mcp"].map(|key| &publish[key]);
    assert_eq!(json!(marks), json!(["destructive", true, true, false]));
    let codes = &publish["exit_codes"]["4"]["error_codes"];
    assert_eq!(*codes, json!(["PERSON_REQUIRED", "ATTESTATION_MISMATCH"]));
    assert!(!publish.to_string().contains("confirm-destructive"), "{publish}");
    assert!(sweep.get("requires_person").is_none() && sweep.get("mcp").is_none(), "{sweep}");

    let help = guarded(&w, "release publish --help").answer().stderr;
    assert!(help.contains("--dry-run") && !help.contains("--confirm-destructive"), "{help}");
    let skill = String::from_utf8(guarded(&w, "skill").output().unwrap().stdout).unwrap();
    assert!(skill.contains("publish <VERSION>`\n\n**destructive; for a person"), "{skill}");
}
