//! `mcp`: every command as a tool of an MCP server on stdio.

mod command;
mod protocol;
mod server;
mod setup;
mod tool_call;
mod tools;

pub(crate) use command::options::{AS_FLAG, BUILTIN};
pub(crate) use tool_call::derived::Received;
