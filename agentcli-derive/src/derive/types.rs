//! Asks questions about types: of the syntax where it can answer, and otherwise of the compiler.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{GenericArgument, GenericParam, Generics, Member, PathArguments, Type, TypePath};

/// The runtime's `Probe` for `ty`. Its constants, such as `IS_COMMAND`, say which of the
/// framework's traits `ty` has, and they compile whether it has them or not.
pub(super) fn probe(ty: impl ToTokens) -> TokenStream {
    quote!(::agentcli::__private::Probe::<#ty>)
}

pub(super) fn probe_self() -> TokenStream {
    probe(quote!(Self))
}

/// An item that reports `message` at `span` unless the constant `condition` holds.
pub(super) fn assertion(condition: &TokenStream, span: Span, message: &str) -> TokenStream {
    let fail = quote_spanned!(span=> ::core::panic!("{}", #message));
    quote!(const _: () = if !(#condition) { #fail };)
}

/// The `T` of `Option<T>`, which is recognised by name as clap does.
pub(super) fn inside_option(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Group(group) => inside_option(&group.elem),
        _ if is_named(ty, "Option") => direct_inner_types(ty).pop(),
        _ => None,
    }
}

fn is_named(ty: &Type, name: &str) -> bool {
    let Type::Path(ty) = ty else { return false };
    ty.path.segments.last().is_some_and(|last| last.ident == name)
}

/// `ty` and every type written inside it, outermost first.
pub(super) fn with_inner_types(ty: &Type) -> Vec<&Type> {
    let mut types = vec![ty];
    for inner in direct_inner_types(ty) {
        types.extend(with_inner_types(inner));
    }
    types
}

fn direct_inner_types(ty: &Type) -> Vec<&Type> {
    match ty {
        Type::Array(array) => vec![&array.elem],
        Type::Group(group) => vec![&group.elem],
        Type::Paren(paren) => vec![&paren.elem],
        Type::Reference(reference) => vec![&reference.elem],
        Type::Slice(slice) => vec![&slice.elem],
        Type::Tuple(tuple) => tuple.elems.iter().collect(),
        // A `PhantomData<T>` holds no `T`.
        Type::Path(path) if !is_named(ty, "PhantomData") => type_arguments(path),
        _ => Vec::new(),
    }
}

fn type_arguments(ty: &TypePath) -> Vec<&Type> {
    let mut types = Vec::new();
    if let Some(last) = ty.path.segments.last()
        && let PathArguments::AngleBracketed(arguments) = &last.arguments
    {
        for argument in &arguments.args {
            if let GenericArgument::Type(ty) = argument {
                types.push(ty);
            }
        }
    }
    types
}

/// Whether `tokens` name one of the generic parameters, or the `Self` of a generic type.
pub(super) fn uses_generics(tokens: TokenStream, generics: &Generics) -> bool {
    if generics.params.is_empty() {
        return false;
    }
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => uses_generics(group.stream(), generics),
        TokenTree::Ident(ident) => {
            ident == "Self" || generics.params.iter().any(|param| ident == *parameter_name(param))
        }
        _ => false,
    })
}

fn parameter_name(param: &GenericParam) -> &Ident {
    match param {
        GenericParam::Lifetime(param) => &param.lifetime.ident,
        GenericParam::Type(param) => &param.ident,
        GenericParam::Const(param) => &param.ident,
    }
}

/// Replaces each `Self` in `tokens` with `self_type`, for code that stands outside an impl.
pub(super) fn replace_self(tokens: TokenStream, self_type: &impl ToTokens) -> TokenStream {
    let mut replaced = TokenStream::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                let contents = replace_self(group.stream(), self_type);
                let mut new_group = Group::new(group.delimiter(), contents);
                new_group.set_span(group.span());
                new_group.to_tokens(&mut replaced);
            }
            TokenTree::Ident(ident) if ident == "Self" => self_type.to_tokens(&mut replaced),
            token => token.to_tokens(&mut replaced),
        }
    }
    replaced
}

/// A field's name without any `r#`, or its position.
pub(super) fn member_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(position) => position.index.to_string(),
    }
}

/// The type as an author would write it, for a message.
pub(super) fn display(ty: &Type) -> String {
    ty.to_token_stream().to_string().replace(' ', "").replace(',', ", ")
}

/// Like [`display`], but without any `Box` or `Option` around the type.
pub(super) fn display_unwrapped(ty: &Type) -> String {
    let is_wrapper = |ty: &Type| is_named(ty, "Box") || is_named(ty, "Option");
    let unwrapped = with_inner_types(ty).into_iter().find(|inner| !is_wrapper(inner));
    display(unwrapped.unwrap_or(ty))
}
