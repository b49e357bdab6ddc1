//! `derive(AgentError)` and `#[agent(errors = ..)]`.

use crate::mcp::client::Client;
use agentcli::{AgentCommand, AgentError, App, Context, Error, Result, Rooted};
use agentcli_tests::{Answer, ISOLATED, Run, Sandbox, spec};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::process::Command;

fn command(w: &Sandbox, line: &str) -> Command {
    let mut command = w.command(env!("CARGO_BIN_EXE_declared"));
    command.args(line.split_whitespace());
    command
}

fn kit(line: &str) -> Answer {
    command(&Sandbox::new(&[]), line).answer()
}

#[test]
fn a_declared_error_keeps_its_code_however_it_travels() {
    let w = Sandbox::new(&[]);
    let own = "no task named lint";
    for (way, message, cause) in [
        ("direct", own, None),
        ("context", "planning", Some(own)),
        ("as-context", own, Some("gone")),
        ("through-anyhow", "planning", Some(own)),
        ("dyn", own, None),
        ("dyn-in-anyhow", "planning", Some(own)),
        ("box", own, None),
        ("in-io", own, None),
        ("source", "the plan failed", Some(own)),
        ("from", own, None),
        ("from-failure", own, None),
    ] {
        let answer = command(&w, &format!("fail {way}")).answer();
        let error = answer.error(5, "NO_SUCH_TASK");
        assert_eq!((answer.message(), error["cause"].as_str()), (message, cause), "{way}");
        assert_eq!(answer.suggestion(), "Run `kit tasks`");
        assert_eq!(error["context"], json!({"name": "lint", "searched": w.at("tasks.toml")}));
    }
}

#[test]
fn its_source_is_the_cause_once() {
    for way in ["red", "red-from", "red-as-context"] {
        let answer = kit(&format!("fail {way}"));
        let error = answer.error(80, "RED");
        assert_eq!(
            (&error["cause"], &error["retryable"]),
            (&json!("3 tests failed"), &json!(false))
        );
    }
}

#[test]
fn the_outermost_code_wins() {
    kit("fail over-plain").error(5, "NO_SUCH_TASK");
    kit("fail under-plain").error(6, "PLAIN");
    kit("remote fail over-refused").error(5, "NO_SUCH_TASK");
    kit("remote fail under-refused").error(81, "REFUSED");
}

#[test]
fn what_is_added_on_the_way_is_kept() {
    let answer = kit("fail amended");
    assert_eq!(answer.error(5, "NO_SUCH_TASK")["context"]["name"], 7);
    assert_eq!(answer.json["data"], json!([1]));
}

#[test]
fn a_subcommand_inherits_types_and_adds_its_own() {
    kit("remote fail direct").error(5, "NO_SUCH_TASK");
    kit("remote fail refused").error(81, "REFUSED");
    let answer = kit("remote lock");
    let error = answer.error(12, "LOCK_HELD");
    assert_eq!((&error["context"], &error["retryable"]), (&json!({"holder": 7}), &json!(true)));
}

#[test]
fn a_type_that_errors_does_not_name_keeps_its_code_too() {
    for way in ["refused", "refused-from", "under-refused"] {
        kit(&format!("fail {way}")).error(81, "REFUSED");
    }
}

#[test]
fn an_error_that_is_hidden_from_the_chain_is_general() {
    kit("fail transparent").error(1, "GENERAL_ERROR");
}

#[test]
fn every_hook_recognises_it() {
    assert_eq!(kit("hook validate").error(5, "NO_SUCH_TASK")["phase"], "validation");
    // Its own exit would not say that nothing was changed.
    kit("hook red").error(2, "RED");
    kit("hook before").error(5, "NO_SUCH_TASK");
    kit("hook preview --dry-run").error(5, "NO_SUCH_TASK");
    kit("hook run").error(5, "NO_SUCH_TASK");
    kit("list").error(80, "RED");
}

#[test]
fn a_full_page_is_no_failure_inside_a_declared_error() {
    assert_eq!(*kit("list --limit 2").data(), json!([0, 1]));
}

#[test]
fn a_secret_is_scrubbed_from_it() {
    let answer = kit("login --token opensesame");
    assert_eq!(answer.error(5, "NO_SUCH_TASK")["context"]["name"], "[redacted]");
    assert_eq!(answer.message(), "no task named [redacted]");
}

#[test]
fn it_is_the_same_isolated_and_over_mcp() {
    let w = Sandbox::new(&[]);
    let expected = command(&w, "fail context").answer().error(5, "NO_SUCH_TASK").clone();
    let isolated = command(&w, "fail context").env(ISOLATED, "1").answer();
    assert_eq!(*isolated.error(5, "NO_SUCH_TASK"), expected);
    let mut client = Client::greet(&mut command(&w, "mcp"));
    let answer = client.call("fail", json!({"way": "context"}));
    assert_eq!(*answer.error(5, "NO_SUCH_TASK"), expected);
    client.call("remote_fail", json!({"way": "refused"})).error(81, "REFUSED");
    client.call("fail", json!({"way": "refused"})).error(81, "REFUSED");
}

#[test]
fn the_schema_lists_each_code_of_the_command_once() {
    let schema = kit("remote lock --schema").data().clone();
    assert_eq!(
        schema["errors"],
        json!([
            {"code": "BROKEN_OFF", "exit_code": 1, "description": ""},
            {"code": "NO_SUCH_TASK", "exit_code": 5, "description": "No task has that name."},
            {"code": "LOCK_HELD", "exit_code": 12, "description": "Another process holds the lock."},
            {"code": "RED", "exit_code": 80, "description": "The task ran, and failed."},
            {"code": "REFUSED", "exit_code": 81, "description": "The remote refused."},
        ])
    );
    assert_eq!(schema["exit_codes"]["5"]["error_codes"], json!(["NO_SUCH_TASK"]));
    assert_eq!(kit("fail --schema").data()["errors"].as_array().unwrap().len(), 3);
    assert_eq!(kit("manifest --schema").data().get("errors"), None);
}

#[test]
fn the_manifest_has_an_entry_for_each_declared_exit() {
    let manifest = kit("manifest").data().clone();
    spec::MANIFEST.assert_valid(&manifest);
    let (fail, lock) = (&manifest["commands"]["fail"], &manifest["commands"]["remote.lock"]);
    let exits: Vec<_> = fail["exit_codes"].as_object().unwrap().keys().collect();
    assert_eq!(exits, ["0", "1", "10", "2", "5", "80"]);
    assert_eq!(fail.get("errors"), None);
    let entry = |name, description, retryable, side_effects, code| json!({"name": name, "description": description, "retryable": retryable, "side_effects": side_effects, "error_codes": [code]});
    assert_eq!(
        fail["exit_codes"]["80"],
        entry("RED", "The task ran, and failed", false, "partial", "RED")
    );
    assert_eq!(lock["exit_codes"]["1"]["description"], "The command fails");
    assert_eq!(lock["exit_codes"]["1"]["error_codes"][0], "BROKEN_OFF");
    assert_eq!(
        lock["exit_codes"]["12"],
        entry("UNAVAILABLE", "A service is down for now", true, "none", "LOCK_HELD")
    );
    assert_eq!(lock["exit_codes"]["2"].get("error_codes"), None);
}

#[test]
fn the_skill_lists_each_code_under_the_commands_that_have_it() {
    let answer = kit("skill --json");
    let expected = "\n\n## Errors\n\n\
        The program has these values of `error.code`. After an exit from 79 to 125, work may be half done.\n\n\
        - `BROKEN_OFF` (exit 1)\n\
        - `NO_SUCH_TASK` (exit 5) No task has that name.\n\
        - `RED` (exit 80) The task ran, and failed.\n\n\
        Only from `declared remote lock`:\n\n\
        - `LOCK_HELD` (exit 12) Another process holds the lock.\n\n\
        Only from `declared remote`:\n\n\
        - `REFUSED` (exit 81) The remote refused.\n\n## ";
    let text = answer.data()["text"].as_str().unwrap();
    assert!(text.contains(expected), "{text}");
}

/// Declares a type with eight codes for each name, and a command that has them all.
macro_rules! crowded {
    ($($name:ident $exit:literal)*) => {
        $(
            #[derive(Debug, thiserror::Error, AgentError)]
            #[error("crowded")]
            #[allow(dead_code, clippy::enum_variant_names)]
            enum $name {
                /// It comes first.
                #[agent(exit = $exit)] TheFirstOfManyCodes,
                #[agent(exit = $exit)] TheSecondOfManyCodes,
                #[agent(exit = $exit)] TheThirdOfManyCodes,
                #[agent(exit = $exit)] TheFourthOfManyCodes,
                #[agent(exit = $exit)] TheFifthOfManyCodes,
                #[agent(exit = $exit)] TheSixthOfManyCodes,
                #[agent(exit = $exit)] TheSeventhOfManyCodes,
                #[agent(exit = $exit)] TheEighthOfManyCodes,
            }
        )*

        #[derive(clap::Parser, AgentCommand)]
        #[command(name = "crowded")]
        #[agent($(errors = $name),*)]
        struct Crowded {}
    };
}

crowded!(A 79 B 80 C 81 D 82 E 83 F 84 G 85 H 86 I 87 J 88 K 89 L 90 M 91 N 92 O 93 P 94 Q 95 R 96 S 125);

#[agentcli::command]
impl Crowded {
    fn run(&self, _: &Context) -> Result<()> {
        Ok(())
    }
}

#[test]
fn many_codes_stay_within_the_formats() {
    let mut app = App::new::<Crowded>();
    app.enable_manifest().enable_skill();
    let manifest: Value = app.call(["--schema"]).json()["data"].take();
    spec::MANIFEST.assert_valid(&manifest);
    let root = &manifest["commands"]["crowded"];
    assert_eq!(root["exit_codes"]["125"]["name"], "EXIT_125");
    assert_eq!(root["exit_codes"]["125"]["description"], "The command fails");
    assert_eq!(root["exit_codes"]["125"]["error_codes"].as_array().unwrap().len(), 8);
    // A program without subcommands has no other schema than this.
    let description = root["description"].as_str().unwrap();
    assert!(
        description.contains("THE_FIRST_OF_MANY_CODES (exit 79): It comes first."),
        "{description}"
    );

    let skill = app.call(["skill", "--json"]).json();
    let text = skill["data"]["text"].as_str().unwrap();
    assert!(text.lines().count() < 100 && text.contains("- Exit 125: `THE_EIGHTH_OF"), "{text}");
}

#[test]
fn each_named_exit_has_its_number() {
    macro_rules! exits {
        ($($name:ident)*) => {{
            #[derive(Debug, thiserror::Error, AgentError)]
            #[error("named")]
            enum Named { $(#[agent(exit = $name)] $name),* }
            [$(Error::from(Named::$name).exit_code()),*]
        }};
    }
    let exits = exits!(
        GeneralError ArgError PartialFailure Precondition NotFound Conflict PermissionDenied
        AuthRequired PaymentRequired Timeout RateLimited Unavailable Redirected
    );
    assert!(exits.into_iter().eq(1..=13), "{exits:?}");
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn a_unit_test_can_give_a_context_its_project_root() {
    #[derive(serde::Deserialize, Rooted)]
    struct Settings {
        #[rooted(base = "project_root")]
        cache: PathBuf,
    }

    let w = Sandbox::new(&["p/sub/", "link -> p"]);
    w.write("p/sub/kit.json", r#"{"cache": "cache"}"#);
    for root in [w.path("link"), "..".into()] {
        let cx = Context::new(w.path("p/sub")).with_project_root(root);
        assert_eq!((cx.cwd(), cx.project_root()), (&*w.path("p/sub"), Some(&*w.path("p"))));
        assert_eq!(cx.config_at::<Settings>("kit.json").unwrap().cache, w.path("p/cache"));
    }
}
