//! `mcp`: every command as a tool of an MCP server on stdio.
//!
//! A request passes through [`transport`], [`server`] and [`calls`]. [`invocation`] reads its
//! arguments, [`job`] resolves it, and a worker runs it.

mod bounds;
mod calls;
mod directory;
mod fence;
mod halt;
mod incoming;
mod invocation;
mod job;
mod names;
mod numbers;
mod options;
mod output_schema;
mod own_path;
mod param;
mod progress;
mod real_line;
mod result;
mod saved;
mod selection;
mod serve;
mod server;
mod setup;
mod stand_in;
mod terms;
mod tool;
mod tool_call;
mod transport;
mod unusable;

pub(crate) use options::{AS_FLAG, BUILTIN};
pub(crate) use tool_call::Received;
