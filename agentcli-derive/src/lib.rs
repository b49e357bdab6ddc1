//! The macros of agentcli, which re-exports and documents them.

mod derive;
mod guard;
mod hooks;
mod panics;

use derive::Derive;
use proc_macro::TokenStream;
use quote::quote;

#[proc_macro_derive(AgentCommand, attributes(agent, rooted, unrooted))]
pub fn derive_agent_command(input: TokenStream) -> TokenStream {
    expand_derive("derive(AgentCommand)", input, |node| derive::expand(node, Derive::AgentCommand))
}

#[proc_macro_derive(Rooted, attributes(agent, rooted, unrooted))]
pub fn derive_rooted(input: TokenStream) -> TokenStream {
    expand_derive("derive(Rooted)", input, |node| derive::expand(node, Derive::Rooted))
}

#[proc_macro_derive(AgentError, attributes(agent))]
pub fn derive_agent_error(input: TokenStream) -> TokenStream {
    expand_derive("derive(AgentError)", input, derive::error::expand)
}

#[proc_macro_attribute]
pub fn command(args: TokenStream, item: TokenStream) -> TokenStream {
    let item = proc_macro2::TokenStream::from(item);
    panics::catch("#[agentcli::command]", item.clone(), |item| hooks::expand(args.into(), &item))
        .unwrap_or_else(|error| quote!(#error #item))
        .into()
}

fn expand_derive(
    name: &str,
    input: TokenStream,
    expand: fn(&syn::DeriveInput) -> proc_macro2::TokenStream,
) -> TokenStream {
    let expansion = panics::catch(name, input.into(), |input| match syn::parse2(input) {
        Ok(node) => expand(&node),
        Err(error) => error.into_compile_error(),
    });
    expansion.unwrap_or_else(|error| error).into()
}
