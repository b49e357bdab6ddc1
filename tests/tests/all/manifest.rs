//! `manifest`, and how a built-in command fits into programs of each shape.

use agentcli::{AgentCommand, App, Context, Result};
use agentcli_tests::{Answer, Run, Sandbox};
use clap::{Args, Parser, Subcommand};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use std::path::PathBuf;

fn served(args: &[&str]) -> Answer {
    Sandbox::new(&[]).command(env!("CARGO_BIN_EXE_served")).args(args).answer()
}

fn manifest() -> Value {
    let manifest = served(&["manifest"]).data().clone();
    agentcli_tests::spec::MANIFEST.assert_valid(&manifest);
    manifest
}

fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

/// Expects all the `required` keys, and no others but the `optional` ones.
#[track_caller]
fn assert_keys(object: &Value, required: &str, optional: &str) {
    let (keys, required) = (keys(object), required.split(' '));
    let known: Vec<_> = required.clone().chain(optional.split(' ')).collect();
    assert!(required.clone().all(|key| keys.contains(&key)), "a key is missing in {object}");
    assert!(keys.iter().all(|key| known.contains(key)), "a key is unknown in {object}");
}

fn assert_flags(flags: &Value) {
    for flag in flags.as_object().unwrap().values() {
        let optional = "default enum_values short pattern_type env_vars schema";
        assert_keys(flag, "type required description", optional);
        let kind = flag["type"].as_str().unwrap();
        assert!(["string", "integer", "number", "boolean", "array", "enum"].contains(&kind));
        assert_eq!(flag.get("enum_values").is_some(), kind == "enum", "{flag}");
        assert_eq!(flag.get("schema").is_some(), kind == "array", "{flag}");
        assert_ne!(flag.get("default"), Some(&Value::Null));
    }
}

fn assert_exit_codes(codes: &Value) {
    for (code, entry) in codes.as_object().unwrap() {
        code.parse::<u8>().unwrap();
        assert_keys(entry, "description retryable side_effects", "name error_codes");
        assert!((1..=120).contains(&entry["description"].as_str().unwrap().len()));
        assert!(entry["retryable"] == false || entry["side_effects"] == "none", "{entry}");
    }
}

#[test]
fn it_keeps_the_rules_of_the_spec() {
    let manifest = manifest();
    assert_keys(&manifest, "schema_version framework_version etag commands flags", "exit_codes");
    assert!(manifest["schema_version"].as_str().unwrap().starts_with("3."));
    assert_eq!(manifest["framework_version"], "1.2.3");
    assert_flags(&manifest["flags"]);
    assert_exit_codes(&manifest["exit_codes"]);
    for command in manifest["commands"].as_object().unwrap().values() {
        let required = "description danger_level required_scopes flags positionals exit_codes";
        assert_keys(
            command,
            required,
            "aliases subcommands builtin output_schema option_placement secret_env_vars",
        );
        assert_flags(&command["flags"]);
        assert_exit_codes(&command["exit_codes"]);
        assert!(keys(&command["flags"]).iter().all(|name| manifest["flags"].get(name).is_none()));
        let positionals = command["positionals"].as_array().unwrap();
        for (index, positional) in positionals.iter().enumerate() {
            assert_keys(positional, "name type required description", "enum_values variadic");
            let name = positional["name"].as_str().unwrap();
            assert!(name.starts_with(|c: char| c.is_ascii_lowercase()), "{name}");
            assert!(name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-')), "{name}");
            assert!(positional["variadic"].is_null() || index + 1 == positionals.len());
        }
    }
}

#[test]
fn it_lists_every_shown_command_by_dotted_path() {
    let commands = &manifest()["commands"];
    let expected = "copy echo light light.off light.on look manifest mcp mishap numbers plain \
                    remote remote.add remove served shell wait within";
    assert_eq!(keys(commands).join(" "), expected);
    assert_eq!(commands["remote"]["subcommands"], json!(["remote.add"]));
    assert_eq!(commands["remote.add"]["description"], "Add a remote");
    assert_eq!(commands["look"]["aliases"], json!(["ls"]));
    assert_eq!(commands["manifest"]["builtin"], true);
    assert!(commands["plain"]["description"].as_str().unwrap().contains("no envelope"));
    for (name, danger, on_timeout) in [
        ("look", "safe", "none"),
        ("light.on", "safe", "none"),
        ("remote.add", "mutating", "partial"),
        ("remove", "destructive", "partial"),
        ("served", "destructive", "partial"),
    ] {
        assert_eq!(commands[name]["danger_level"], danger, "{name}");
        assert_eq!(commands[name]["exit_codes"]["10"]["side_effects"], on_timeout, "{name}");
    }
}

#[test]
fn a_flag_is_global_only_if_it_means_the_same_everywhere() {
    let manifest = manifest();
    let global = [
        "format",
        "heartbeat-interval",
        "json",
        "max-output",
        "output",
        "schema",
        "validate-only",
        "verbose",
    ];
    assert_eq!(keys(&manifest["flags"]), global);
    let flags = |name: &str| &manifest["commands"][name]["flags"];
    // `echo` has a `--timeout` of its own, and `numbers` touches no file.
    assert_eq!(keys(flags("numbers")), ["timeout"]);
    assert_ne!(flags("numbers")["timeout"], flags("echo")["timeout"]);
    assert_eq!(
        keys(flags("remove")),
        ["confirm-destructive", "cwd", "dry-run", "preview-token", "timeout"]
    );
    let profile = "Whose settings to use. It goes before the subcommand.";
    assert_eq!(flags("served")["profile"]["description"], profile);
}

#[test]
fn arguments_are_typed() {
    let commands = &manifest()["commands"];
    let echo = &commands["echo"]["flags"];
    for (name, kind, default) in [
        ("message", "string", Value::Null),
        ("number", "integer", json!(7)),
        ("ratio", "number", Value::Null),
        ("pace", "enum", json!("slow")),
        ("no-colour", "boolean", json!(false)),
        ("split", "array", json!(["a", "b"])),
        ("size", "string", json!("2k")),
    ] {
        assert_eq!((&echo[name]["type"], &echo[name]["default"]), (&json!(kind), &default));
    }
    assert_eq!(echo["pace"]["enum_values"], json!(["slow", "fast"]));
    assert_eq!(echo["message"]["env_vars"], json!([{"name": "SERVED_TEXT"}]));
    assert_eq!(echo["s"]["short"], "s");
    assert!(echo["hidden"].is_null() && echo["message"]["pattern_type"].is_null());

    let copy = &commands["copy"];
    assert_eq!(copy["flags"]["to"]["required"], true);
    assert_eq!(copy["flags"]["to"]["pattern_type"], "filepath");
    assert_eq!(copy["flags"]["cwd"]["pattern_type"], "filepath");
    let from = json!({
        "name": "from", "type": "string", "required": true, "description": "It takes a path."
    });
    assert_eq!(copy["positionals"], json!([from]));
    assert_eq!(commands["remote.add"]["positionals"][1]["variadic"], true);
}

#[test]
fn output_schema_describes_the_data_of_real_answers() {
    let commands = &manifest()["commands"];
    for (name, args, wrong) in [
        ("look", &["look"][..], json!({"files": 1})),
        ("numbers", &["numbers", "3"], json!({"value": [0]})),
        ("light.on", &["light", "on", "3"], json!(3)),
        ("remote", &["remote", "origin"], json!("origin")),
        ("remote", &["remote"], json!({"value": 1})),
    ] {
        let schema = jsonschema::validator_for(&commands[name]["output_schema"]).unwrap();
        assert!(schema.is_valid(served(args).data()), "{args:?}");
        assert!(!schema.is_valid(&wrong), "{name} allows {wrong}");
    }
    assert!(commands["plain"]["output_schema"].is_null());
}

#[test]
fn the_etag_is_stable_and_spares_a_second_download() {
    let w = Sandbox::new(&["p/"]);
    let mut elsewhere = w.command(env!("CARGO_BIN_EXE_served"));
    let elsewhere = elsewhere.args(["--cwd", "p", "manifest"]).env("SERVED_TEXT", "x").answer();
    assert_eq!(elsewhere.meta()["cwd"], w.at("p"));
    assert_eq!(*elsewhere.data(), manifest());

    let etag = elsewhere.data()["etag"].as_str().unwrap();
    let cached = served(&["manifest", "--etag", etag]);
    assert_eq!((cached.data(), &cached.meta()["not_modified"]), (&Value::Null, &json!(true)));
    assert_eq!(*served(&["manifest", "--etag", "stale"]).data(), manifest());
    assert_ne!(call::<Single>(&["manifest"])["data"]["etag"], etag);
}

fn call<T: Parser + AgentCommand>(args: &[&str]) -> Value {
    App::new::<T>().enable_manifest().call(args).json()
}

/// Find a word.
#[derive(Parser, AgentCommand)]
#[command(name = "single", arg_required_else_help = true)]
struct Single {
    word: String,
    place: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum Nested {
    Word(String),
    List(Vec<Nested>),
}

#[agentcli::command]
impl Single {
    fn run(&self, _: &Context) -> Result<Nested> {
        let word = Nested::Word(self.word.clone());
        Ok(match &self.place {
            Some(place) => Nested::List(vec![word, Nested::Word(place.clone())]),
            None => word,
        })
    }
}

#[test]
fn a_single_command_tool_gains_it_and_keeps_its_values() {
    let manifest = &call::<Single>(&["manifest"])["data"];
    assert_eq!(keys(&manifest["commands"]), ["manifest", "single"]);
    assert!(manifest["flags"]["cwd"].is_null());
    let schema = &manifest["commands"]["single"]["output_schema"];
    let schema = jsonschema::validator_for(schema).unwrap();
    for (args, data) in [
        (&["help"][..], json!({"value": "help"})),
        (&["--", "manifest"], json!({"value": "manifest"})),
        (&["word", "manifest"], json!(["word", "manifest"])),
    ] {
        assert_eq!(call::<Single>(args)["data"], data);
        assert!(schema.is_valid(&data), "{data}");
    }
    for args in [&[][..], &["a", "b", "c"]] {
        let without = App::new::<Single>().call(args).json();
        assert_eq!(without["meta"]["exit_code"], 2);
        assert_eq!(call::<Single>(args)["error"], without["error"]);
    }
}

#[derive(Parser, AgentCommand)]
#[command(name = "demanding")]
struct Demanding {
    #[arg(long, required = true)]
    account: Option<String>,
    #[arg(long, global = true, default_value_t = 1)]
    etag: u8,
    #[agent(cwd)]
    #[arg(short = 'C')]
    directory: PathBuf,
    #[command(subcommand)]
    command: Only,
}

#[derive(Subcommand, AgentCommand)]
enum Only {
    Go(Go),
}

#[derive(Args, AgentCommand)]
struct Go;

#[derive(Serialize)]
struct Schemaless {
    own: bool,
}

#[agentcli::command]
impl Go {
    fn run(&self, _: &Context) -> Result<Schemaless> {
        Ok(Schemaless { own: true })
    }
}

#[test]
fn a_roots_requirements_are_lifted_for_it_alone() {
    let commands = &call::<Demanding>(&["manifest"])["data"]["commands"];
    assert_eq!(commands["demanding"]["flags"]["account"]["required"], true);
    assert!(commands["go"].is_object() && commands["go"]["output_schema"].is_null());
    assert_eq!(
        call::<Demanding>(&["-C", "/", "manifest"])["meta"]["cwd"],
        json!(agentcli_tests::with_drive("/"))
    );
    assert_eq!(call::<Demanding>(&["-C", "/", "go"])["meta"]["exit_code"], 2);
}

#[derive(Parser, AgentCommand)]
enum Own {
    Manifest(Go),
}

#[test]
fn an_authors_command_of_that_name_wins() {
    assert_eq!(call::<Own>(&["manifest"])["data"], json!({"own": true}));
}

#[test]
fn it_is_shown_only_when_enabled() {
    assert!(served(&["--help"]).stderr.contains("manifest"));
    assert!(served(&["manifest", "--help"]).stderr.contains("--etag"));
    let mut app = App::new::<Demanding>();
    assert!(app.clap_command().find_subcommand("manifest").is_none());
    assert_eq!(app.call(["manifest"]).exit_code(), 2);
    app.enable_manifest().enable_manifest().clap_command().debug_assert();
    assert!(app.clap_command().find_subcommand("manifest").is_some());
}
