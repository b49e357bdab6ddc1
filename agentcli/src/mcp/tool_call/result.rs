//! Making the result that the client gets from the outcome of a call.

use crate::call::Call;
use crate::error::Code;
use crate::mcp::protocol::{self, numbers};
use crate::mcp::tools::OutputSchema;
use crate::output::{Budget, Envelope, Format, Warning};
use crate::run::Outcome;
use crate::text::json;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject};
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// The result holds the call's envelope twice: as text, and as structured content.
pub(crate) fn tool_result(
    outcome: Outcome,
    schema: Option<&OutputSchema>,
    call: &Call,
) -> CallToolResult {
    let envelope = final_envelope(outcome, schema, call);
    let text = envelope.to_line();
    let structured_content = structured_content(&text, schema);

    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.is_error = Some(envelope.meta.exit_code != 0);
    if let Some(content) = structured_content {
        protocol::set_structured_content(&mut result, content);
    }
    result
}

fn final_envelope(outcome: Outcome, schema: Option<&OutputSchema>, call: &Call) -> Envelope {
    let budget = &call.settings.budget;
    let mut envelope = outcome.into_uncapped_envelope(call);
    for value in envelope.values_mut() {
        numbers::quote_for_host(value);
    }

    // The schema does not constrain an answer that is cut, and checking a huge one would be slow.
    if let Some(schema) = schema
        && !will_be_cut(&envelope, budget)
    {
        warn_if_off_schema(&mut envelope, schema);
    }
    envelope.fit(budget, Format::Json);
    envelope
}

/// A page of a list is not cut. It loses whole items instead, and so keeps its shape.
fn will_be_cut(envelope: &Envelope, budget: &Budget) -> bool {
    if envelope.page.is_some() {
        return false;
    }
    budget.answer_bytes().is_some_and(|cap| json::line_len(envelope) > cap)
}

/// The warning lifts the schema's constraint on `data`, so that the client keeps the answer.
fn warn_if_off_schema(envelope: &mut Envelope, schema: &OutputSchema) {
    let message = match parse(&json::to_line(&*envelope)) {
        Some(parsed) if schema.accepts(&parsed) => return,
        Some(_) => "`data` does not have the shape that the tool's outputSchema describes",
        None => "`data` is nested too deeply, so only the text content has it",
    };
    envelope.warnings.push(Warning::new(Code::ResultOffSchema, message));
}

/// An envelope that is nested too deeply to parse is sent only as text. But clients refuse a result
/// that has a schema and no structured content, so that one gets the envelope with a null `data`.
fn structured_content(envelope: &str, schema: Option<&OutputSchema>) -> Option<String> {
    if parse(envelope).is_some() {
        return Some(envelope.to_owned());
    }
    if schema.is_some() { with_null_data(envelope) } else { None }
}

/// Any other member that is nested too deeply becomes null as well.
fn with_null_data(envelope: &str) -> Option<String> {
    let members: BTreeMap<&str, &RawValue> = serde_json::from_str(envelope).ok()?;
    let mut shallow = JsonObject::new();
    for (key, member) in members {
        let value = if key == "data" { None } else { parse(member.get()) };
        shallow.insert(key.to_owned(), value.unwrap_or(Value::Null));
    }
    Some(Value::Object(shallow).to_string())
}

/// `None` if `json` is nested too deeply for `serde_json`.
fn parse(json: &str) -> Option<Value> {
    serde_json::from_str(json).ok()
}
