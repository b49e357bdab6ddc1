//! Parses an `impl` that may be half typed, as it often is in an editor.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::{Block, Error, ItemImpl};

use crate::guard;

pub(super) enum ParsedImpl {
    /// Every signature parsed. A body that did not parse has been emptied.
    Complete(ItemImpl),
    /// Only what stands before the braces parsed.
    HeaderOnly {
        header: ItemImpl,
        error: Error,
    },
    NotAnImpl(Error),
}

pub(super) fn parse_impl(tokens: &TokenStream) -> ParsedImpl {
    let error = match syn::parse2(tokens.clone()) {
        Ok(item) => return ParsedImpl::Complete(item),
        Err(error) => error,
    };
    if let Some(item) = parse_with_edited_items(tokens, empty_broken_bodies) {
        return ParsedImpl::Complete(item);
    }
    if let Some(header) = parse_with_edited_items(tokens, |_| TokenStream::new()) {
        return ParsedImpl::HeaderOnly { header, error };
    }
    let message = "`#[agentcli::command]` goes on the `impl` block that holds a command's `run`";
    ParsedImpl::NotAnImpl(Error::new(Span::call_site(), message))
}

/// Parses the `impl` after `edit` has replaced what is between its braces.
fn parse_with_edited_items(
    tokens: &TokenStream,
    edit: impl FnOnce(TokenStream) -> TokenStream,
) -> Option<ItemImpl> {
    let mut tokens: Vec<TokenTree> = tokens.clone().into_iter().collect();
    let Some(TokenTree::Group(items)) = tokens.pop() else { return None };
    tokens.push(Group::new(Delimiter::Brace, edit(items.stream())).into());
    syn::parse2(tokens.into_iter().collect()).ok()
}

/// The compiler reports a broken body itself, so the macro can do without it.
fn empty_broken_bodies(items: TokenStream) -> TokenStream {
    let mut edited = Vec::new();
    for token in items {
        if is_skippable_body(&token) {
            edited.push(Group::new(Delimiter::Brace, TokenStream::new()).into());
        } else {
            edited.push(token);
        }
    }
    edited.into_iter().collect()
}

fn is_skippable_body(token: &TokenTree) -> bool {
    let TokenTree::Group(body) = token else { return false };
    if body.delimiter() != Delimiter::Brace {
        return false;
    }
    if syn::parse2::<Block>(token.clone().into()).is_ok() {
        return false;
    }
    // The body may use new syntax that the compiler accepts and syn does not. Skipping it would
    // then hide a change of directory from the guard.
    !guard::may_change_directory(&body.to_string())
}
