//! Steps through a run of tokens.

use super::{Kind, Token};

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'t, 's> {
    pub(crate) rest: &'t [Token<'s>],
}

/// `a::b::<T>::c`, taken apart.
#[derive(Default)]
pub(crate) struct Path<'s> {
    /// A leading `::` is a segment of its own.
    pub(crate) segments: Vec<&'s str>,
    /// Where each segment is.
    pub(crate) offsets: Vec<usize>,
    /// The generic arguments of all segments.
    pub(crate) generics: Vec<Token<'s>>,
}

impl<'s> Path<'s> {
    pub(crate) fn name(&self) -> &'s str {
        self.segments.last().copied().unwrap_or_default()
    }

    /// Where the last segment is.
    pub(crate) fn at(&self) -> usize {
        self.offsets.last().copied().unwrap_or_default()
    }
}

impl<'t, 's> Cursor<'t, 's> {
    pub(crate) fn new(rest: &'t [Token<'s>]) -> Self {
        Self { rest }
    }

    pub(crate) fn peek(&self) -> Option<&'t Token<'s>> {
        self.rest.first()
    }

    pub(crate) fn sees(&self, text: &str) -> bool {
        matches!(self.rest, [token, ..] if token.is(text))
    }

    pub(crate) fn sees_kind(&self, kind: Kind) -> bool {
        matches!(self.rest, [token, ..] if token.kind == kind)
    }

    pub(crate) fn sees_path(&self) -> bool {
        matches!(self.rest, [token, ..] if token.is_name() || token.is("::"))
    }

    pub(crate) fn advance(&mut self) -> Option<&'t Token<'s>> {
        let [token, rest @ ..] = self.rest else {
            return None;
        };
        self.rest = rest;
        Some(token)
    }

    pub(crate) fn eat(&mut self, text: &str) -> bool {
        self.sees(text) && self.advance().is_some()
    }

    pub(crate) fn eat_kind(&mut self, kind: Kind) -> Option<&'t Token<'s>> {
        if self.sees_kind(kind) { self.advance() } else { None }
    }

    /// The tokens that were taken since it stood at `earlier`.
    pub(crate) fn since(&self, earlier: Self) -> &'t [Token<'s>] {
        &earlier.rest[..earlier.rest.len() - self.rest.len()]
    }

    /// Takes the tokens before the first one that `stops`.
    pub(crate) fn until(&mut self, mut stops: impl FnMut(&Token<'s>) -> bool) -> &'t [Token<'s>] {
        let mut len = 0;
        while len < self.rest.len() && !stops(&self.rest[len]) {
            len += 1;
        }
        let taken;
        (taken, self.rest) = self.rest.split_at(len);
        taken
    }

    /// Like [`Self::until`], for types: nothing between `<` and `>` stops it.
    pub(crate) fn type_until(&mut self, stops: impl Fn(&Token) -> bool) -> &'t [Token<'s>] {
        let mut depth = 0_usize;
        self.until(|token| {
            if depth == 0 && stops(token) {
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
    pub(crate) fn generics(&mut self) -> &'t [Token<'s>] {
        if !self.eat("<") {
            return &[];
        }
        let inner = self.type_until(|token| token.is(">"));
        self.advance();
        inner
    }

    /// Takes a path in an expression, where generic arguments follow `::`.
    pub(crate) fn path(&mut self) -> Path<'s> {
        let mut path = Path::default();
        while let Some(token) = self.peek() {
            if token.is("<") {
                path.generics.extend(self.generics());
            } else if matches!(token.kind, Kind::Word) || token.is("::") {
                path.segments.push(token.text);
                path.offsets.push(token.at);
                self.advance();
            } else {
                break;
            }
            if !token.is("::") && !self.eat("::") {
                break;
            }
        }
        path
    }
}

/// Splits at commas.
pub(crate) fn split<'t, 's>(tokens: &'t [Token<'s>]) -> impl Iterator<Item = Cursor<'t, 's>> {
    let parts = tokens.split(|token| token.is(","));
    parts.filter(|part| !part.is_empty()).map(Cursor::new)
}

/// Splits at the commas that are not between `<` and `>`.
pub(crate) fn split_types<'t, 's>(tokens: &'t [Token<'s>]) -> impl Iterator<Item = Cursor<'t, 's>> {
    let mut cursor = Cursor::new(tokens);
    std::iter::from_fn(move || {
        cursor.peek()?;
        let part = cursor.type_until(|token| token.is(","));
        cursor.advance();
        Some(Cursor::new(part))
    })
}
