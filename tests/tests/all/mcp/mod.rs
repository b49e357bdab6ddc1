//! The MCP server, as a real process spoken to over stdio.

mod adopted;
mod arguments;
mod callers;
mod checkouts;
pub(crate) mod client;
mod clients;
mod directories;
mod hosts;
mod known_hosts;
mod lists;
mod options;
mod output;
mod protocol;
mod sdk;
mod setup;
mod stopping;
mod workers;
