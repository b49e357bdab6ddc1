//! `#[derive(AgentCommand)]` and `#[derive(Rooted)]`: parse, validate, expand.

mod ast;
mod attr;
mod clap_attr;
mod dispatch;
pub(crate) mod error;
mod rooted;
mod type_checks;
mod types;
mod valid;

use ast::Input;
use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Derive {
    /// Rooting and dispatch.
    AgentCommand,
    /// Rooting alone.
    Rooted,
}

pub(crate) fn expand(node: &DeriveInput, derive: Derive) -> TokenStream {
    let input = match Input::parse(node, derive).and_then(valid::check) {
        Ok(input) => input,
        Err(errors) => return fallback(node, derive, &errors.write_errors()),
    };
    let type_checks::Checks { generics, assertions } = type_checks::Checks::of(&input);
    let rooted = rooted::expand(&input, &generics);
    let dispatch = (derive == Derive::AgentCommand).then(|| dispatch::expand(&input, &generics));
    quote! {
        const _: () = {
            use ::agentcli::__private::Otherwise as _;
            #rooted
            #dispatch
            #(#assertions)*
        };
    }
}

/// Empty impls beside the errors, so that one mistake does not fail every use of the type too.
fn fallback(node: &DeriveInput, derive: Derive, errors: &TokenStream) -> TokenStream {
    let ident = &node.ident;
    let (_, type_generics, _) = node.generics.split_for_impl();
    let generics = types::with_command_bounds(node, derive);
    let (impl_generics, _, where_clause) = generics.split_for_impl();
    let command = (derive == Derive::AgentCommand).then(|| {
        quote! {
            impl #impl_generics ::agentcli::AgentCommand for #ident #type_generics #where_clause {
                const __PREVIEWS: bool = true;
                fn __steps<'__a>(&'__a self, _: &mut ::agentcli::__private::Steps<'__a>) {}
            }
            impl #impl_generics ::agentcli::__private::Raw for #ident #type_generics #where_clause {}
        }
    });
    quote! {
        #errors
        impl #impl_generics ::agentcli::Rooted for #ident #type_generics #where_clause {
            const __CONTENT: ::agentcli::__private::Content = ::agentcli::__private::Content::DERIVED;
            fn root(&mut self, _: &mut ::agentcli::Rooter<'_>) {}
        }
        #command
    }
}
