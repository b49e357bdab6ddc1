//! The MCP server, as a real process spoken to over stdio.

mod arguments;
mod client;
mod directories;
mod protocol;
mod sdk;
mod stopping;
