//! Parsing the JSON that another program has printed.

use crate::text::json::{self, Json};
use serde_json::value::RawValue;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// How a program lays out the JSON that it prints.
#[derive(Clone, Copy)]
pub(crate) enum JsonForm {
    /// A single value.
    Document,
    /// A value on each line. The values become the items of a list.
    Lines,
}

/// Turns a program's `output` into compact JSON. Returns `None` unless it is JSON of this `form`.
pub(crate) fn parse_program_output(output: &str, form: JsonForm) -> Option<Json> {
    let output = output.trim_start_matches(BYTE_ORDER_MARK);
    let parsed = match form {
        JsonForm::Document => serde_json::from_str(output).ok()?,
        JsonForm::Lines => parse_lines(output).ok()?,
    };
    let mut text = Box::<str>::from(parsed).into_string();
    remove_whitespace_outside_strings(&mut text);
    RawValue::from_string(text).ok()
}

fn parse_lines(output: &str) -> serde_json::Result<Json> {
    let mut items: Vec<&RawValue> = Vec::new();
    for line in output.lines() {
        if !line.trim_ascii().is_empty() {
            items.push(serde_json::from_str(line)?);
        }
    }
    Ok(json::serialize(&items))
}

fn remove_whitespace_outside_strings(json: &mut String) {
    let mut is_in_string = false;
    let mut is_escaped = false;
    json.retain(|c| {
        if is_escaped {
            is_escaped = false;
        } else if c == '\\' {
            is_escaped = true;
        } else if c == '"' {
            is_in_string = !is_in_string;
        }
        is_in_string || !c.is_ascii_whitespace()
    });
}
