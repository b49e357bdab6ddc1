//! Source text as tokens that know their position.
//!
//! The compiler's lexer cannot serve here: text that a macro parses gets no line numbers, a
//! half-typed file fails the build from inside the macro, and the tokens die with the expansion.
//! A full parse would also cost seconds, since macros run unoptimised.

mod attributes;
mod cursor;
pub(super) mod impl_text;
mod lexer;
pub(super) mod stamps;

use std::{ops::Range, path::PathBuf, sync::Arc};

pub(crate) use attributes::{Attributes, Mark, Tests};
pub(crate) use cursor::{Cursor, Path, split, split_types};
pub(crate) use lexer::{Kind, Token};

/// A file, or the impl that the attribute was given.
pub(crate) struct Source {
    /// The physical path; the attribute's input has none.
    pub(crate) file: Option<PathBuf>,
    pub(crate) text: String,
}

impl Source {
    /// The line, counted from 1, that holds a byte offset.
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        let before = self.text.get(..offset).unwrap_or_default();
        before.matches('\n').count() + 1
    }

    /// The token that starts at an offset, as far as it is on one line.
    pub(crate) fn token_at(&self, offset: usize) -> &str {
        let line = self.text.get(offset..).and_then(|rest| rest.lines().next());
        let tokens = lexer::lex(line.unwrap_or_default(), 0);
        tokens.first().map_or("", |token| token.text)
    }

    /// The byte offset of a position as the compiler counts it: from 1, in characters.
    pub(crate) fn offset_of(&self, line: usize, column: usize) -> usize {
        let lines = self.text.split_inclusive('\n').take(line.saturating_sub(1));
        let start: usize = lines.map(str::len).sum();
        let characters = self.text[start..].chars().take(column.saturating_sub(1));
        start + characters.map(char::len_utf8).sum::<usize>()
    }
}

/// A stretch of a source, lexed only when it is needed.
#[derive(Clone)]
pub(crate) struct Excerpt {
    pub(crate) source: Arc<Source>,
    pub(crate) range: Range<usize>,
}

impl Excerpt {
    pub(crate) fn whole(file: Option<PathBuf>, text: String) -> Self {
        let range = 0..text.len();
        let source = Arc::new(Source { file, text });
        Self { source, range }
    }

    /// The stretch of the same source that `tokens` cover.
    pub(crate) fn covering(&self, tokens: &[Token]) -> Self {
        let range = match (tokens.first(), tokens.last()) {
            (Some(first), Some(last)) => first.at..last.end,
            _ => 0..0,
        };
        let source = Arc::clone(&self.source);
        Self { source, range }
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    /// Whether the text holds `word`. Unoptimised, only the search for one character is fast.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        let text = self.text();
        let first = word.chars().next().unwrap_or_default();
        text.match_indices(first).any(|(at, _)| text[at..].starts_with(word))
    }

    pub(crate) fn tokens(&self) -> Vec<Token<'_>> {
        lexer::lex(self.text(), self.range.start)
    }

    pub(crate) fn is_in(&self, source: &Arc<Source>) -> bool {
        Arc::ptr_eq(&self.source, source)
    }

    pub(crate) fn holds(&self, source: &Arc<Source>, offset: usize) -> bool {
        self.range.start <= offset && offset < self.range.end && self.is_in(source)
    }
}
