//! The impl as text, so that it is read like any file, with the way back to its spans.

use std::{fmt::Write, path::PathBuf};

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;

use crate::guard::source::Excerpt;

pub(crate) struct Input {
    pub(crate) code: Excerpt,
    /// The offset at which each token starts, ascending.
    spans: Vec<(usize, Span)>,
}

/// Where the compiler says that a command is.
pub(crate) struct Location {
    pub(crate) file: PathBuf,
    pub(crate) line: usize,
    pub(crate) column: usize,
}

impl Input {
    pub(crate) fn new(item: &syn::ItemImpl) -> Self {
        let (mut text, mut spans) = (String::new(), Vec::new());
        print(item.to_token_stream(), &mut text, &mut spans);
        let code = Excerpt::whole(None, text);
        Self { code, spans }
    }

    pub(crate) fn span_at(&self, offset: usize) -> Span {
        let after = self.spans.partition_point(|&(start, _)| start <= offset);
        let token = self.spans[..after].last();
        token.map_or_else(Span::call_site, |&(_, span)| span)
    }
}

fn print(tokens: TokenStream, text: &mut String, spans: &mut Vec<(usize, Span)>) {
    for token in tokens {
        match token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::None => (" ", " "),
                };
                text.push_str(open);
                print(group.stream(), text, spans);
                text.push_str(close);
            }
            TokenTree::Punct(punct) => {
                text.push(punct.as_char());
                // Spaced, `/` and `*` cannot be taken for the start of a comment.
                if punct.spacing() == Spacing::Alone || punct.as_char() == '/' {
                    text.push(' ');
                }
            }
            word => {
                spans.push((text.len(), word.span()));
                // Writing to a string cannot fail.
                let _ = write!(text, "{word} ");
            }
        }
    }
}

impl Location {
    /// Goes by the type's name: when a macro writes the impl, that comes from the macro's caller,
    /// where the impl's names resolve.
    pub(crate) fn of(command: &impl ToTokens) -> Option<Self> {
        if !proc_macro::is_available() {
            return None;
        }
        let name = command.to_token_stream().into_iter().next()?;
        let span = match name {
            TokenTree::Group(group) => group.stream().into_iter().next()?.span(),
            token => token.span(),
        };
        let span = span.unwrap();
        Some(Self {
            file: span.local_file()?.canonicalize().ok()?,
            line: span.line(),
            column: span.column(),
        })
    }
}
