//! Scans operands and the operators between them. Precedence makes no difference to the guard.

use super::Scanner;
use super::value::{ExprValue, Tracked};
use crate::guard::MAX_NESTING;
use crate::guard::source::{Cursor, Token, TokenKind};

/// Where an expression stands, which decides what a `{` means in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ExprPosition {
    /// At the start of a statement, where a leading block is the whole expression.
    Statement,
    /// After `if`, `match` and the like, where a `{` ends the expression.
    Condition,
    /// Anywhere else.
    Nested,
}

impl<'s> Scanner<'_, 's> {
    /// Takes at least one token, unless a separator comes next. The callers' loops rely on that.
    pub(super) fn scan_expression(
        &mut self,
        cursor: &mut Cursor<'_, 's>,
        position: ExprPosition,
    ) -> ExprValue {
        let is_block_statement = next_is_block_statement(*cursor, position);
        let mut value = self.scan_operand(cursor, position);
        if is_block_statement {
            return value;
        }

        while let Some(operator) = cursor.peek() {
            if operator.is("as") {
                cursor.advance();
                skip_cast_type(cursor);
                continue;
            }
            if !matches!(operator.kind, TokenKind::Punct) || is_separator(operator) {
                break;
            }
            cursor.advance();

            // In `for i in 0.. { .. }`, the block is not the end of the range.
            let is_open_range = operator.is("..") && cursor.next_is_kind(TokenKind::Braces);
            if is_open_range && position == ExprPosition::Condition {
                break;
            }
            // The second `<` of a shift would pass for the start of `<T>::name`.
            if operator.is("<") {
                cursor.eat("<");
            }
            let right = self.scan_operand(cursor, position);
            value.types.merge(&right.types);
            value.tracked = Tracked::Nothing;
        }
        value
    }

    /// Scans a primary expression with its prefixes and suffixes.
    pub(super) fn scan_operand(
        &mut self,
        cursor: &mut Cursor<'_, 's>,
        position: ExprPosition,
    ) -> ExprValue {
        if self.depth > MAX_NESTING {
            cursor.remaining = &[];
            return ExprValue::unknown();
        }
        self.depth += 1;
        let is_block_statement = next_is_block_statement(*cursor, position);
        let mut value = self.scan_primary(cursor, position);
        // After a block statement, a `(` or a `[` starts the next statement.
        if !is_block_statement || next_is_dot_or_question_mark(*cursor) {
            value = self.scan_suffixes(value, cursor);
        }
        self.depth -= 1;
        value
    }

    /// Scans one primary expression, and skips any prefixes in front of it.
    fn scan_primary(&mut self, cursor: &mut Cursor<'_, 's>, position: ExprPosition) -> ExprValue {
        while let Some(token) = cursor.peek() {
            if is_separator(token) {
                break;
            }
            if cursor.next_is_path() {
                return self.scan_path_expression(cursor, position);
            }
            if token.is("<") {
                return self.scan_qualified_path(cursor);
            }

            cursor.advance();
            match token.kind {
                TokenKind::String => return string_value(token),
                TokenKind::Braces => return self.scan_block(token),
                TokenKind::Parens | TokenKind::Brackets => return self.scan_collection(token),
                TokenKind::Punct if token.is("|") || token.is("||") => {
                    return self.scan_closure(token, cursor);
                }
                // Any other punctuation is a prefix, such as `&` or `!`.
                TokenKind::Punct => {}
                TokenKind::Atom => {
                    let is_label = token.text.starts_with('\'') && cursor.eat(":");
                    if !is_label {
                        break;
                    }
                }
                TokenKind::Word => {
                    if let Some(value) = self.scan_keyword_expression(token, cursor, position) {
                        return value;
                    }
                }
            }
        }
        ExprValue::default()
    }

    /// Returns `None` for a keyword that is only a prefix, such as `move` or `unsafe`.
    fn scan_keyword_expression(
        &mut self,
        keyword: &Token,
        cursor: &mut Cursor<'_, 's>,
        position: ExprPosition,
    ) -> Option<ExprValue> {
        match keyword.text {
            "if" | "while" => return Some(self.scan_conditional(cursor)),
            "match" => return Some(self.scan_match(cursor)),
            "loop" => {
                self.scan_next_block(cursor);
                // The value of a `break` is not followed.
                return Some(ExprValue::unknown());
            }
            "for" => self.scan_for_loop(cursor),
            "let" => self.scan_let_condition(cursor),
            "return" => {
                self.scan_expression(cursor, position);
            }
            "true" | "false" => {}
            _ => return None,
        }
        Some(ExprValue::default())
    }

    /// Scans parentheses, a tuple or an array. The parts of a tuple are not told apart.
    fn scan_collection(&mut self, group: &Token<'s>) -> ExprValue {
        let values = self.scan_sequence(&group.inner());
        if values.is_empty() { ExprValue::unknown() } else { ExprValue::any_of(values) }
    }

    /// Scans each `?`, call, index, field and method call that follows `value`.
    fn scan_suffixes(&mut self, mut value: ExprValue, cursor: &mut Cursor<'_, 's>) -> ExprValue {
        loop {
            match cursor.remaining {
                [question_mark, after @ ..] if question_mark.is("?") => cursor.remaining = after,
                [group, after @ ..]
                    if matches!(group.kind, TokenKind::Parens | TokenKind::Brackets) =>
                {
                    cursor.remaining = after;
                    self.scan_arguments(group);
                    value.tracked = Tracked::Nothing;
                }
                [dot, name, after @ ..] if dot.is(".") => {
                    cursor.remaining = after;
                    value = self.scan_member(value, name, cursor);
                }
                _ => return value,
            }
        }
    }
}

pub(super) fn is_separator(token: &Token) -> bool {
    matches!(token.text.as_bytes(), b"," | b";" | b"=>")
}

fn string_value(token: &Token) -> ExprValue {
    match token.string_contents() {
        Some(contents) => ExprValue::string_literal(contents, token.start),
        None => ExprValue::default(),
    }
}

/// Whether a statement that ends with a block, and so needs no `;`, comes next.
fn next_is_block_statement(cursor: Cursor, position: ExprPosition) -> bool {
    if !matches!(position, ExprPosition::Statement) {
        return false;
    }
    match cursor.remaining {
        [group, ..] if matches!(group.kind, TokenKind::Braces) => true,
        [label, colon, ..] if colon.is(":") => label.text.starts_with('\''),
        [_macro_name, bang, group, ..] if bang.is("!") && group.kind == TokenKind::Braces => true,
        [word, ..] => matches!(
            word.text.as_bytes(),
            b"if" | b"match" | b"for" | b"while" | b"loop" | b"unsafe"
        ),
        [] => false,
    }
}

fn next_is_dot_or_question_mark(cursor: Cursor) -> bool {
    cursor.next_is(".") || cursor.next_is("?")
}

/// Takes the type after `as`. Each `->` of a function pointer is followed by a further type.
fn skip_cast_type(cursor: &mut Cursor) {
    loop {
        cursor.take_until(|token| !is_type_prefix(token));
        cursor.take_path();
        cursor.take_generics();
        cursor.eat_kind(TokenKind::Parens);
        if !cursor.eat("->") {
            return;
        }
    }
}

/// Whether `token` can stand before the path of a type, as in `&'a mut T` or `extern "C" fn()`.
fn is_type_prefix(token: &Token) -> bool {
    match token.text {
        "&" | "*" | "mut" | "const" | "dyn" | "unsafe" | "extern" => true,
        text => text.starts_with('\'') || token.kind == TokenKind::String,
    }
}
