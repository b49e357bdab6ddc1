//! How a call ended, as the result that the client gets.

use super::numbers;
use super::output_schema::OutputSchema;
use crate::call::{Call, Format, Warning};
use crate::json;
use crate::output::Envelope;
use crate::pipeline::Outcome;
use rmcp::model::{CallToolResult, ContentBlock};
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

pub(super) fn of(outcome: Outcome, schema: Option<&OutputSchema>, call: &Call) -> CallToolResult {
    let (mut envelope, cap) = (outcome.uncapped(call), call.settings.max_output);
    // An answer that will be cut is exempt, and may be huge.
    let stays_whole =
        || envelope.page.is_some() || cap.is_none_or(|cap| json::line_len(&envelope) <= cap);
    let misfit = schema.filter(|_| stays_whole()).and_then(|schema| misfit(&envelope, schema));
    envelope.warnings.extend(misfit.map(|message| Warning::new("RESULT_OFF_SCHEMA", message)));
    envelope.fit(cap, Format::Json);

    let line = json::to_line(&envelope);
    // A result nested too deeply for `serde_json` is still there as text. But clients refuse one
    // that has a schema and no structured content.
    let structured = parsed(&line).or_else(|| schema.and_then(|_| without_data(&line)));
    let mut result = CallToolResult::success(vec![ContentBlock::text(line)]);
    result.structured_content = structured;
    result.is_error = Some(envelope.meta.exit_code != 0);
    result
}

fn misfit(envelope: &Envelope, schema: &OutputSchema) -> Option<&'static str> {
    match parsed(&json::to_line(envelope)) {
        Some(structured) if schema.admits(&structured) => None,
        Some(_) => Some("`data` does not have the shape that the tool's outputSchema describes"),
        None => Some("`data` is nested too deeply, so only the text content has it"),
    }
}

fn parsed(line: &str) -> Option<Value> {
    serde_json::from_str(&numbers::quoted(line)).ok()
}

fn without_data(line: &str) -> Option<Value> {
    let members: BTreeMap<&str, &RawValue> = serde_json::from_str(line).ok()?;
    let member = |(key, json): (_, &RawValue)| (key, parsed(json.get()).filter(|_| key != "data"));
    Some(members.into_iter().map(member).collect())
}
