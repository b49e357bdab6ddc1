//! Serializing a message for the client, with the keys of a tool's result in their order.
//!
//! rmcp holds a result's structured content as a `Value`, which sorts its keys. The content would
//! then differ from the result's text, and a host would show the model both. So the content passes
//! through rmcp as a string of JSON, which [`serialize`] unwraps.

use crate::text::json::{self, Json};
use rmcp::model::{
    CallToolResult, JsonRpcMessage, JsonRpcResponse, ServerJsonRpcMessage, ServerResult,
};
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// The one key of the object that wraps the structured content.
const WRAPPER_KEY: &str = "json";

/// A tool's result whose structured content is written exactly as it was given.
#[derive(Serialize)]
struct VerbatimResult {
    #[serde(flatten)]
    other_fields: CallToolResult,
    #[serde(rename = "structuredContent", skip_serializing_if = "Option::is_none")]
    structured_content: Option<Json>,
}

/// Has the client get the JSON text `content` as the structured content of `result`.
pub(crate) fn set_structured_content(result: &mut CallToolResult, content: String) {
    result.structured_content = Some(Value::from_iter([(WRAPPER_KEY, content)]));
}

fn take_structured_content(result: &mut CallToolResult) -> Option<Json> {
    let mut wrapper = result.structured_content.take()?;
    let Value::String(content) = wrapper[WRAPPER_KEY].take() else { return None };
    RawValue::from_string(content).ok()
}

/// The message as one line, without its newline.
pub(super) fn serialize(message: ServerJsonRpcMessage) -> String {
    match message {
        JsonRpcMessage::Response(JsonRpcResponse {
            jsonrpc,
            id,
            result: ServerResult::CallToolResult(mut result),
        }) => {
            let structured_content = take_structured_content(&mut result);
            let result = VerbatimResult { other_fields: result, structured_content };
            json::to_line(&JsonRpcResponse { jsonrpc, id, result })
        }
        message => json::to_line(&message),
    }
}
