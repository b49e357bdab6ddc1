//! Small questions about types, as far as syntax can answer them.

use super::Derive;
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{DeriveInput, GenericArgument, GenericParam, Generics, PathArguments, Type, parse_quote};

/// Asks which of the framework's traits `ty` has; see `Probe` in the runtime.
pub(super) fn probe(ty: impl ToTokens) -> TokenStream {
    quote!(::agentcli::__private::Probe::<#ty>)
}

/// Reports `message` at `span` unless the constant `condition` holds.
pub(super) fn assertion(condition: &TokenStream, span: Span, message: &str) -> TokenStream {
    let fail = quote_spanned!(span=> ::core::panic!("{}", #message));
    quote!(const _: () = if !(#condition) { #fail };)
}

/// The `T` of `Option<T>`, recognised by name as clap does.
pub(super) fn inside_option(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Group(group) => inside_option(&group.elem),
        _ if is_named(ty, "Option") => children(ty).pop(),
        _ => None,
    }
}

fn is_named(ty: &Type, name: &str) -> bool {
    let Type::Path(ty) = ty else { return false };
    ty.path.segments.last().is_some_and(|last| last.ident == name)
}

/// `ty` and every type written inside it.
pub(super) fn parts(ty: &Type) -> Vec<&Type> {
    let mut all = vec![ty];
    all.extend(children(ty).into_iter().flat_map(parts));
    all
}

fn children(ty: &Type) -> Vec<&Type> {
    match ty {
        Type::Array(array) => vec![&array.elem],
        Type::Group(group) => vec![&group.elem],
        Type::Paren(paren) => vec![&paren.elem],
        Type::Reference(reference) => vec![&reference.elem],
        Type::Slice(slice) => vec![&slice.elem],
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        Type::Path(path) => match path.path.segments.last() {
            Some(syn::PathSegment { ident, arguments: PathArguments::AngleBracketed(list) })
                if ident != "PhantomData" =>
            {
                let types = list.args.iter().filter_map(|argument| match argument {
                    GenericArgument::Type(ty) => Some(ty),
                    _ => None,
                });
                types.collect()
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// Whether `tokens` can only be understood inside the generic impl.
pub(super) fn is_generic(tokens: TokenStream, generics: &Generics) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => is_generic(group.stream(), generics),
        TokenTree::Ident(ident) => generics.params.iter().any(|param| {
            let name = match param {
                GenericParam::Lifetime(param) => &param.lifetime.ident,
                GenericParam::Type(param) => &param.ident,
                GenericParam::Const(param) => &param.ident,
            };
            ident == *name || ident == "Self"
        }),
        _ => false,
    })
}

/// `tokens` with `Self` spelled out, for use outside an impl.
pub(super) fn without_self(tokens: TokenStream, own: &impl ToTokens) -> TokenStream {
    let spell = |token| match token {
        TokenTree::Group(group) => {
            let mut spelled = Group::new(group.delimiter(), without_self(group.stream(), own));
            spelled.set_span(group.span());
            TokenTree::from(spelled).into()
        }
        TokenTree::Ident(ident) if ident == "Self" => own.to_token_stream(),
        token => token.into(),
    };
    tokens.into_iter().map(spell).collect()
}

/// The type's generics, with what any generic command must promise.
pub(super) fn with_command_bounds(node: &DeriveInput, derive: Derive) -> Generics {
    let mut generics = node.generics.clone();
    if derive == Derive::AgentCommand && !generics.params.is_empty() {
        let bound = parse_quote!(Self: ::core::marker::Send + ::core::marker::Sync + 'static);
        generics.make_where_clause().predicates.push(bound);
    }
    generics
}

/// The type as an author would write it in a sentence.
pub(super) fn display(ty: &Type) -> String {
    ty.to_token_stream().to_string().replace(' ', "").replace(',', ", ")
}

/// The name of the type that `ty` boxes or makes optional.
pub(super) fn display_innermost(ty: &Type) -> String {
    let is_wrapper = |part: &&Type| is_named(part, "Box") || is_named(part, "Option");
    display(parts(ty).into_iter().find(|part| !is_wrapper(part)).unwrap_or(ty))
}
