//! JSON-RPC on stdin and stdout. Nothing in this module knows of the program or its tools.

mod backlog;
mod incoming;
pub(super) mod numbers;
mod outgoing;
pub(super) mod progress;
mod shutdown;
mod transport;

pub(super) use backlog::Backlog;
pub(super) use incoming::decode_json_string;
pub(super) use outgoing::set_structured_content;
pub(super) use shutdown::Shutdown;
pub(super) use transport::StdioTransport;
