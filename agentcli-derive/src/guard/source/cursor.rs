//! Steps through a slice of tokens.
//!
//! No method fails. One that does not find what it is meant to take takes nothing.

use super::lexer::{Token, TokenKind};

/// A position in a slice of tokens (`'t`), which borrow from a source text (`'s`).
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'t, 's> {
    pub(crate) remaining: &'t [Token<'s>],
}

/// A path such as `a::b::<T>::c`, taken apart. It is empty if there was no path to take.
#[derive(Default)]
pub(crate) struct WrittenPath<'s> {
    /// A leading `::` is a segment of its own.
    pub(crate) segments: Vec<&'s str>,
    /// The offset of each segment.
    pub(crate) offsets: Vec<usize>,
    /// The generic arguments of all segments.
    pub(crate) generics: Vec<Token<'s>>,
}

impl<'s> WrittenPath<'s> {
    /// The last segment. For an empty path this is "", which names nothing.
    pub(crate) fn name(&self) -> &'s str {
        self.segments.last().copied().unwrap_or_default()
    }

    /// The offset of the last segment, or 0 for an empty path.
    pub(crate) fn name_offset(&self) -> usize {
        self.offsets.last().copied().unwrap_or_default()
    }
}

impl<'t, 's> Cursor<'t, 's> {
    pub(crate) fn new(tokens: &'t [Token<'s>]) -> Self {
        Self { remaining: tokens }
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.remaining.is_empty()
    }

    pub(crate) fn peek(&self) -> Option<&'t Token<'s>> {
        self.remaining.first()
    }

    pub(crate) fn next_is(&self, text: &str) -> bool {
        matches!(self.remaining, [token, ..] if token.is(text))
    }

    pub(crate) fn next_is_kind(&self, kind: TokenKind) -> bool {
        matches!(self.remaining, [token, ..] if token.kind == kind)
    }

    pub(crate) fn next_is_path(&self) -> bool {
        matches!(self.remaining, [token, ..] if token.is_name() || token.is("::"))
    }

    pub(crate) fn advance(&mut self) -> Option<&'t Token<'s>> {
        let [token, after @ ..] = self.remaining else {
            return None;
        };
        self.remaining = after;
        Some(token)
    }

    /// Takes the next token if it is `text`, and returns whether it did.
    pub(crate) fn eat(&mut self, text: &str) -> bool {
        let is_next = self.next_is(text);
        if is_next {
            self.advance();
        }
        is_next
    }

    pub(crate) fn eat_kind(&mut self, kind: TokenKind) -> Option<&'t Token<'s>> {
        if self.next_is_kind(kind) { self.advance() } else { None }
    }

    /// The tokens that were taken since the copy `earlier` was made of this cursor.
    pub(crate) fn taken_since(&self, earlier: Self) -> &'t [Token<'s>] {
        &earlier.remaining[..earlier.remaining.len() - self.remaining.len()]
    }

    /// Takes the tokens before the first for which `is_end` is true, or else all of them.
    pub(crate) fn take_until(
        &mut self,
        mut is_end: impl FnMut(&Token<'s>) -> bool,
    ) -> &'t [Token<'s>] {
        let mut len = 0;
        while len < self.remaining.len() && !is_end(&self.remaining[len]) {
            len += 1;
        }
        let (taken, remaining) = self.remaining.split_at(len);
        self.remaining = remaining;
        taken
    }

    /// Like [`Self::take_until`], but for types: no token between `<` and `>` is the end.
    pub(crate) fn take_type_until(&mut self, is_end: impl Fn(&Token) -> bool) -> &'t [Token<'s>] {
        let mut depth = 0_usize;
        self.take_until(|token| {
            if depth == 0 && is_end(token) {
                return true;
            }
            match token.text.as_bytes() {
                b"<" => depth += 1,
                b">" => depth = depth.saturating_sub(1),
                _ => {}
            }
            false
        })
    }

    /// Takes `<..>`, if it comes next, and returns what it encloses.
    pub(crate) fn take_generics(&mut self) -> &'t [Token<'s>] {
        if !self.eat("<") {
            return &[];
        }
        let inner = self.take_type_until(|token| token.is(">"));
        self.advance();
        inner
    }

    /// Takes a path as it is written in an expression, where generic arguments follow a `::`. In
    /// the type `Vec<T>`, the path therefore ends before the `<`.
    pub(crate) fn take_path(&mut self) -> WrittenPath<'s> {
        let mut path = WrittenPath::default();
        while let Some(token) = self.peek() {
            if token.is("<") {
                path.generics.extend(self.take_generics());
            } else if matches!(token.kind, TokenKind::Word) || token.is("::") {
                path.segments.push(token.text);
                path.offsets.push(token.start);
                self.advance();
            } else {
                break;
            }

            let path_goes_on = token.is("::") || self.eat("::");
            if !path_goes_on {
                break;
            }
        }
        path
    }
}

/// Splits at commas, and leaves out empty parts.
pub(crate) fn split_commas<'t, 's>(
    tokens: &'t [Token<'s>],
) -> impl Iterator<Item = Cursor<'t, 's>> {
    tokens.split(|token| token.is(",")).filter(|part| !part.is_empty()).map(Cursor::new)
}

/// Splits at the commas that are not between `<` and `>`.
pub(crate) fn split_type_commas<'t, 's>(
    tokens: &'t [Token<'s>],
) -> impl Iterator<Item = Cursor<'t, 's>> {
    let mut cursor = Cursor::new(tokens);
    std::iter::from_fn(move || {
        if cursor.is_at_end() {
            return None;
        }
        let part = cursor.take_type_until(|token| token.is(","));
        cursor.advance();
        Some(Cursor::new(part))
    })
}
