//! `#[derive(AgentError)]`: parse, validate, expand.

mod ast;
mod valid;

use super::types::{self, probe};
use ast::Case;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{DeriveInput, Ident, parse_quote};

pub(crate) fn expand(node: &DeriveInput) -> TokenStream {
    match ast::parse(node).and_then(valid::check) {
        Ok(cases) => {
            let arms = cases.iter().enumerate().map(arm);
            impls(node, &cases, &quote!(match *self { #(#arms)* }))
        }
        // Empty impls beside the errors, so that one mistake does not fail every use too.
        Err(errors) => {
            let (errors, empty) = (errors.write_errors(), impls(node, &[], &quote!(loop {})));
            quote!(#errors #empty)
        }
    }
}

fn impls(node: &DeriveInput, cases: &[Case<'_>], to_error: &TokenStream) -> TokenStream {
    let (ident, private) = (&node.ident, quote!(::agentcli::__private));
    let mut generics = node.generics.clone();
    let bounds = &mut generics.make_where_clause().predicates;
    let mut assertions = Vec::new();
    // `for` keeps rustc from refusing a bound that cannot hold, which is reported in our words.
    bounds.push(parse_quote!(for<'__a> Self: ::std::error::Error));
    if node.generics.params.is_empty() {
        let message = format!(
            "`{ident}` is not an error, so it has no message: add `#[derive(Debug, thiserror::Error)]`, \
             or implement `Display` and `std::error::Error` for it"
        );
        let is = probe(ident);
        assertions.push(types::assertion(&quote!(#is::IS_ERROR), ident.span(), &message));
    }
    for ty in cases.iter().flat_map(|case| &case.context).map(|fact| fact.ty) {
        if types::is_generic(ty.to_token_stream(), &node.generics) {
            bounds.push(parse_quote!(#ty: #private::serde::Serialize));
            continue;
        }
        let message = format!(
            "`{}` cannot be written as JSON for `error.context`: derive `Serialize` for it, \
             or remove `#[agent(context)]`",
            types::display(ty)
        );
        let is = types::without_self(probe(ty), ident);
        assertions.push(types::assertion(&quote!(#is::IS_SERIALIZE), ty.span(), &message));
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let from_clause = types::without_self(quote!(#where_clause), &quote!(#ident #type_generics));
    let codes = cases.iter().map(|Case { code, exit, description, .. }| {
        quote!(#private::ErrorCode { code: #code, exit: #exit, description: #description })
    });
    let registration = registration(node);
    quote! {
        #[allow(deprecated)]
        const _: () = {
            use #private::Otherwise as _;
            const __CODES: &[#private::ErrorCode] = &[#(#codes),*];

            #[automatically_derived]
            impl #impl_generics #private::Coded for #ident #type_generics #where_clause {
                fn codes() -> &'static [#private::ErrorCode] { __CODES }
                fn to_error(&self) -> ::agentcli::Error { #to_error }
            }

            #[automatically_derived]
            impl #impl_generics ::core::convert::From<#ident #type_generics> for ::agentcli::Error #from_clause {
                fn from(__error: #ident #type_generics) -> Self { #private::convert(&__error) }
            }
            #registration
            #(#assertions)*
        };
    }
}

/// Makes the type known to every command. A generic one has no single type to register.
fn registration(node: &DeriveInput) -> Option<TokenStream> {
    if !node.generics.params.is_empty() {
        return None;
    }
    let own = probe(&node.ident);
    Some(quote! {
        ::agentcli::__private::inventory::submit! {
            ::agentcli::__private::Registration(|__types| {
                #own::declare_errors(__types);
                #own::declare_as_context(__types);
            })
        }
    })
}

fn arm((index, case): (usize, &Case<'_>)) -> TokenStream {
    let variant = case.variant.into_iter();
    let binding = |index| Ident::new(&format!("__field{index}"), Span::mixed_site());
    let bindings: Vec<_> = (0..case.context.len()).map(binding).collect();
    let members = case.context.iter().map(|fact| &fact.member);
    let facts = case.context.iter().zip(&bindings).map(|(fact, binding)| {
        let (ty, key) = (probe(fact.ty), &fact.key);
        quote!(let __error = #ty::add_context(__error, #key, #binding);)
    });
    let suggestion = case.suggestion.iter();
    quote! {
        Self #(::#variant)* { #(#members: ref #bindings,)* .. } => {
            let __error = ::agentcli::Error::new(__CODES[#index].exit, __CODES[#index].code, self);
            #(#facts)*
            __error #(.with_suggestion(#suggestion))*
        }
    }
}
