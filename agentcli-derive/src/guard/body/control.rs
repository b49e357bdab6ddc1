//! Scans control flow: `if`, `while`, `for`, `match` and closures.

use super::Scanner;
use super::expressions::ExprPosition;
use super::timeline::{Branch, Closure};
use super::value::{ExprValue, Tracked};
use crate::guard::index::TypeSet;
use crate::guard::source::{Cursor, Token, TokenKind, split_type_commas};

/// One way through a statement, while that statement is still being scanned.
pub(super) struct BranchTokens<'t, 's> {
    pub(super) condition: &'t [Token<'s>],
    pub(super) code: &'t [Token<'s>],
}

impl<'s> Scanner<'_, 's> {
    /// Adds all the branches of one statement to the timeline.
    pub(super) fn add_branches(&mut self, branches: &[BranchTokens]) {
        let Some(last) = branches.last() else { return };
        let statement_end = self.code.covering(last.code).range.end;
        for branch in branches {
            self.facts.timeline.branches.push(Branch {
                condition: self.code.covering(branch.condition),
                code: self.code.covering(branch.code),
                statement_end,
            });
        }
    }

    /// Scans what follows `if` or `while`, with any `else` branches.
    pub(super) fn scan_conditional(&mut self, cursor: &mut Cursor<'_, 's>) -> ExprValue {
        let mut values = Vec::new();
        let mut branches = Vec::new();
        // A final `else` depends on the condition before it.
        let mut condition: &[Token] = &[];
        loop {
            if !self.eat_disabled_branch(cursor) {
                // What an `if let` binds is visible only in its own block.
                self.scoped(|this| {
                    let condition_start = *cursor;
                    this.scan_expression(cursor, ExprPosition::Condition);
                    condition = cursor.taken_since(condition_start);

                    let block_start = *cursor;
                    values.push(this.scan_next_block(cursor));
                    branches
                        .push(BranchTokens { condition, code: cursor.taken_since(block_start) });
                });
            }
            if !cursor.eat("else") {
                break;
            }
            if !cursor.eat("if") {
                let block_start = *cursor;
                values.push(self.scan_next_block(cursor));
                branches.push(BranchTokens { condition, code: cursor.taken_since(block_start) });
                break;
            }
        }
        self.add_branches(&branches);
        ExprValue::any_of(values)
    }

    /// Takes `cfg!(..) { .. }` if the predicate rules the block out, and returns whether it did.
    fn eat_disabled_branch(&self, cursor: &mut Cursor) -> bool {
        let [name, _bang, predicate, block, after @ ..] = cursor.remaining else { return false };
        let is_cfg_branch = name.is("cfg") && block.kind == TokenKind::Braces;
        if is_cfg_branch && self.package.test_code.rules_out(predicate) {
            cursor.remaining = after;
            return true;
        }
        false
    }

    /// Scans what follows `let` in a condition.
    pub(super) fn scan_let_condition(&mut self, cursor: &mut Cursor<'_, 's>) {
        let pattern = cursor.take_until(|token| token.is("="));
        cursor.eat("=");
        let value = self.scan_operand(cursor, ExprPosition::Condition);
        self.bind_pattern(pattern, &value);
    }

    /// Scans what follows `for`.
    pub(super) fn scan_for_loop(&mut self, cursor: &mut Cursor<'_, 's>) {
        let pattern = cursor.take_until(|token| token.is("in"));
        cursor.eat("in");
        let items = self.scan_expression(cursor, ExprPosition::Condition);
        self.scoped(|this| {
            this.bind_pattern(pattern, &items);
            this.scan_next_block(cursor);
        });
    }

    /// Scans what follows `match`.
    pub(super) fn scan_match(&mut self, cursor: &mut Cursor<'_, 's>) -> ExprValue {
        let start = *cursor;
        let matched = self.scan_expression(cursor, ExprPosition::Condition);
        let condition = cursor.taken_since(start);
        let Some(group) = cursor.eat_kind(TokenKind::Braces) else { return ExprValue::default() };

        let tokens = group.inner();
        let mut arms = Cursor::new(&tokens);
        let mut values = Vec::new();
        let mut branches = Vec::new();
        while !arms.is_at_end() {
            let arm_start = arms;
            let value = self.scan_if_enabled(&mut arms, |this, arms| this.scan_arm(arms, &matched));
            values.extend(value);
            branches.push(BranchTokens { condition, code: arm_body(arms.taken_since(arm_start)) });
            arms.eat(",");
        }
        self.add_branches(&branches);
        ExprValue::any_of(values)
    }

    fn scan_arm(&mut self, cursor: &mut Cursor<'_, 's>, matched: &ExprValue) -> ExprValue {
        self.scoped(|this| {
            let pattern = cursor.take_until(|token| token.is("=>") || token.is("if"));
            this.bind_pattern(pattern, matched);
            if cursor.eat("if") {
                this.scan_expression(cursor, ExprPosition::Nested);
            }
            let _arrow = cursor.advance();
            this.scan_expression(cursor, ExprPosition::Statement)
        })
    }

    /// Scans what follows a closure's opening `|` or `||`. The closure's value gets the types of
    /// what it returns.
    pub(super) fn scan_closure(
        &mut self,
        opener: &Token,
        cursor: &mut Cursor<'_, 's>,
    ) -> ExprValue {
        // The inferred types are meant for this closure, and not for any closure inside it.
        let inferred = std::mem::replace(&mut self.closure_parameter_types, TypeSet::unknown());
        let start = *cursor;
        let returned = self.scoped(|this| {
            if opener.is("|") {
                let parameters = cursor.take_until(|token| token.is("|"));
                cursor.eat("|");
                this.bind_closure_parameters(parameters, &inferred);
            }
            if cursor.eat("->") {
                cursor.take_until(|token| token.kind == TokenKind::Braces);
            }
            this.scan_expression(cursor, ExprPosition::Nested)
        });
        self.closure_parameter_types = inferred;

        let range = self.code.covering(cursor.taken_since(start)).range;
        let tracked = Tracked::Closure { offset: range.start };
        self.facts.timeline.closures.push(Closure { range, is_called_here: false });
        ExprValue { types: returned.types, tracked }
    }

    fn bind_closure_parameters(&mut self, parameters: &[Token<'s>], inferred: &TypeSet) {
        for mut parameter in split_type_commas(parameters) {
            let pattern = parameter.take_until(|token| token.is(":"));
            let types = match parameter.remaining {
                [] => inferred.clone(),
                annotation => self.package.types_in(annotation, self.scope),
            };
            self.bind_pattern(pattern, &types.into());
        }
    }
}

/// The tokens after the `=>` of a match arm.
fn arm_body<'t, 's>(arm: &'t [Token<'s>]) -> &'t [Token<'s>] {
    let mut cursor = Cursor::new(arm);
    cursor.take_until(|token| token.is("=>"));
    cursor.eat("=>");
    cursor.remaining
}
