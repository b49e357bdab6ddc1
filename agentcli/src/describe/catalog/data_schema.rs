//! The JSON Schema of the envelope's `data`.
//!
//! `data` is always an object, an array or null. The envelope wraps any other result, a scalar, as
//! `{"value": ..}`, and so the schema of `data` may differ from the schema of the result's type.

use serde_json::{Value, json};

/// The JSON types that the envelope does not wrap.
const BARE_TYPES: [&str; 3] = ["object", "array", "null"];
/// The key for the result's schema among the `definitions`. No Rust type can have this name.
const RESULT_DEFINITION: &str = "command-result";
/// How deep a schema is searched, since its references may form a loop.
const MAX_DEPTH: usize = 8;

/// The schema of `data`, given the schema of the result's type.
pub(super) fn from_result_schema(mut result: Value) -> Value {
    let can_be_bare = may_have_type(&result, &result, is_bare_type, MAX_DEPTH);
    let can_be_wrapped = may_have_type(&result, &result, is_wrapped_type, MAX_DEPTH);
    if !can_be_wrapped {
        return result;
    }

    // The result's schema will no longer be the root, so what depends on the root has to move.
    let reference = format!("#/definitions/{RESULT_DEFINITION}");
    let is_recursive = redirect_root_references(&mut result, &reference);
    let dialect = remove_key(&mut result, "$schema");
    let mut definitions = remove_key(&mut result, "definitions");
    if can_be_bare || is_recursive {
        // The result's schema is needed in more than one place.
        definitions.get_or_insert_default()[RESULT_DEFINITION] = result;
        result = json!({"$ref": reference});
    }

    let mut data = json!({
        "type": "object",
        "properties": {"value": result},
        "required": ["value"],
        "additionalProperties": false,
    });
    if can_be_bare {
        data = json!({"anyOf": [data, {"type": BARE_TYPES, "allOf": [result]}]});
    }
    if let Some(dialect) = dialect {
        data["$schema"] = dialect;
    }
    if let Some(definitions) = definitions {
        data["definitions"] = definitions;
    }
    data
}

/// A sentence that names the keys of `data`, or of its items if it is an array.
pub(super) fn keys_sentence(data_schema: &Value) -> Option<String> {
    let Some(item) = data_schema.get("items") else {
        return Some(format!("`data` has {}.", list_keys(data_schema)?));
    };
    let definition = reference_pointer(item).and_then(|pointer| data_schema.pointer(pointer));
    Some(format!("Each item of `data` has {}.", list_keys(definition.unwrap_or(item))?))
}

/// The properties that `schema` names, each in backticks. `None` if it names no property.
fn list_keys(schema: &Value) -> Option<String> {
    let keys: Vec<_> = schema["properties"].as_object()?.keys().map(String::as_str).collect();
    if keys.is_empty() { None } else { Some(format!("`{}`", keys.join("`, `"))) }
}

fn is_bare_type(type_name: &str) -> bool {
    BARE_TYPES.contains(&type_name)
}

fn is_wrapped_type(type_name: &str) -> bool {
    !is_bare_type(type_name)
}

/// Whether `schema`, which is a part of `root`, may allow a JSON type that `is_wanted`. In doubt,
/// the answer is yes.
fn may_have_type(
    root: &Value,
    schema: &Value,
    is_wanted: fn(&str) -> bool,
    depth_left: usize,
) -> bool {
    if depth_left == 0 {
        return true;
    }
    match &schema["type"] {
        Value::String(name) => return is_wanted(name),
        Value::Array(names) => return names.iter().filter_map(Value::as_str).any(is_wanted),
        _ => {}
    }

    let part_may_have_type = |part| may_have_type(root, part, is_wanted, depth_left - 1);
    if let Some(pointer) = reference_pointer(schema) {
        root.pointer(pointer).is_none_or(part_may_have_type)
    } else if let Some(choices) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        choices.iter().any(part_may_have_type)
    } else if let Some(parts) = schema["allOf"].as_array() {
        parts.iter().all(part_may_have_type)
    } else {
        true
    }
}

/// If `schema` refers to another part of the same document, the JSON Pointer to that part.
fn reference_pointer(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix('#')
}

/// Points each reference to the root at `target` instead. Returns whether there were any.
fn redirect_root_references(schema: &mut Value, target: &str) -> bool {
    let mut has_redirected = false;
    if schema["$ref"] == "#" {
        schema["$ref"] = target.into();
        has_redirected = true;
    }
    match schema {
        Value::Object(members) => {
            for member in members.values_mut() {
                has_redirected |= redirect_root_references(member, target);
            }
        }
        Value::Array(items) => {
            for item in items {
                has_redirected |= redirect_root_references(item, target);
            }
        }
        _ => {}
    }
    has_redirected
}

fn remove_key(schema: &mut Value, key: &str) -> Option<Value> {
    schema.as_object_mut()?.remove(key)
}
