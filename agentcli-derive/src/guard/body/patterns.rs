//! Declares the variables in patterns and parameters.

use super::value::ExprValue;
use super::{Scanner, Variable};
use crate::guard::MAX_NESTING;
use crate::guard::index::{Definition, Id, Namespace, TypeDef, TypeSet};
use crate::guard::source::{
    Attributes, Cursor, Token, TokenKind, WrittenPath, split_commas, split_type_commas,
};

impl<'s> Scanner<'_, 's> {
    /// Declares the parameters of a function. `parameters` is what stands between the parentheses.
    pub(super) fn bind_parameters(&mut self, parameters: &[Token<'s>]) {
        for mut parameter in split_type_commas(parameters) {
            Attributes::take_outer(&mut parameter, self.package.test_code);
            let pattern = parameter.take_until(|token| token.is(":"));
            let types = match pattern.last() {
                Some(receiver) if receiver.is("self") => {
                    self.package.types_in(&[Token { text: "Self", ..*receiver }], self.scope)
                }
                _ => self.package.types_in(parameter.remaining, self.scope),
            };
            self.bind_pattern(pattern, &types.into());
        }
    }

    /// Declares the variables of a pattern that is matched against `matched`. A variable gets that
    /// whole value, unless it binds a field of one of the package's types.
    pub(super) fn bind_pattern(&mut self, pattern: &[Token<'s>], matched: &ExprValue) {
        if self.depth > MAX_NESTING {
            return;
        }
        self.depth += 1;
        let mut cursor = Cursor::new(pattern);
        while let Some(token) = cursor.peek() {
            if !cursor.next_is_path() {
                self.bind_pattern(&token.inner(), matched);
                cursor.advance();
                continue;
            }

            let path = cursor.take_path();
            match (&path.segments[..], cursor.peek()) {
                (_, Some(fields)) if fields.is_group() => {
                    self.bind_fields(&path, fields, matched);
                    cursor.advance();
                }
                // A name with a capital is a constant or a unit variant.
                ([name], _) if !name.starts_with(char::is_uppercase) => {
                    self.variables.push(Variable { name, value: matched.stored_in_variable() });
                }
                _ => {}
            }
        }
        self.depth -= 1;
    }

    /// Declares the variables in the `fields` of `Path(..)` or `Path { .. }`.
    fn bind_fields(&mut self, path: &WrittenPath, fields: &Token<'s>, matched: &ExprValue) {
        let owner = self.destructured_type(path);
        // After a `..`, the positions in the pattern no longer match those in the type.
        let mut is_after_dots = false;
        for (position, field) in split_commas(&fields.inner()).enumerate() {
            is_after_dots |= field.next_is("..");
            let position = position.to_string();
            let (name, pattern) = match field.remaining {
                [name, colon, pattern @ ..] if colon.is(":") => (name.text, pattern),
                [.., name] if fields.kind == TokenKind::Braces => (name.text, field.remaining),
                pattern => (position.as_str(), pattern),
            };

            let Some(owner) = owner else {
                // A foreign wrapper, such as `Some` or `Ok`, holds the matched value itself.
                self.bind_pattern(pattern, matched);
                continue;
            };
            let types = match self.package.field_types(owner, Some(path.name()), name) {
                Some(types) if !is_after_dots => types,
                _ => TypeSet::unknown(),
            };
            self.bind_pattern(pattern, &types.into());
        }
    }

    /// The package's type that the path in a pattern names, directly or by one of its variants.
    fn destructured_type(&self, path: &WrittenPath) -> Option<Id<TypeDef>> {
        for definition in self.package.resolve(self.scope, &path.segments, Namespace::Type) {
            let candidates = match definition {
                Definition::Alias(aliased) => self.package.resolve_type(&aliased),
                other => vec![other],
            };
            for candidate in candidates {
                if let Definition::Type(id) | Definition::Member(id, _) = candidate {
                    return Some(id);
                }
            }
        }
        None
    }
}
