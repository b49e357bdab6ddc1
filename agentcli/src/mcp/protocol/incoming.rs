//! Reading one line from the client, whatever it holds.

use crate::mcp::protocol::numbers;
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId};
use serde::Deserialize;
use serde_json::Value;
use std::io::{self, BufRead, BufReader, Read};

const MAX_LINE: u64 = 16 << 20;
const BOM: &[u8] = b"\xEF\xBB\xBF";

pub(crate) enum Incoming {
    Message(Box<ClientJsonRpcMessage>),
    Refused(ErrorData, Option<RequestId>),
    Nothing,
}

/// `None` at the end of the stream.
pub(crate) fn next(stream: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let mut line = Vec::new();
    let length = stream.take(MAX_LINE + 1).read_until(b'\n', &mut line)?;
    if length as u64 <= MAX_LINE || line.ends_with(b"\n") {
        return Ok((length > 0).then(|| parse(line.strip_prefix(BOM).unwrap_or(&line))));
    }
    // Some clients write the id last, so all the rest is looked through, but not kept.
    let mut rest = RestOfLine { stream, ended: false };
    let id = id_in(BufReader::new(line.chain(&mut rest)));
    io::copy(&mut rest, &mut io::sink())?;
    let message = format!("the request is longer than {MAX_LINE} bytes; pass large data in a file");
    Ok(Some(Incoming::Refused(ErrorData::invalid_request(message, None), id)))
}

fn parse(line: &[u8]) -> Incoming {
    if line.trim_ascii().is_empty() {
        return Incoming::Nothing;
    }
    let marked = str::from_utf8(line).map(numbers::marked);
    let mut json: Value =
        match serde_json::from_slice(marked.as_ref().map_or(line, |text| text.as_bytes())) {
            Ok(json) => json,
            Err(cause) => {
                let message = format!("the line cannot be read as JSON: {cause}");
                return Incoming::Refused(ErrorData::parse_error(message, None), id_in(line));
            }
        };
    if let Some(arguments) = json.pointer_mut("/params/arguments")
        && let Some(decoded) = decoded(arguments)
    {
        *arguments = decoded;
    }
    let has = |key| json.get(key).is_some();
    // The server asks nothing, so a response is stray; and no notification is ever answered.
    let is_response = !has("method") && (has("result") || has("error"));
    let is_notification = json["method"].is_string() && !has("id");
    match ClientJsonRpcMessage::deserialize(&json) {
        Ok(message) if is_notification || matches!(message, ClientJsonRpcMessage::Request(_)) => {
            Incoming::Message(Box::new(message))
        }
        _ if is_response || is_notification => Incoming::Nothing,
        _ => {
            let message = r#"a request is one object with "jsonrpc": "2.0", a string or integer "id", a "method", and the "params" of that method"#;
            let id = RequestId::deserialize(&json["id"]).ok();
            Incoming::Refused(ErrorData::invalid_request(message, None), id)
        }
    }
}

/// Some clients send any value that is not text as its JSON text.
pub(crate) fn decoded(value: &Value) -> Option<Value> {
    serde_json::from_str(&numbers::marked(value.as_str()?)).ok()
}

fn id_in(json: impl Read) -> Option<RequestId> {
    #[derive(Deserialize)]
    struct Request {
        id: RequestId,
    }
    serde_json::from_reader(json).ok().map(|request: Request| request.id)
}

/// Ends after the next newline.
struct RestOfLine<'a, R> {
    stream: &'a mut R,
    ended: bool,
}

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ended {
            return Ok(0);
        }
        let ready = self.stream.fill_buf()?;
        let mut line = ready.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
        let length = line.read(buffer)?;
        self.stream.consume(length);
        self.ended = buffer[..length].ends_with(b"\n");
        Ok(length)
    }
}
