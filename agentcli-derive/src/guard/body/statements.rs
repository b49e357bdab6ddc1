//! Scans blocks, and the statements in them.

use super::Scanner;
use super::control::BranchTokens;
use super::expressions::{ExprPosition, is_separator};
use super::value::{ExprValue, Tracked};
use crate::guard::index::{TypeSet, split_block};
use crate::guard::source::{Attributes, Cursor, Token, TokenKind};

impl<'s> Scanner<'_, 's> {
    pub(super) fn scan_block(&mut self, group: &Token<'s>) -> ExprValue {
        let tokens = group.inner();
        let contents = split_block(&tokens, self.package.test_code);
        self.scoped(|this| {
            // A block's items can be used before the place where they are written.
            if !contents.items.is_empty() {
                let block = this.code.covering(&[*group]);
                this.scope = this.package.declare_items(&contents.items, &block, this.scope);
            }
            this.scan_statements(&contents.statements)
        })
    }

    /// Scans the block that comes next, if one does.
    pub(super) fn scan_next_block(&mut self, cursor: &mut Cursor<'_, 's>) -> ExprValue {
        match cursor.eat_kind(TokenKind::Braces) {
            Some(group) => self.scan_block(group),
            None => ExprValue::default(),
        }
    }

    /// Returns the value of the final expression, if there is one.
    pub(super) fn scan_statements(&mut self, tokens: &[Token<'s>]) -> ExprValue {
        let mut values = self.scan_sequence(tokens);
        let ends_with_semicolon = tokens.last().is_some_and(|token| token.is(";"));
        match values.pop() {
            Some(last) if !ends_with_semicolon => last,
            _ => ExprValue::default(),
        }
    }

    /// Scans statements or arguments, whatever separates them, and returns the value of each.
    pub(super) fn scan_sequence(&mut self, tokens: &[Token<'s>]) -> Vec<ExprValue> {
        let mut values = Vec::new();
        let mut cursor = Cursor::new(tokens);
        while let Some(token) = cursor.peek() {
            if is_separator(token) {
                cursor.advance();
            } else if let Some(value) = self.scan_if_enabled(&mut cursor, Self::scan_statement) {
                values.push(value);
            }
        }
        values
    }

    /// Takes the attributes that come next, and then runs `scan`. Returns `None` if `cfg` rules the
    /// code out.
    pub(super) fn scan_if_enabled(
        &mut self,
        cursor: &mut Cursor<'_, 's>,
        scan: impl FnOnce(&mut Self, &mut Cursor<'_, 's>) -> ExprValue,
    ) -> Option<ExprValue> {
        if !Attributes::take_outer(cursor, self.package.test_code).is_disabled {
            return Some(scan(self, cursor));
        }
        // Disabled code is scanned only to find its end, and its facts are thrown away.
        let facts = std::mem::take(&mut self.facts);
        self.scoped(|this| scan(this, cursor));
        self.facts = facts;
        None
    }

    fn scan_statement(&mut self, cursor: &mut Cursor<'_, 's>) -> ExprValue {
        if cursor.eat("let") {
            self.scan_let(cursor);
            return ExprValue::default();
        }
        self.scan_expression(cursor, ExprPosition::Statement)
    }

    /// Scans what follows `let` in a statement.
    fn scan_let(&mut self, cursor: &mut Cursor<'_, 's>) {
        let pattern = cursor.take_until(|token| matches!(token.text, ":" | "=" | ";"));
        let has_annotation = cursor.eat(":");
        let annotation = cursor.take_type_until(|token| token.is("=") || token.is(";"));

        let start = *cursor;
        let mut value = if cursor.eat("=") {
            self.scan_expression(cursor, ExprPosition::Nested)
        } else {
            ExprValue::unknown()
        };
        let initializer = cursor.taken_since(start);
        if has_annotation {
            self.apply_annotation(&mut value, annotation, initializer);
        }

        if cursor.eat("else") {
            let start = *cursor;
            self.scan_operand(cursor, ExprPosition::Statement);
            let code = cursor.taken_since(start);
            self.add_branches(&[BranchTokens { condition: initializer, code }]);
        }
        self.bind_pattern(pattern, &value);
    }

    /// Takes into account the type in `let pattern: annotation = initializer`.
    fn apply_annotation(
        &mut self,
        value: &mut ExprValue,
        annotation: &[Token],
        initializer: &[Token],
    ) {
        let annotated = self.package.types_in(annotation, self.scope);
        self.refer_to_conversions(&annotated, initializer);
        if let Some(first) = annotation.first() {
            self.refer_to_derived(&annotated, first.start);
        }
        // A known value says more than its annotation, such as which type is behind a `dyn Trait`.
        if annotated.is_unknown || !value.types.is_known_local() {
            value.types = annotated;
        }
    }

    /// Refers to the functions behind calls such as `.into()`, whose type only an annotation names.
    fn refer_to_conversions(&mut self, annotated: &TypeSet, initializer: &[Token]) {
        for token in initializer {
            let function_name = match token.text {
                "into" => "from",
                "try_into" => "try_from",
                "parse" => "from_str",
                "default" | "unwrap_or_default" => "default",
                _ => continue,
            };
            self.refer_to_members(annotated, function_name, token.start);
        }
    }

    /// Scans what follows `name =`.
    pub(super) fn scan_assignment(&mut self, name: &str, cursor: &mut Cursor<'_, 's>) {
        let assigned = self.scan_expression(cursor, ExprPosition::Nested);
        // The assignment may be in one branch of several, so the variable may hold either value.
        if let Some(value) = self.variable(name) {
            value.types.merge(&assigned.types);
            value.tracked = Tracked::Nothing;
        }
    }
}
