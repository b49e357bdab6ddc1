//! Reading one line from the client, whatever it holds.

use super::numbers;
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId};
use serde::Deserialize;
use serde_json::Value;
use std::io::{self, BufRead, BufReader, Read};

const MAX_LINE_BYTES: u64 = 16 << 20;
const BOM: &[u8] = b"\xEF\xBB\xBF";

/// What one line from the client turned out to be.
pub(super) enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    /// The line is answered with this error, under the request's id if that could be found.
    Invalid(ErrorData, Option<RequestId>),
    /// The line needs no answer: it is blank, a response, or a faulty notification.
    Ignored,
}

/// Returns `None` at the end of the stream.
pub(super) fn read_line(stream: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let mut line = Vec::new();
    let length = stream.take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line)?;
    if length == 0 {
        return Ok(None);
    }
    if length as u64 > MAX_LINE_BYTES && !line.ends_with(b"\n") {
        return refuse_long_line(&line, stream).map(Some);
    }
    Ok(Some(parse(line.strip_prefix(BOM).unwrap_or(&line))))
}

/// Consumes the line that begins with `start` and goes on in `stream`.
fn refuse_long_line(start: &[u8], stream: &mut impl BufRead) -> io::Result<Incoming> {
    // Some clients write the id last, so the whole line is searched, though it is not kept.
    let mut rest_of_line = RestOfLine { stream, has_ended: false };
    let id = find_id(BufReader::new(start.chain(&mut rest_of_line)));
    io::copy(&mut rest_of_line, &mut io::sink())?;

    let message =
        format!("the request is longer than {MAX_LINE_BYTES} bytes; pass large data in a file");
    Ok(Incoming::Invalid(ErrorData::invalid_request(message, None), id))
}

fn parse(line: &[u8]) -> Incoming {
    if line.trim_ascii().is_empty() {
        return Incoming::Ignored;
    }
    let mut json = match parse_json(line) {
        Ok(json) => json,
        Err(cause) => {
            let message = format!("the line cannot be read as JSON: {cause}");
            return Incoming::Invalid(ErrorData::parse_error(message, None), find_id(line));
        }
    };
    if let Some(arguments) = json.pointer_mut("/params/arguments")
        && let Some(decoded) = decode_json_string(arguments)
    {
        *arguments = decoded;
    }
    classify(&json)
}

fn parse_json(line: &[u8]) -> serde_json::Result<Value> {
    match str::from_utf8(line) {
        Ok(text) => serde_json::from_slice(numbers::wrap_inexact(text).as_bytes()),
        // The parser's error says where the invalid bytes are.
        Err(_) => serde_json::from_slice(line),
    }
}

fn classify(json: &Value) -> Incoming {
    let has = |key| json.get(key).is_some();
    let is_notification = json["method"].is_string() && !has("id");
    let is_response = !has("method") && (has("result") || has("error"));

    if let Ok(message) = ClientJsonRpcMessage::deserialize(json)
        && (is_notification || matches!(message, ClientJsonRpcMessage::Request(_)))
    {
        return Incoming::Message(Box::new(message));
    }
    // The server sends no requests, so a response is stray. A notification is never answered.
    if is_response || is_notification {
        return Incoming::Ignored;
    }
    let message = r#"a request is one object with "jsonrpc": "2.0", a string or integer "id", a "method", and the "params" of that method"#;
    let id = RequestId::deserialize(&json["id"]).ok();
    Incoming::Invalid(ErrorData::invalid_request(message, None), id)
}

/// The value that a string holds as JSON text. Some clients send every value but a string that way.
pub(crate) fn decode_json_string(value: &Value) -> Option<Value> {
    serde_json::from_str(&numbers::wrap_inexact(value.as_str()?)).ok()
}

fn find_id(json: impl Read) -> Option<RequestId> {
    #[derive(Deserialize)]
    struct IdOnly {
        id: RequestId,
    }
    let request: IdOnly = serde_json::from_reader(json).ok()?;
    Some(request.id)
}

/// A reader that ends after the next newline of `stream`.
struct RestOfLine<'a, R> {
    stream: &'a mut R,
    has_ended: bool,
}

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let available = self.stream.fill_buf()?;
        let mut on_this_line = match available.iter().position(|byte| *byte == b'\n') {
            Some(newline) => &available[..=newline],
            None => available,
        };
        let length = on_this_line.read(buffer)?;
        self.stream.consume(length);
        self.has_ended = buffer[..length].ends_with(b"\n");
        Ok(length)
    }
}
