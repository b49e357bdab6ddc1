//! From the schema of a result type to the schema of the envelope's `data`.

use serde_json::{Value, json};

const CONTAINERS: [&str; 3] = ["object", "array", "null"];
/// Where a result's schema goes when it has to be wrapped. No Rust type has this name.
const RESULT: &str = "command-result";
/// How far references are followed, since they may form a loop.
const MAX_DEPTH: usize = 8;

/// Allows for a scalar's being written as `{"value": ..}`.
pub(super) fn of_data(mut result: Value) -> Value {
    let can_be = |wanted: fn(&str) -> bool| admits(&result, &result, wanted, MAX_DEPTH);
    let (can_be_bare, can_be_wrapped) =
        (can_be(|kind| CONTAINERS.contains(&kind)), can_be(|kind| !CONTAINERS.contains(&kind)));
    if !can_be_wrapped {
        return result;
    }
    let reference = format!("#/definitions/{RESULT}");
    let is_recursive = redirect(&mut result, &reference);
    let mut take = |key| result.as_object_mut().and_then(|schema| schema.remove(key));
    let (dialect, mut definitions) = (take("$schema"), take("definitions"));
    if can_be_bare || is_recursive {
        definitions.get_or_insert_default()[RESULT] = result;
        result = json!({"$ref": reference});
    }
    let mut data = json!({
        "type": "object",
        "properties": {"value": result},
        "required": ["value"],
        "additionalProperties": false,
    });
    if can_be_bare {
        data = json!({"anyOf": [data, {"type": CONTAINERS, "allOf": [result]}]});
    }
    for (key, value) in [("$schema", dialect), ("definitions", definitions)] {
        if let Some(value) = value {
            data[key] = value;
        }
    }
    data
}

/// Whether `schema` may allow a JSON type that is `wanted`.
fn admits(root: &Value, schema: &Value, wanted: fn(&str) -> bool, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return true };
    let inner = |schema| admits(root, schema, wanted, depth);
    match &schema["type"] {
        Value::String(kind) => return wanted(kind),
        Value::Array(kinds) => return kinds.iter().filter_map(Value::as_str).any(wanted),
        _ => {}
    }
    if let Some(pointer) = schema["$ref"].as_str().and_then(|target| target.strip_prefix('#')) {
        root.pointer(pointer).is_none_or(inner)
    } else if let Some(choices) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        choices.iter().any(inner)
    } else {
        schema["allOf"].as_array().is_none_or(|parts| parts.iter().all(inner))
    }
}

/// Points references to the root at `target`, and says whether there were any.
fn redirect(schema: &mut Value, target: &str) -> bool {
    let mut found = schema["$ref"] == "#";
    if found {
        schema["$ref"] = target.into();
    }
    let visit = |inner| found |= redirect(inner, target);
    match schema {
        Value::Object(members) => members.values_mut().for_each(visit),
        Value::Array(items) => items.iter_mut().for_each(visit),
        _ => {}
    }
    found
}
