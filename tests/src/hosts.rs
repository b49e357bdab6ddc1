//! What MCP hosts refuse in a list of tools. Most then drop the whole list.

use serde_json::Value;

/// A rule, where it is reported, and whether a tool keeps it.
type Rule = (&'static str, &'static str, fn(&Value) -> bool);

const RULES: &[Rule] = &[
    (
        "a name is 1 to 64 letters, digits, `_` and `-`",
        "github/copilot-cli#2581, openai/codex#8174, loomle/loomle#168",
        |tool| tool["name"].as_str().is_some_and(is_plain_name),
    ),
    ("so is an argument's name", "anthropics/claude-code#79418", |tool| {
        tool["inputSchema"]["properties"]
            .as_object()
            .unwrap()
            .keys()
            .all(|name| is_plain_name(name))
    }),
    ("a description is not empty", "Softeria/ms-365-mcp-server#76", |tool| {
        tool["description"].as_str().is_some_and(|text| !text.trim().is_empty())
    }),
    ("a description fits in 2 kB", "Claude Code's page on MCP", |tool| {
        tool["description"].as_str().is_some_and(|text| text.len() <= 2000)
    }),
    ("an input schema has no alternatives", "akitaonrails/ai-memory#450", |tool| {
        inputs(tool).all(|schema| lacks(schema, &["anyOf", "oneOf", "allOf", "not"]))
    }),
    ("an input schema has no `const` or `$ref`", "hyperdxio/hyperdx#2967", |tool| {
        inputs(tool).all(|schema| lacks(schema, &["const", "$ref"]))
    }),
    ("an input has one type, and a list one schema of items", "hyperdxio/hyperdx#2967", |tool| {
        inputs(tool).all(|schema| {
            schema["type"].is_string() && schema["items"].is_object() == (schema["type"] == "array")
        })
    }),
    ("an enum holds only strings", "hyperdxio/hyperdx#2967", |tool| {
        inputs(tool).filter_map(|schema| schema["enum"].as_array()).flatten().all(Value::is_string)
    }),
    ("an output schema is an object's, in 2020-12", "anthropics/claude-code#86142", |tool| {
        tool.get("outputSchema").is_none_or(|schema| {
            schema["type"] == "object"
                && lacks(schema, &["$schema"])
                && jsonschema::draft202012::new(schema).is_ok()
        })
    }),
];

#[track_caller]
pub fn assert_hosts_accept(tools: &[Value]) {
    assert!(!tools.is_empty());
    for (index, tool) in tools.iter().enumerate() {
        assert!(tools[..index].iter().all(|other| other["name"] != tool["name"]), "{tool}");
        jsonschema::draft202012::new(&tool["inputSchema"]).unwrap();
        for (rule, source, is_kept) in RULES {
            assert!(is_kept(tool), "hosts need that {rule} ({source}): {tool}");
        }
    }
}

fn is_plain_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

fn lacks(schema: &Value, keywords: &[&str]) -> bool {
    keywords.iter().all(|keyword| schema.get(keyword).is_none())
}

/// The input schema, and each schema in it.
fn inputs(tool: &Value) -> impl Iterator<Item = &Value> {
    let mut pending = vec![&tool["inputSchema"]];
    std::iter::from_fn(move || {
        let schema = pending.pop()?;
        pending.extend(schema["properties"].as_object().into_iter().flat_map(|all| all.values()));
        pending.extend(schema.get("items"));
        Some(schema)
    })
}
