//! The variables that patterns and parameters declare.

use super::{Scanner, Value};
use crate::guard::{
    MAX_NESTING,
    index::{Definition, Namespace, Types},
    source::{Cursor, Kind, Path, Token, split, split_types},
};

impl<'s> Scanner<'_, 's> {
    /// `parameters` is the parenthesised list.
    pub(super) fn bind_parameters(&mut self, parameters: &[Token<'s>]) {
        let parameters = parameters.first().map(Token::inner).unwrap_or_default();
        for mut parameter in split_types(&parameters) {
            self.sees_disabled(&mut parameter);
            let pattern = parameter.until(|token| token.is(":"));
            let types = match pattern.last() {
                Some(receiver) if receiver.is("self") => {
                    let text = "Self";
                    let written = [Token { text, ..*receiver }];
                    self.package.types_in(&written, self.scope)
                }
                _ => self.package.types_in(parameter.rest, self.scope),
            };
            self.bind(pattern, &types.into());
        }
    }

    pub(super) fn bind(&mut self, pattern: &[Token<'s>], subject: &Value) {
        if self.depth > MAX_NESTING {
            return;
        }
        self.depth += 1;
        let mut cursor = Cursor::new(pattern);
        while let Some(token) = cursor.peek() {
            if !cursor.sees_path() {
                self.bind(&token.inner(), subject);
                cursor.advance();
                continue;
            }
            let path = cursor.path();
            match (cursor.peek(), &path.segments[..]) {
                (Some(fields), _) if fields.is_group() => {
                    self.bind_fields(&path, fields, subject);
                    cursor.advance();
                }
                (_, [name]) if !name.starts_with(char::is_uppercase) => {
                    self.locals.push((name, subject.in_variable()));
                }
                _ => {}
            }
        }
        self.depth -= 1;
    }

    /// The fields of `Path(..)` or `Path { .. }`.
    fn bind_fields(&mut self, path: &Path, fields: &Token<'s>, subject: &Value) {
        let owner = self.package.resolve(self.scope, &path.segments, Namespace::Type);
        let owner = owner.into_iter().flat_map(|definition| match definition {
            Definition::Alias(written) => self.package.heads(&written),
            other => vec![other],
        });
        let owner = owner.into_iter().find_map(|definition| match definition {
            Definition::Type(id) | Definition::Member(id, _) => Some(id),
            _ => None,
        });
        let inner = fields.inner();
        let mut after_rest = false;
        for (index, mut field) in split(&inner).enumerate() {
            let index = index.to_string();
            after_rest |= field.sees("..");
            let name = match field.rest {
                [name, colon, pattern @ ..] if colon.is(":") => {
                    field.rest = pattern;
                    name.text
                }
                [.., name] if fields.kind == Kind::Braces => name.text,
                _ => &index,
            };
            match owner {
                Some(id) => {
                    let types = self.package.field(id, Some(path.name()), name);
                    let types = types.filter(|_| !after_rest).unwrap_or_else(Types::unknown);
                    self.bind(field.rest, &types.into());
                }
                // `Some`, `Ok` and the like hold the subject itself.
                None => self.bind(field.rest, subject),
            }
        }
    }
}
