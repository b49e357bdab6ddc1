//! The macros of [agentcli](https://docs.rs/agentcli), which re-exports and documents them.

mod derive;
mod guard;
mod hooks;

use derive::Derive;
use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

#[proc_macro_derive(AgentCommand, attributes(agent, rooted, unrooted))]
pub fn derive_agent_command(input: TokenStream) -> TokenStream {
    derive::expand(&parse_macro_input!(input as DeriveInput), Derive::AgentCommand).into()
}

#[proc_macro_derive(Rooted, attributes(agent, rooted, unrooted))]
pub fn derive_rooted(input: TokenStream) -> TokenStream {
    derive::expand(&parse_macro_input!(input as DeriveInput), Derive::Rooted).into()
}

#[proc_macro_attribute]
pub fn command(args: TokenStream, item: TokenStream) -> TokenStream {
    hooks::expand(args.into(), &item.into()).into()
}
