//! How a call ended, as the result that the client gets.

use crate::call::Call;
use crate::error::Code;
use crate::mcp::protocol::numbers;
use crate::mcp::tools::output_schema::OutputSchema;
use crate::output::{Envelope, Format, Warning};
use crate::run::Outcome;
use crate::text::json::{self, Json};
use rmcp::model::{
    CallToolResult, ContentBlock, JsonRpcMessage, JsonRpcResponse, ServerJsonRpcMessage,
    ServerResult,
};
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// A `Value` would sort the keys of the structured content, and a host then shows it beside the
/// text. So it passes through rmcp as a string under this key, which [`to_line`] unpacks.
const CARRIED: &str = "json";

pub(crate) fn of(outcome: Outcome, schema: Option<&OutputSchema>, call: &Call) -> CallToolResult {
    let (mut envelope, budget) = (outcome.uncapped(call), &call.settings.budget);
    envelope.values_mut().for_each(numbers::quote);
    // An answer that will be cut is exempt, and may be huge.
    let stays_whole = || {
        envelope.page.is_some()
            || budget.answer_bytes().is_none_or(|cap| json::line_len(&envelope) <= cap)
    };
    let misfit = schema.filter(|_| stays_whole()).and_then(|schema| misfit(&envelope, schema));
    envelope.warnings.extend(misfit.map(|message| Warning::new(Code::ResultOffSchema, message)));
    envelope.fit(budget, Format::Json);

    let line = envelope.to_line();
    // A result nested too deeply for `serde_json` is still there as text. But clients refuse one
    // that has a schema and no structured content.
    let structured = match parsed(&line) {
        Some(_) => Some(line.clone()),
        None => schema.and_then(|_| without_data(&line)).map(|json| json.to_string()),
    };
    let mut result = CallToolResult::success(vec![ContentBlock::text(line)]);
    result.structured_content = structured.map(|json| serde_json::json!({ CARRIED: json }));
    result.is_error = Some(envelope.meta.exit_code != 0);
    result
}

pub(crate) fn to_line(message: ServerJsonRpcMessage) -> String {
    #[derive(Serialize)]
    struct Ordered {
        #[serde(flatten)]
        rest: CallToolResult,
        #[serde(rename = "structuredContent", skip_serializing_if = "Option::is_none")]
        structured: Option<Json>,
    }
    match message {
        JsonRpcMessage::Response(JsonRpcResponse {
            jsonrpc,
            id,
            result: ServerResult::CallToolResult(mut rest),
        }) => {
            let structured = match rest.structured_content.take().map(|mut it| it[CARRIED].take()) {
                Some(Value::String(json)) => RawValue::from_string(json).ok(),
                _ => None,
            };
            json::to_line(&JsonRpcResponse { jsonrpc, id, result: Ordered { rest, structured } })
        }
        message => json::to_line(&message),
    }
}

fn misfit(envelope: &Envelope, schema: &OutputSchema) -> Option<&'static str> {
    match parsed(&json::to_line(envelope)) {
        Some(structured) if schema.admits(&structured) => None,
        Some(_) => Some("`data` does not have the shape that the tool's outputSchema describes"),
        None => Some("`data` is nested too deeply, so only the text content has it"),
    }
}

fn parsed(line: &str) -> Option<Value> {
    serde_json::from_str(line).ok()
}

fn without_data(line: &str) -> Option<Value> {
    let members: BTreeMap<&str, &RawValue> = serde_json::from_str(line).ok()?;
    let member = |(key, json): (_, &RawValue)| (key, parsed(json.get()).filter(|_| key != "data"));
    Some(members.into_iter().map(member).collect())
}
