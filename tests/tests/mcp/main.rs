//! The MCP server, as a real process spoken to over stdio.

mod adopted;
mod arguments;
mod client;
mod clients;
mod directories;
mod isolated;
mod protocol;
mod sdk;
mod stopping;
