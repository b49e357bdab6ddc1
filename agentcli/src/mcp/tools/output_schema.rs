//! A tool's `outputSchema`. Clients throw away an answer that does not fit it, so every answer must.
//!
//! The schema constrains `data` only when that is the command's whole result, with no warnings. The
//! schema of the author's type can still be wrong, as it is under `serialize_with`. So it is
//! simplified to keywords that are easy to check here, and a result that does not fit gets a
//! warning, which lifts the constraint.

use crate::text::percent_decode;
use rmcp::model::{JsonObject, object};
use serde_json::{Value, json};
use std::slice;

/// With any of these keys in `meta`, `data` is something other than the whole result.
const NOT_WHOLE_RESULT_KEYS: [&str; 4] = ["truncated", "dry_run", "validate_only", "narrowed"];
/// The key in `$defs` of the schema of `data`. No Rust type has this name.
const DATA_DEFINITION: &str = "command-data";
/// The formats of the integers that a host may round, which are then sent as strings.
const LONG_INTEGER_FORMATS: [&str; 6] = ["int", "uint", "int64", "uint64", "int128", "uint128"];
/// References may form a loop. `serde_json` reads no value that needs more steps than this.
const MAX_DEPTH: usize = 1024;

pub(crate) struct OutputSchema(Value);

impl OutputSchema {
    /// The schema of an envelope whose `data` has `data_schema`, which is in draft 7.
    ///
    /// The result means the same in draft 7 and in 2020-12. It names neither, since a client may
    /// know only one of them.
    pub(super) fn new(data_schema: &Value) -> Self {
        let mut definitions = simplify_each_member(&data_schema["definitions"]);
        definitions[DATA_DEFINITION] = simplify(data_schema);
        let not_whole_result = NOT_WHOLE_RESULT_KEYS.map(|key| json!({"required": [key]}));

        Self(json!({
            "type": "object",
            "properties": {
                "ok": {"type": "boolean"},
                "data": {"description": "The result; or a preview, a part of it, or null"},
                "error": {"description": "Null, or the `code`, `message` and `suggestion`"},
                "warnings": {"type": "array", "items": {"type": "object"}},
                "meta": {"type": "object"},
            },
            "required": ["ok", "data", "error", "warnings", "meta"],
            "if": {"properties": {
                "ok": {"const": true},
                "warnings": {"type": "array", "maxItems": 0},
                "meta": {"type": "object", "not": {"anyOf": not_whole_result}},
            }},
            "then": {"properties": {"data": {"$ref": reference_to(DATA_DEFINITION)}}},
            "$defs": definitions,
        }))
    }

    pub(super) fn to_object(&self) -> JsonObject {
        object(self.0.clone())
    }

    /// Whether a client that validates `envelope` against this schema accepts it.
    pub(crate) fn accepts(&self, envelope: &Value) -> bool {
        let is_clean_success = envelope["ok"] == true && envelope["warnings"] == json!([]);
        let is_whole_result =
            NOT_WHOLE_RESULT_KEYS.iter().all(|key| envelope["meta"].get(key).is_none());
        if !is_clean_success || !is_whole_result {
            return true;
        }
        self.fits(&self.0["$defs"][DATA_DEFINITION], &envelope["data"], MAX_DEPTH)
    }

    /// Validates `value`, with just the keywords that [`simplify`] keeps.
    fn fits(&self, schema: &Value, value: &Value, depth_left: usize) -> bool {
        let Some(depth_left) = depth_left.checked_sub(1) else { return false };
        let Value::Object(keywords) = schema else { return schema != false };
        let fits = |schema: &Value, value: &Value| self.fits(schema, value, depth_left);

        keywords.iter().all(|(keyword, rule)| match (keyword.as_str(), value) {
            ("type", _) => as_list(rule).iter().any(|type_name| has_type(value, type_name)),
            ("enum", _) => as_list(rule).contains(value),
            ("const", _) => rule == value,
            ("anyOf", _) => as_list(rule).iter().any(|schema| fits(schema, value)),
            ("allOf", _) => as_list(rule).iter().all(|schema| fits(schema, value)),
            ("$ref", _) => self.resolve(rule).is_some_and(|schema| fits(schema, value)),
            ("items", Value::Array(items)) => items.iter().all(|item| fits(rule, item)),
            ("required", Value::Object(members)) => {
                as_list(rule).iter().filter_map(Value::as_str).all(|key| members.contains_key(key))
            }
            ("properties", Value::Object(members)) => {
                members.iter().all(|(key, member)| fits(&rule[key], member))
            }
            ("additionalProperties", Value::Object(members)) => members
                .iter()
                .filter(|(key, _)| schema["properties"].get(key).is_none())
                .all(|(_, member)| fits(rule, member)),
            _ => true,
        })
    }

    /// The schema that the value of a `$ref` points to.
    fn resolve(&self, reference: &Value) -> Option<&Value> {
        let fragment = reference.as_str()?.strip_prefix('#')?;
        self.0.pointer(str::from_utf8(&percent_decode(fragment.as_bytes())).ok()?)
    }
}

/// The items of an array, or any other value as the only item.
fn as_list(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        value => slice::from_ref(value),
    }
}

fn has_type(value: &Value, type_name: &Value) -> bool {
    match value {
        Value::Null => type_name == "null",
        Value::Bool(_) => type_name == "boolean",
        Value::Number(number) if number.is_f64() => type_name == "number",
        Value::Number(_) => type_name == "number" || type_name == "integer",
        Value::String(_) => type_name == "string",
        Value::Array(_) => type_name == "array",
        Value::Object(_) => type_name == "object",
    }
}

/// The shape that `schema` describes, without its finer rules, such as patterns and formats.
fn simplify(schema: &Value) -> Value {
    // `true` and `false` are schemas too, but some clients take only objects.
    let Value::Object(keywords) = schema else { return json!({}) };
    let is_long_integer = LONG_INTEGER_FORMATS.iter().any(|format| schema["format"] == *format);

    let mut simplified = json!({});
    for (keyword, rule) in keywords {
        match keyword.as_str() {
            "type" if is_long_integer => {
                let mut type_names = as_list(rule).to_vec();
                type_names.push("string".into());
                simplified[keyword] = type_names.into();
            }
            "type" | "enum" | "const" | "required" | "description" => {
                simplified[keyword] = rule.clone();
            }
            "anyOf" | "oneOf" => simplified["anyOf"] = simplify_each_item(rule),
            "allOf" => simplified[keyword] = simplify_each_item(rule),
            // The items of a tuple are dropped, since the two dialects write them differently.
            "items" if !rule.is_array() => simplified[keyword] = simplify(rule),
            "properties" => simplified[keyword] = simplify_each_member(rule),
            "additionalProperties" if !keywords.contains_key("patternProperties") => {
                simplified[keyword] = if rule == false { json!(false) } else { simplify(rule) };
            }
            "$ref" => {
                if let Some(name) = referenced_definition(rule) {
                    simplified[keyword] = reference_to(name).into();
                }
            }
            _ => {}
        }
    }
    simplified
}

fn simplify_each_item(schemas: &Value) -> Value {
    schemas.as_array().into_iter().flatten().map(simplify).collect()
}

fn simplify_each_member(schemas: &Value) -> Value {
    let members = schemas.as_object().into_iter().flatten();
    members.map(|(key, schema)| (key, simplify(schema))).collect()
}

/// The key in `$defs` for a `$ref` of the author's schema, if it points to a definition or the root.
fn referenced_definition(reference: &Value) -> Option<&str> {
    match reference.as_str()? {
        "#" => Some(DATA_DEFINITION),
        target => target.strip_prefix("#/definitions/"),
    }
}

fn reference_to(definition: &str) -> String {
    format!("#/$defs/{definition}")
}
