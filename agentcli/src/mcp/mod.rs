//! The `mcp` command, which serves each of a program's commands as an MCP tool on stdin and stdout.
//!
//! Each module imports only from the ones below it:
//!
//! | Module | Job |
//! |---|---|
//! | [`command`] | Reads the operator's options, and starts the server or prints its setup |
//! | [`setup`] | Writes the command that registers the server with a host |
//! | [`server`] | Answers the client's requests, and decides when each call starts and stops |
//! | [`tool_call`] | Takes one call from its JSON arguments to a worker, and back to a result |
//! | [`tools`] | Describes the commands as tools: their names, parameters and schemas |
//! | [`protocol`] | Reads and writes JSON-RPC |
//!
//! The tools are built when the server starts. A `tools/call` request then takes this way:
//!
//! 1. `protocol/transport.rs` reads the line, and rmcp passes the request to `server/handler.rs`,
//!    which finds the tool.
//! 2. `server/scheduler.rs` waits until the call may start, and `server/running_call.rs` gives it a
//!    thread and watches for its timeout or cancellation.
//! 3. On that thread, `tool_call/invocation.rs` turns the JSON arguments into a `Request`, which is
//!    resolved as any command line is.
//! 4. A worker process runs the command. `tool_call/derived.rs` prepares the worker of a derived
//!    program, and `tool_call/adopted.rs` that of an adopted one.
//! 5. `tool_call/result.rs` makes the tool's result of the outcome, and the transport writes it.

mod command;
mod protocol;
mod server;
mod setup;
mod tool_call;
mod tools;

pub(crate) use command::{AS_FLAG, BUILTIN};
pub(crate) use tool_call::WorkerToolCall;
