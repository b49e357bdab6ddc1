//! Operands and the operators between them.

use super::{Origin, Scanner, Value};
use crate::guard::{
    MAX_NESTING,
    source::{Cursor, Kind, Token},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    /// A leading block is the whole expression.
    Statement,
    /// A brace ends the expression, as after `if`.
    Condition,
    Value,
}

impl<'s> Scanner<'_, 's> {
    /// Takes at least one token, unless a separator comes next.
    pub(super) fn expression(&mut self, cursor: &mut Cursor<'_, 's>, position: Position) -> Value {
        let ends_with_block = position == Position::Statement && sees_block(*cursor);
        let mut left = self.operand(cursor, position);
        if ends_with_block {
            return left;
        }
        while let Some(operator) = cursor.peek() {
            if operator.is("as") {
                cursor.advance();
                skip_type(cursor);
                continue;
            }
            if !matches!(operator.kind, Kind::Punct) || is_separator(operator) {
                break;
            }
            cursor.advance();
            if position == Position::Condition
                && operator.is("..")
                && cursor.sees_kind(Kind::Braces)
            {
                break;
            }
            // The second `<` of a shift would pass for the start of `<T>::name`.
            if operator.is("<") {
                cursor.eat("<");
            }
            let right = self.operand(cursor, position);
            left.types.merge(&right.types);
            left.origin = Origin::Other;
        }
        left
    }

    /// A primary expression with its prefixes and suffixes.
    pub(super) fn operand(&mut self, cursor: &mut Cursor<'_, 's>, position: Position) -> Value {
        if self.depth > MAX_NESTING {
            cursor.rest = &[];
            return Value::unknown();
        }
        self.depth += 1;
        let is_block = position == Position::Statement && sees_block(*cursor);
        let mut value = self.primary(cursor, position);
        if !is_block || cursor.sees(".") || cursor.sees("?") {
            value = self.suffixes(value, cursor);
        }
        self.depth -= 1;
        value
    }

    fn primary(&mut self, cursor: &mut Cursor<'_, 's>, position: Position) -> Value {
        while let Some(token) = cursor.peek().filter(|token| !is_separator(token)) {
            if cursor.sees_path() {
                return self.named(cursor, position);
            }
            if token.is("<") {
                return self.qualified(cursor);
            }
            cursor.advance();
            return match token.kind {
                Kind::String => Value::of_literal(token.string().unwrap_or_default(), token.at),
                Kind::Atom if token.text.starts_with('\'') && cursor.eat(":") => continue,
                Kind::Atom => Value::default(),
                Kind::Braces => self.block(token),
                Kind::Parens | Kind::Brackets => self.collection(token),
                Kind::Punct if token.is("|") || token.is("||") => self.closure(token, cursor),
                Kind::Punct => continue,
                Kind::Word => match self.keyword(token, cursor, position) {
                    Some(value) => value,
                    None => continue,
                },
            };
        }
        Value::default()
    }

    /// `None` for a keyword that only qualifies what follows, such as `move` or `unsafe`.
    fn keyword(
        &mut self,
        keyword: &Token,
        cursor: &mut Cursor<'_, 's>,
        position: Position,
    ) -> Option<Value> {
        match keyword.text {
            "if" | "while" => return Some(self.conditional(cursor)),
            "match" => return Some(self.match_arms(cursor)),
            "for" => self.for_loop(cursor),
            "let" => self.conditional_binding(cursor),
            "true" | "false" => {}
            "return" => {
                self.expression(cursor, position);
            }
            "loop" => {
                self.next_block(cursor);
                return Some(Value::unknown());
            }
            _ => return None,
        }
        Some(Value::default())
    }

    /// Parentheses, a tuple or an array.
    fn collection(&mut self, group: &Token<'s>) -> Value {
        let mut values = self.sequence(&group.inner());
        match values.len() {
            0 => Value::unknown(),
            1 => values.swap_remove(0),
            // Which part of a tuple is which is not followed.
            _ => Value::any_of(values),
        }
    }

    fn suffixes(&mut self, mut value: Value, cursor: &mut Cursor<'_, 's>) -> Value {
        loop {
            match cursor.rest {
                [question, ..] if question.is("?") => {}
                [group, ..] if matches!(group.kind, Kind::Parens | Kind::Brackets) => {
                    self.arguments(group, None);
                    value.origin = Origin::Other;
                }
                [dot, name, rest @ ..] if dot.is(".") => {
                    cursor.rest = rest;
                    value = self.member(value, name, cursor);
                    continue;
                }
                _ => return value,
            }
            cursor.advance();
        }
    }
}

pub(super) fn is_separator(token: &Token) -> bool {
    matches!(token.text.as_bytes(), b"," | b";" | b"=>")
}

/// Whether an expression that ends with a block, and so needs no `;`, comes next.
fn sees_block(cursor: Cursor) -> bool {
    match cursor.rest {
        [group, ..] if matches!(group.kind, Kind::Braces) => true,
        [label, colon, ..] if colon.is(":") => label.text.starts_with('\''),
        [_, bang, group, ..] if bang.is("!") && group.kind == Kind::Braces => true,
        [word, ..] => matches!(
            word.text.as_bytes(),
            b"if" | b"match" | b"for" | b"while" | b"loop" | b"unsafe"
        ),
        [] => false,
    }
}

/// Takes the type after `as`.
fn skip_type(cursor: &mut Cursor) {
    loop {
        cursor.until(|token| {
            let lifetime = token.text.starts_with('\'');
            let qualifier = matches!(token.text, "&" | "*" | "mut" | "const" | "dyn" | "unsafe");
            !(lifetime || qualifier || token.is("extern") || token.kind == Kind::String)
        });
        cursor.path();
        cursor.generics();
        cursor.eat_kind(Kind::Parens);
        if !cursor.eat("->") {
            return;
        }
    }
}
