//! Prints the attribute's input as text, so that the guard can read it like any file.

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;

use super::excerpt::Excerpt;

/// The text of an `impl`, with the way back from an offset to the compiler's span.
pub(crate) struct ImplText {
    pub(crate) code: Excerpt,
    /// The offset and the span of each identifier and literal, in order.
    spans: Vec<(usize, Span)>,
}

impl ImplText {
    pub(crate) fn new(item: &syn::ItemImpl) -> Self {
        let mut text = String::new();
        let mut spans = Vec::new();
        print(item.to_token_stream(), &mut text, &mut spans);
        Self { code: Excerpt::from_text(text), spans }
    }

    /// The span of the last identifier or literal that starts at or before `offset`.
    pub(crate) fn span_at(&self, offset: usize) -> Span {
        let started = self.spans.partition_point(|&(start, _)| start <= offset);
        match self.spans[..started].last() {
            Some(&(_, span)) => span,
            None => Span::call_site(),
        }
    }
}

fn print(tokens: TokenStream, text: &mut String, spans: &mut Vec<(usize, Span)>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                let [open, close] = match group.delimiter() {
                    Delimiter::Parenthesis => ['(', ')'],
                    Delimiter::Brace => ['{', '}'],
                    Delimiter::Bracket => ['[', ']'],
                    Delimiter::None => [' ', ' '],
                };
                text.push(open);
                print(group.stream(), text, spans);
                text.push(close);
            }
            TokenTree::Punct(punct) => {
                text.push(punct.as_char());
                // A `/` always gets a space, so that `/` and `*` do not start a comment.
                if punct.spacing() == Spacing::Alone || punct.as_char() == '/' {
                    text.push(' ');
                }
            }
            TokenTree::Ident(_) | TokenTree::Literal(_) => {
                spans.push((text.len(), token.span()));
                text.push_str(&token.to_string());
                text.push(' ');
            }
        }
    }
}
