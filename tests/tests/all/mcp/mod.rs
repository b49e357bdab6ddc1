//! The MCP server, as a real process spoken to over stdio.

mod adopted;
mod arguments;
mod callers;
mod client;
mod clients;
mod directories;
mod hosts;
mod isolated;
mod lists;
mod options;
mod output;
mod protocol;
mod sdk;
mod stopping;
