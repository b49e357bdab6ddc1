//! A tool's `outputSchema`. Clients throw away an answer that does not fit it, so every answer must.
//!
//! It constrains `data` only when that is the command's whole result. A type's schema can still be
//! wrong, as under `serialize_with`. So it is reduced to keywords that are simple to check here, and
//! a result that does not fit gets a warning, which lifts the constraint.

use rmcp::model::{JsonObject, object};
use serde_json::{Value, json};

/// With any of these in `meta`, `data` is something other than the whole result.
const NOT_THE_RESULT: [&str; 4] = ["truncated", "dry_run", "validate_only", "narrowed"];
/// Where the schema of `data` goes. No Rust type has this name.
const DATA: &str = "command-data";
/// The formats of the numbers that a host may round, which are then sent as strings.
const LONG_INTEGERS: [&str; 6] = ["int", "uint", "int64", "uint64", "int128", "uint128"];
/// References may form a loop. `serde_json` reads no value that needs more steps than this.
const MAX_DEPTH: usize = 1024;

pub(crate) struct OutputSchema(Value);

impl OutputSchema {
    /// `data` is in draft 7. The result means the same in that and in 2020-12, and names neither,
    /// since clients know one or the other.
    pub(crate) fn around(data: &Value) -> Self {
        let definitions = data["definitions"].as_object().into_iter().flatten();
        let definitions = definitions.map(|(name, schema)| (name.as_str(), reduced(schema)));
        let definitions: Value = definitions.chain([(DATA, reduced(data))]).collect();
        let marks = NOT_THE_RESULT.map(|key| json!({"required": [key]}));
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
                "meta": {"type": "object", "not": {"anyOf": marks}},
            }},
            "then": {"properties": {"data": {"$ref": format!("#/$defs/{DATA}")}}},
            "$defs": definitions,
        }))
    }

    pub(crate) fn listing(&self) -> JsonObject {
        object(self.0.clone())
    }

    pub(crate) fn admits(&self, envelope: &Value) -> bool {
        envelope["ok"] != true
            || envelope["warnings"] != json!([])
            || NOT_THE_RESULT.iter().any(|key| envelope["meta"].get(key).is_some())
            || self.fits(&self.0["$defs"][DATA], &envelope["data"], MAX_DEPTH)
    }

    /// Knows just the keywords that [`reduced`] keeps.
    fn fits(&self, schema: &Value, value: &Value, depth: usize) -> bool {
        let Some(depth) = depth.checked_sub(1) else { return false };
        let Value::Object(keywords) = schema else { return schema != false };
        let fits = |schema: &Value, value: &Value| self.fits(schema, value, depth);
        let (members, items) = (value.as_object(), value.as_array());
        keywords.iter().all(|(keyword, rule)| {
            let mut rules =
                rule.as_array().map_or(std::slice::from_ref(rule), Vec::as_slice).iter();
            let mut members = members.into_iter().flatten();
            match keyword.as_str() {
                "type" => rules.any(|kind| has_type(value, kind)),
                "enum" => rules.any(|choice| choice == value),
                "const" => rule == value,
                "anyOf" => rules.any(|schema| fits(schema, value)),
                "allOf" => rules.all(|schema| fits(schema, value)),
                "required" => {
                    !value.is_object()
                        || rules.filter_map(Value::as_str).all(|key| value.get(key).is_some())
                }
                "items" => items.into_iter().flatten().all(|item| fits(rule, item)),
                "properties" => members.all(|(key, member)| fits(&rule[key], member)),
                "additionalProperties" => members.all(|(key, member)| {
                    schema["properties"].get(key).is_some() || fits(rule, member)
                }),
                "$ref" => self.target(rule).is_some_and(|schema| fits(schema, value)),
                _ => true,
            }
        })
    }

    fn target(&self, reference: &Value) -> Option<&Value> {
        let mut parts = reference.as_str()?.strip_prefix('#')?.split('%');
        let mut pointer = parts.next()?.as_bytes().to_vec();
        for part in parts {
            let (hex, rest) = part.split_at_checked(2)?;
            pointer.push(u8::from_str_radix(hex, 16).ok()?);
            pointer.extend(rest.bytes());
        }
        self.0.pointer(str::from_utf8(&pointer).ok()?)
    }
}

fn has_type(value: &Value, kind: &Value) -> bool {
    match value {
        Value::Null => kind == "null",
        Value::Bool(_) => kind == "boolean",
        Value::Number(number) => kind == "number" || (kind == "integer" && !number.is_f64()),
        Value::String(_) => kind == "string",
        Value::Array(_) => kind == "array",
        Value::Object(_) => kind == "object",
    }
}

/// The shape that `schema` describes, without its finer rules, such as patterns and formats.
fn reduced(schema: &Value) -> Value {
    // `true` and `false` are schemas too, but some clients take only objects.
    let Value::Object(keywords) = schema else { return json!({}) };
    let each = |schemas: &Value| schemas.as_array().into_iter().flatten().map(reduced).collect();
    let mut kept = JsonObject::new();
    for (keyword, rule) in keywords {
        let (keyword, rule) = match keyword.as_str() {
            "type" if LONG_INTEGERS.iter().any(|format| schema["format"] == *format) => {
                let mut kinds = rule.as_array().cloned().unwrap_or_else(|| vec![rule.clone()]);
                kinds.push("string".into());
                ("type", kinds.into())
            }
            keyword @ ("type" | "enum" | "const" | "required" | "description") => {
                (keyword, rule.clone())
            }
            "anyOf" | "oneOf" => ("anyOf", each(rule)),
            "allOf" => ("allOf", each(rule)),
            // The two dialects write a tuple differently.
            "items" if !rule.is_array() => ("items", reduced(rule)),
            "properties" => {
                let members = rule.as_object().into_iter().flatten();
                ("properties", members.map(|(key, schema)| (key, reduced(schema))).collect())
            }
            "additionalProperties" if !keywords.contains_key("patternProperties") => {
                ("additionalProperties", if rule == false { false.into() } else { reduced(rule) })
            }
            "$ref" => {
                match rule.as_str().map(|target| (target, target.strip_prefix("#/definitions/"))) {
                    Some(("#", _)) => ("$ref", format!("#/$defs/{DATA}").into()),
                    Some((_, Some(name))) => ("$ref", format!("#/$defs/{name}").into()),
                    _ => continue,
                }
            }
            _ => continue,
        };
        kept.insert(keyword.to_owned(), rule);
    }
    kept.into()
}
