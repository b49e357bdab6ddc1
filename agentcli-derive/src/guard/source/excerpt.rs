//! Source text, and ranges of it that are cheap to keep.

use std::env;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::lexer::{self, Token};

/// The text of a file, or of a macro's input.
pub(crate) struct Source {
    /// The canonical path. A macro's input has none.
    pub(crate) file: Option<PathBuf>,
    pub(crate) text: String,
}

/// A range of a source, which is lexed only when its tokens are needed.
#[derive(Clone)]
pub(crate) struct Excerpt {
    pub(crate) source: Arc<Source>,
    pub(crate) range: Range<usize>,
}

impl Source {
    /// The line that holds `offset`, counted from 1.
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        let before = self.text.get(..offset).unwrap_or_default();
        before.matches('\n').count() + 1
    }

    /// `file:line`, for a message. Like the compiler's own messages, it is relative to the
    /// compiler's directory where that is possible.
    pub(crate) fn file_and_line(&self, offset: usize) -> String {
        let mut file = self.file.as_deref().unwrap_or(Path::new(""));
        if let Ok(directory) = env::current_dir()
            && let Ok(directory) = directory.canonicalize()
            && let Ok(relative) = file.strip_prefix(directory)
        {
            file = relative;
        }
        format!("{}:{}", file.display(), self.line_at(offset))
    }

    /// The token that starts at `offset`, cut off at the end of its first line.
    pub(crate) fn token_at(&self, offset: usize) -> &str {
        if let Some(after) = self.text.get(offset..)
            && let Some(line) = after.lines().next()
            && let Some(token) = lexer::lex(line, 0).first()
        {
            return token.text;
        }
        ""
    }

    /// The offset of a position as the compiler counts it: from 1, and in characters.
    pub(crate) fn offset_of(&self, line: usize, column: usize) -> usize {
        let earlier_lines = self.text.split_inclusive('\n').take(line.saturating_sub(1));
        let line_start: usize = earlier_lines.map(str::len).sum();
        let earlier_characters = self.text[line_start..].chars().take(column.saturating_sub(1));
        line_start + earlier_characters.map(char::len_utf8).sum::<usize>()
    }
}

impl Excerpt {
    pub(crate) fn from_file(file: PathBuf, text: String) -> Self {
        Self::whole(Source { file: Some(file), text })
    }

    /// For text that is not from a file.
    pub(crate) fn from_text(text: String) -> Self {
        Self::whole(Source { file: None, text })
    }

    fn whole(source: Source) -> Self {
        let range = 0..source.text.len();
        Self { source: Arc::new(source), range }
    }

    /// The range of the same source that `tokens` cover.
    pub(crate) fn covering(&self, tokens: &[Token]) -> Self {
        let range = match (tokens.first(), tokens.last()) {
            (Some(first), Some(last)) => first.start..last.end,
            _ => 0..0,
        };
        Self { source: Arc::clone(&self.source), range }
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.range.clone()]
    }

    pub(crate) fn tokens(&self) -> Vec<Token<'_>> {
        lexer::lex(self.text(), self.range.start)
    }

    /// For an excerpt that is a bracketed group, the tokens between the brackets.
    pub(crate) fn inner_tokens(&self) -> Vec<Token<'_>> {
        self.tokens().iter().flat_map(Token::inner).collect()
    }

    /// Like `str::contains`. In an unoptimised build, only the search for one character is fast.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        let Some(first) = word.chars().next() else { return false };
        let text = self.text();
        text.match_indices(first).any(|(offset, _)| text[offset..].starts_with(word))
    }

    pub(crate) fn is_in(&self, source: &Arc<Source>) -> bool {
        Arc::ptr_eq(&self.source, source)
    }

    pub(crate) fn contains(&self, source: &Arc<Source>, offset: usize) -> bool {
        let is_in_range = self.range.start <= offset && offset < self.range.end;
        is_in_range && self.is_in(source)
    }
}
