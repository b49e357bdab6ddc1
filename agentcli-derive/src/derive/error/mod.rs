//! `#[derive(AgentError)]`: `ast` parses the type, `valid` checks it, and this file expands it.

mod ast;
mod exit;
mod valid;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;
use syn::{DeriveInput, Generics, Type, parse_quote};

use self::ast::ErrorCase;
use super::types::{self, probe};

pub(crate) fn expand(node: &DeriveInput) -> TokenStream {
    match try_expand(node) {
        Ok(expansion) => expansion,
        Err(errors) => fallback(node, &errors.write_errors()),
    }
}

fn try_expand(node: &DeriveInput) -> darling::Result<TokenStream> {
    let cases = ast::parse(node)?;
    valid::check(&cases)?;
    let arms = cases.iter().enumerate().map(|(index, case)| to_error_arm(index, case));
    Ok(impls(node, &cases, &quote!(match *self { #(#arms)* })))
}

/// Reports `errors` beside empty impls, so that one mistake does not also fail every use of the
/// type.
fn fallback(node: &DeriveInput, errors: &TokenStream) -> TokenStream {
    let impls = impls(node, &[], &quote!(loop {}));
    quote!(#errors #impls)
}

fn impls(node: &DeriveInput, cases: &[ErrorCase<'_>], to_error_body: &TokenStream) -> TokenStream {
    let private = quote!(::agentcli::__private);
    let ident = &node.ident;
    let generics = generics_with_bounds(node, cases);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let error_type = quote!(#ident #type_generics);
    // In the `From` impl, `Self` is `agentcli::Error`.
    let from_where_clause = types::replace_self(quote!(#where_clause), &error_type);

    let codes = cases.iter().map(|ErrorCase { code, exit, description, .. }| {
        quote!(#private::DeclaredCode { code: #code, exit: #exit, description: #description })
    });
    let registration = registration(node);
    let assertions = assertions(node, cases);

    quote! {
        #[allow(deprecated)]
        const _: () = {
            use #private::ProbeFallback as _;
            const __CODES: &[#private::DeclaredCode] = &[#(#codes),*];

            #[automatically_derived]
            impl #impl_generics #private::Coded for #error_type #where_clause {
                fn codes() -> &'static [#private::DeclaredCode] { __CODES }
                fn to_error(&self) -> ::agentcli::Error { #to_error_body }
            }

            #[automatically_derived]
            impl #impl_generics ::core::convert::From<#error_type> for ::agentcli::Error #from_where_clause {
                fn from(__error: #error_type) -> Self { #private::convert(&__error) }
            }
            #registration
            #(#assertions)*
        };
    }
}

/// The type's generics, with a bound for each requirement that an assertion cannot express.
fn generics_with_bounds(node: &DeriveInput, cases: &[ErrorCase<'_>]) -> Generics {
    let mut generics = node.generics.clone();
    let bounds = &mut generics.make_where_clause().predicates;
    // Without `for`, the compiler would refuse a bound that does not hold, in its own words.
    bounds.push(parse_quote!(for<'__a> Self: ::std::error::Error));
    for ty in context_types(cases) {
        if types::uses_generics(ty.to_token_stream(), &node.generics) {
            bounds.push(parse_quote!(#ty: ::agentcli::__private::serde::Serialize));
        }
    }
    generics
}

/// Asserts that the type is an error, and that its context fields can be serialized.
fn assertions(node: &DeriveInput, cases: &[ErrorCase<'_>]) -> Vec<TokenStream> {
    let ident = &node.ident;
    let mut assertions = Vec::new();
    if node.generics.params.is_empty() {
        let error_probe = probe(ident);
        let message = format!(
            "`{ident}` is not an error, so it has no message: add `#[derive(Debug, thiserror::Error)]`, \
             or implement `Display` and `std::error::Error` for it"
        );
        assertions.push(types::assertion(&quote!(#error_probe::IS_ERROR), ident.span(), &message));
    }

    for ty in context_types(cases) {
        if types::uses_generics(ty.to_token_stream(), &node.generics) {
            continue;
        }
        let field_probe = types::replace_self(probe(ty), ident);
        let message = format!(
            "`{}` cannot be written as JSON for `error.context`: derive `Serialize` for it, \
             or remove `#[agent(context)]`",
            types::display(ty)
        );
        assertions.push(types::assertion(&quote!(#field_probe::IS_SERIALIZE), ty.span(), &message));
    }
    assertions
}

fn context_types<'a>(cases: &[ErrorCase<'a>]) -> impl Iterator<Item = &'a Type> {
    cases.iter().flat_map(|case| &case.context_fields).map(|field| field.ty)
}

/// Makes the type known to every command. A generic type has no single type to register.
fn registration(node: &DeriveInput) -> Option<TokenStream> {
    if !node.generics.params.is_empty() {
        return None;
    }
    let error_probe = probe(&node.ident);
    Some(quote! {
        ::agentcli::__private::inventory::submit! {
            ::agentcli::__private::Registration(|__types| {
                #error_probe::declare_errors(__types);
                #error_probe::declare_as_context(__types);
            })
        }
    })
}

/// The match arm of `to_error` for the case at `index` in `__CODES`.
fn to_error_arm(index: usize, case: &ErrorCase<'_>) -> TokenStream {
    let mut field_patterns = Vec::new();
    let mut add_context = Vec::new();
    for (position, field) in case.context_fields.iter().enumerate() {
        let binding = format_ident!("__field{position}", span = Span::mixed_site());
        let member = &field.member;
        let key = &field.key;
        let field_probe = probe(field.ty);
        field_patterns.push(quote!(#member: ref #binding));
        add_context.push(quote!(let __error = #field_probe::add_context(__error, #key, #binding);));
    }

    let variant = case.variant.map(|variant| quote!(::#variant));
    let add_suggestion = case.suggestion.as_ref().map(|text| quote!(.with_suggestion(#text)));
    quote! {
        Self #variant { #(#field_patterns,)* .. } => {
            let __error = ::agentcli::Error::new(__CODES[#index].exit, __CODES[#index].code, self);
            #(#add_context)*
            __error #add_suggestion
        }
    }
}
