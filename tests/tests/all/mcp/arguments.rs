//! From commands to tools, and from JSON to their fields.

use super::client::{Client, served, tools};
use agentcli_tests::{Run, Sandbox};
use serde_json::{Value, json};

#[test]
fn each_command_is_a_tool() {
    let w = Sandbox::new(&[]);
    let tools = tools(&mut Client::start(&w, &["mcp"]));
    let mut names: Vec<_> = tools.keys().map(String::as_str).collect();
    names.sort_unstable();
    let expected = "copy echo light_off light_on look mishap numbers plain remote remote_add remove \
                    shell wait within";
    assert_eq!(names.join(" "), expected);
    assert_eq!(tools["remote_add"]["description"], "Add a remote");
    for (name, hints) in [
        ("look", json!({"readOnlyHint": true, "destructiveHint": false})),
        ("copy", json!({"readOnlyHint": false})),
        ("remove", json!({"readOnlyHint": false, "destructiveHint": true})),
    ] {
        assert_eq!(tools[name]["annotations"], hints);
    }
    for (name, tool) in &tools {
        let schema = &tool["inputSchema"];
        jsonschema::meta::validate(schema).unwrap();
        assert_eq!(schema["properties"]["cwd"]["type"], "string", "{name}");
        assert_eq!(schema["properties"]["confirm_destructive"].is_object(), name == "remove");
    }
}

#[test]
fn the_input_schema_is_typed_and_goes_by_field_name() {
    let tools = tools(&mut Client::start(&Sandbox::new(&[]), &["mcp"]));
    let echo = &tools["echo"]["inputSchema"]["properties"];
    let strings = json!({"type": "string"});
    for (name, schema) in [
        ("text", json!({"type": "string", "description": "Any text"})),
        ("number", json!({"type": "integer", "default": 7})),
        ("ratio", json!({"type": "number"})),
        ("pace", json!({"type": "string", "enum": ["slow", "fast"], "default": "slow"})),
        ("colour", json!({"type": "boolean", "default": true})),
        ("words", json!({"type": "array", "items": strings})),
        ("split", json!({"type": "array", "items": strings, "minItems": 1, "default": ["a", "b"]})),
        ("hidden", Value::Null),
        ("help", Value::Null),
    ] {
        assert_eq!(echo[name], schema, "{name}");
    }
    assert_eq!(tools["copy"]["inputSchema"]["required"], json!(["from", "to", "cwd"]));
    assert_eq!(tools["within"]["inputSchema"]["required"], json!(["cwd"]));
}

#[test]
fn a_call_answers_as_the_command_line_does() {
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp"]);
    let every = json!({
        "number": -3, "ratio": 0.5, "pace": "fast", "colour": false, "maybe": true, "size": "3k",
        "pair": ["a", "b", "c", "d"], "text": null, "tag": [],
    });
    let line = "echo --number=-3 --ratio 0.5 --pace fast --no-colour --maybe --size 3k \
                --pair a b --pair c d";
    for (tool, arguments, line) in [
        ("echo", json!({}), "echo"),
        ("echo", every, line),
        ("echo", json!({"number": 4.0, "size": 5, "maybe": false}), "echo --number 4 --size 5"),
        ("remote", json!({"name": "all"}), "remote all"),
        ("remote_add", json!({"name": "x", "verbose": 2}), "-vv remote add x"),
        ("light_on", json!({"level": 9}), "light on 9"),
        ("light_off", json!({}), "light off"),
        ("mishap", json!({"kind": "fail"}), "mishap fail"),
    ] {
        let typed = w.command(env!("CARGO_BIN_EXE_served")).args(line.split(' ')).answer();
        assert_eq!(client.call(tool, arguments).timeless(), typed.timeless(), "{line}");
    }
}

#[test]
fn a_value_stays_a_value() {
    let w = Sandbox::new(&["x/"]);
    let mut client = Client::start(&w, &["mcp"]);
    let tricky =
        ["--cwd=x", "--cwd", "--", "-", "", "-v", "--help", "help", "add", "a,b", "=x", "a\nb é"];
    for word in tricky {
        let list = json!([word, "--loud", word]);
        let mut arguments = json!({
            "text": word, "short": word, "maybe": word, "timeout": word, "echo_cwd": word,
            "First_Word": word, "pair": [word, word],
            "tag": list, "split": list, "words": list, "last": list,
        });
        let answer = client.call("echo", arguments.clone());
        (arguments["cwd"], arguments["first"]) =
            (arguments["echo_cwd"].take(), arguments["First_Word"].take());
        for (field, value) in arguments.as_object().unwrap() {
            assert_eq!(answer.data()[field], *value, "{field} = {word:?}");
        }
        assert_eq!(
            (&answer.data()["loud"], &answer.meta()["cwd"]),
            (&json!(false), &json!(w.root()))
        );

        let arguments = json!({"profile": word, "remote_name": word, "name": word, "rest": list});
        let fields =
            json!({"profile": word, "group": word, "name": word, "rest": list, "verbose": 0});
        assert_eq!(*client.call("remote_add", arguments).data(), fields);
    }
}

#[test]
fn a_single_command_is_one_tool_that_keeps_its_rules() {
    let w = Sandbox::new(&["p/"]);
    let mut client = Client::greet(served(&w, &["mcp", "--allow", "p"]).env("SERVED_ALONE", "1"));
    assert_eq!(tools(&mut client).keys().collect::<Vec<_>>(), ["alone"]);
    let answer = client.call("alone", json!({"cwd": "p", "right": "mcp", "allow": 3}));
    let (data, right) = (answer.data(), json!(w.at("p/mcp")));
    assert_eq!((&data["cwd"], &data["choice"]["right"]), (&json!(w.at("p")), &right));
    assert_eq!((&data["allow"], &answer.meta()["command"]), (&json!(3), &json!("alone")));
    assert_eq!(
        client.call("alone", json!({"cwd": "p", "left": "", "json": true})).data()["json"],
        true
    );
    for (arguments, message, fix) in [
        (json!({"cwd": "p"}), "required", "input schema"),
        (
            json!({"cwd": "p", "left": "a", "right": "b"}),
            "cannot be used with",
            "Leave out `left` or `right`",
        ),
        (json!({"left": "a"}), "outside the allowed", "Stay under"),
    ] {
        client.call("alone", arguments).refused(message, fix);
    }
}

#[test]
fn a_variable_fills_in_only_what_the_call_leaves_out() {
    let w = Sandbox::new(&[]);
    let variables = [("SERVED_TEXT", "set"), ("SERVED_LOUD", "true")];
    let mut client = Client::greet(served(&w, &["mcp"]).envs(variables));
    for (arguments, text, loud) in
        [(json!({}), "set", true), (json!({"text": "given", "loud": false}), "given", false)]
    {
        let answer = client.call("echo", arguments);
        assert_eq!((&answer.data()["text"], &answer.data()["loud"]), (&json!(text), &json!(loud)));
    }
}

#[test]
fn bad_arguments_are_refused_by_name() {
    let w = Sandbox::new(&["p/f"]);
    let mut client = Client::start(&w, &["mcp"]);
    for (tool, mut arguments, message, suggestion) in [
        ("echo", json!({"txet": "a"}), "no argument `txet`", "text"),
        ("echo", json!({"hidden": true}), "no argument `hidden`", "text"),
        ("echo", json!({"text": 1}), "`text` must be a string", "schema"),
        ("echo", json!({"loud": "yes"}), "`loud` must be true or false", "schema"),
        ("echo", json!({"tag": "a"}), "`tag` must be a list", "schema"),
        ("echo", json!({"split": []}), "one item or more", "schema"),
        ("echo", json!({"verbose": 256}), "from 0 to 255", "schema"),
        ("echo", json!({"tag": ["\0", "--loud"]}), "NUL", "Remove"),
        ("echo", json!({"number": 1.5}), "number", "schema"),
        ("echo", json!({"pace": "warp"}), "slow, fast", "schema"),
        ("echo", json!({"pair": ["a", "b", "c"]}), "pair", "schema"),
        (
            "echo",
            json!({"loud": true, "ratio": 1}),
            "cannot be used with",
            "Leave out `ratio` or `loud`",
        ),
        ("copy", json!({"to": "g"}), "from", "schema"),
        ("copy", json!({"from": "nothing", "to": "g"}), "from path does not exist", "spelling"),
        ("copy", json!({"from": "-", "to": "g"}), "no stdin", "Name a file"),
        ("copy", json!({"from": "f", "to": "-"}), "no stdout", "Name a file"),
        ("look", json!({"timeout": "soon"}), "timeout", "duration"),
    ] {
        arguments["cwd"] = json!("p");
        let answer = client.call(tool, arguments);
        answer.refused(message, suggestion);
        assert_eq!(answer.meta()["cwd"], w.at("p"));
    }
    assert!(!w.path("p/g").exists());
}

#[test]
fn a_destructive_tool_previews_until_it_is_confirmed() {
    let w = Sandbox::new(&["f"]);
    let mut client = Client::start(&w, &["mcp"]);
    let preview = json!([w.at("f")]);
    let unconfirmed = client.call("remove", json!({"path": "f", "confirm_destructive": false}));
    unconfirmed.error(2, "CONFIRMATION_REQUIRED");
    assert!(unconfirmed.suggestion().contains(r#""confirm_destructive": true"#));
    assert_eq!(unconfirmed.json["data"], preview);
    for held_back in ["dry_run", "validate_only"] {
        let arguments = json!({"path": "f", "confirm_destructive": true, held_back: true});
        assert_eq!(client.call("remove", arguments).meta()[held_back], true);
    }
    client
        .call("remove", json!({"path": "--confirm-destructive"}))
        .refused("does not exist", "Check the spelling");
    assert!(w.path("f").exists());
    let token = &unconfirmed.meta()["preview_token"];
    let confirmed = json!({"path": "f", "confirm_destructive": true, "preview_token": token});
    client.call("remove", confirmed).data();
    assert!(!w.path("f").exists());
}

#[test]
fn a_result_is_capped_at_one_mebibyte_unless_told_otherwise() {
    const COUNT: usize = 200_000;
    let w = Sandbox::new(&[]);
    let mut client = Client::start(&w, &["mcp"]);
    let cut = client.call("numbers", json!({"count": COUNT}));
    assert!((1_000_000..=1 << 20).contains(&cut.json.to_string().len()));
    let saved = std::fs::read(cut.meta()["full_output"].as_str().unwrap()).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&saved).unwrap()["data"][COUNT - 1], COUNT - 1);
    let whole = client.call("numbers", json!({"count": COUNT, "max_output": 0}));
    assert_eq!(whole.data().as_array().unwrap().len(), COUNT);

    let mut client = Client::start(&w, &["mcp", "--max-output", "2000"]);
    assert_eq!(client.call("numbers", json!({"count": 1000})).meta()["truncated"], true);
}
