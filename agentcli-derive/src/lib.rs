//! The macros of agentcli, which re-exports and documents them.
//!
//! - `derive` expands the three derives, which see one type each.
//! - `hooks` expands `#[agentcli::command]`, which sees one `impl` block.
//! - `guard` reads the rest of the package, for the mistakes that a macro's input does not show.
//!
//! Generated code reaches the runtime's internals only through `agentcli::__private`.

mod derive;
mod guard;
mod hooks;
mod panics;

use proc_macro::TokenStream;
use quote::quote;

use crate::derive::Derive;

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
    let expand = |item| hooks::expand(args.into(), &item);
    match panics::catch("#[agentcli::command]", item.clone(), expand) {
        Ok(expansion) => expansion.into(),
        // An attribute replaces its item, so the author's `impl` has to be given back.
        Err(error) => {
            let error = error.into_compile_error();
            quote!(#error #item).into()
        }
    }
}

fn expand_derive(
    macro_name: &str,
    input: TokenStream,
    expand: fn(&syn::DeriveInput) -> proc_macro2::TokenStream,
) -> TokenStream {
    let expansion = panics::catch(macro_name, input.into(), |input| match syn::parse2(input) {
        Ok(node) => expand(&node),
        Err(error) => error.into_compile_error(),
    });
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}
