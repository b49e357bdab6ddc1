//! Reading an `impl` that may be half typed.

use crate::guard::may_change_directory;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::{Block, Error, ItemImpl};

/// Parses the `impl`. On failure, gives the error and as much of its header as parses.
pub(super) fn lenient_impl(
    tokens: &TokenStream,
) -> Result<ItemImpl, (Error, Option<Box<ItemImpl>>)> {
    let error = match syn::parse2(tokens.clone()) {
        Ok(item) => return Ok(item),
        Err(error) => error,
    };
    if let Some(item) =
        with_items(tokens, |items| items.into_iter().map(without_broken_body).collect())
    {
        return Ok(item);
    }
    let advice = "`#[agentcli::command]` goes on the `impl` block that holds a command's `run`";
    let header = with_items(tokens, |_| TokenStream::new());
    Err((
        if header.is_some() { error } else { Error::new(Span::call_site(), advice) },
        header.map(Box::new),
    ))
}

fn with_items(
    tokens: &TokenStream,
    edit: impl FnOnce(TokenStream) -> TokenStream,
) -> Option<ItemImpl> {
    let mut tokens: Vec<TokenTree> = tokens.clone().into_iter().collect();
    let Some(TokenTree::Group(items)) = tokens.pop() else { return None };
    tokens.push(Group::new(Delimiter::Brace, edit(items.stream())).into());
    syn::parse2(tokens.into_iter().collect()).ok()
}

/// The compiler reports a broken body itself, so it is skipped here. One that mentions a change of
/// directory is kept, and fails: it might be new syntax that only the compiler reads.
fn without_broken_body(token: TokenTree) -> TokenTree {
    let TokenTree::Group(body) = &token else { return token };
    let is_broken =
        body.delimiter() == Delimiter::Brace && syn::parse2::<Block>(token.clone().into()).is_err();
    if is_broken && !may_change_directory(&body.to_string()) {
        return Group::new(Delimiter::Brace, TokenStream::new()).into();
    }
    token
}
