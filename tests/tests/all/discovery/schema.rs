//! `--schema`.

use super::{printed, program};
use agentcli::{AgentCommand, App, Context, Result};
use agentcli_tests::{Run, Sandbox, spec};
use clap::Parser;
use serde_json::{Value, json};

#[test]
fn it_answers_with_the_commands_entry_and_what_all_commands_share() {
    let w = Sandbox::new(&[]);
    let manifest = program(&w, "served", "manifest").answer().data().clone();
    assert_eq!(*program(&w, "served", "--schema").answer().data(), manifest);
    for (line, name) in [
        ("remote add --schema", "remote.add"),
        ("--schema remote add", "remote.add"),
        ("light --schema", "light"),
        ("ls --schema", "look"),
        ("plain --schema", "plain"),
        ("mcp --schema", "mcp"),
        ("echo --number many --bogus --schema", "echo"),
    ] {
        let mut entry = manifest["commands"][name].clone();
        for shared in ["flags", "exit_codes"] {
            let members = manifest[shared].as_object().unwrap().clone();
            entry[shared].as_object_mut().unwrap().extend(members);
        }
        let answer = program(&w, "served", line).answer();
        assert_eq!((answer.data(), &answer.meta()["command"]), (&entry, &json!(name)), "{line}");
    }
    assert_eq!(manifest["commands"]["remote.add"]["option_placement"], "strict");
    assert_eq!(manifest["commands"]["echo"]["option_placement"], Value::Null);
}

#[test]
fn it_runs_nothing_not_even_a_value_parser() {
    let w = Sandbox::new(&["f", "p/"]);
    let before = w.snapshot("");
    for (name, line, danger) in [
        ("served", "remove f --confirm-destructive --schema", "destructive"),
        ("served", "remove f --dry-run --validate-only --schema", "destructive"),
        ("offered", "say --schema", "mutating"),
        ("adopted", "parse 1 --schema", "mutating"),
        ("adopted", "remote purge --schema", "destructive"),
    ] {
        assert_eq!(program(&w, name, line).answer().data()["danger_level"], danger, "{line}");
    }
    assert_eq!(w.snapshot(""), before);
    assert_eq!(program(&w, "served", "within -C p --schema").answer().meta()["cwd"], w.at("p"));
}

#[test]
fn it_shows_lists_secrets_and_a_required_directory() {
    let w = Sandbox::new(&[]);
    let flags = |name, line| program(&w, name, line).answer().data()["flags"].clone();
    let words = flags("lists", "words --stream --output jsonl --limit 1 --schema");
    assert_eq!(
        (&words["limit"]["type"], &words["limit"]["default"]),
        (&json!("integer"), &json!(2))
    );
    assert_eq!(words["format"]["enum_values"], json!(["json", "jsonl", "text"]));
    assert!(["cursor", "fields", "stream"].iter().all(|flag| words[flag].is_object()));
    let change = flags("lists", "change --schema");
    assert!(change["limit"]["default"] == 100 && change["cursor"].is_null());

    assert_eq!(flags("people", "edit --schema")["cwd"]["required"], true);
    assert_eq!(flags("people", "who --schema")["cwd"]["required"], false);

    let mut login = program(&w, "people", "login --pin-from-file gone --schema");
    let login = login.env("PEOPLE_KEY", "opensesame").answer().data().clone();
    assert_eq!(login["secret_env_vars"], json!(["PEOPLE_KEY"]));
    assert!(login["flags"]["api-key"].is_null() && login["flags"]["api-key-from-file"].is_object());
    assert!(!login.to_string().contains("opensesame") && !login.to_string().contains("24681357"));
    let unlock = program(&w, "people", "unlock --schema").answer();
    assert!(unlock.data()["positionals"][1].to_string().contains("--password-from-file"));
    for name in ["lists", "people"] {
        spec::MANIFEST.assert_valid(program(&w, name, "--schema").answer().data());
    }
}

#[test]
fn a_command_that_has_no_entry_is_refused() {
    let w = Sandbox::new(&[]);
    program(&w, "served", "light of --schema").answer().refused("'of'", "'off'");
    program(&w, "adopted", "--schema nmae").answer().refused("'nmae'", "'name'");
    program(&w, "served", "secret --schema").answer().error(5, "NO_SCHEMA");
    program(&w, "adopted", "edit again --schema").answer().error(5, "NO_SCHEMA");
    let misnamed = program(&w, "adopted:misnamed", "--schema").answer();
    assert!(misnamed.message().contains("remote.shwo"));
}

#[derive(Parser, AgentCommand)]
struct Released {
    #[arg(allow_hyphen_values = true)]
    word: String,
}

#[agentcli::command]
impl Released {
    fn run(&self, _: &Context) -> Result<[&str; 1]> {
        Ok([&self.word])
    }
}

#[test]
fn the_word_stays_the_authors_wherever_it_was() {
    let w = Sandbox::new(&[]);
    let own = program(&w, "offered", "migrate --schema public").answer();
    assert_eq!(*own.data(), json!(["public", false]));
    let trailing = program(&w, "served", "remote add x y --schema").answer();
    assert_eq!(trailing.data()["rest"], json!(["y", "--schema"]));
    let offered = program(&w, "served", "remote add x --schema").answer();
    assert_eq!(offered.data()["danger_level"], "mutating");
    assert!(printed(&mut program(&w, "adopted", "run x --schema")).contains("rest=--schema"));

    let mut app = App::new::<Released>();
    assert_eq!(app.call(["--schema"]).json()["data"], json!(["--schema"]));
    assert!(app.enable_manifest().call(["--schema"]).json()["data"]["etag"].is_string());
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn an_adopted_tool_has_a_manifest_that_follows_its_marks() {
    let w = Sandbox::new(&[&format!("cargo-x -> {}", env!("CARGO_BIN_EXE_adopted"))]);
    let manifest = program(&w, "adopted", "--schema").answer().data().clone();
    let commands = &manifest["commands"];
    assert_eq!(commands["name"]["danger_level"], "safe");
    assert!(commands["edit"].is_null() && commands["edit.again"].is_null());
    let flags = &commands["remote.purge"]["flags"];
    assert!(
        flags["confirm-destructive"].is_object() && flags["preview-token"].is_null(),
        "{flags}"
    );
    assert_eq!(
        manifest["exit_codes"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["130", "143"]
    );

    let mut cargo = w.command(w.path("cargo-x"));
    let cargo = cargo.args(["x", "--schema"]).env("ADOPTED", "cargo").answer();
    assert_eq!(cargo.data()["commands"]["x"]["option_placement"], "strict");
    for name in ["adopted", "adopted:wrapper", "adopted:own-names", "offered", "offered:adopted"] {
        spec::MANIFEST.assert_valid(program(&w, name, "--schema").answer().data());
    }
}
