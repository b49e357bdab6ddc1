//! Blocks, statements and control flow: everything that opens a scope.

use super::{
    Origin, Scanner, Target, Value,
    expressions::{Position, is_separator},
    timeline::{Branch, Closure},
};
use crate::guard::{
    index::{Types, partition},
    source::{Cursor, Kind, Token, split_types},
};

impl<'s> Scanner<'_, 's> {
    pub(super) fn block(&mut self, group: &Token<'s>) -> Value {
        let tokens = group.inner();
        let (items, statements) = partition(&tokens, self.package.tests);
        self.scoped(|this| {
            if !items.is_empty() {
                let extent = this.code.covering(&[*group]);
                this.scope = this.package.declare(&items, &extent, this.scope);
            }
            this.statements(&statements)
        })
    }

    /// The value is that of a final expression.
    pub(super) fn statements(&mut self, tokens: &[Token<'s>]) -> Value {
        let last = self.sequence(tokens).pop();
        let has_tail = tokens.last().is_some_and(|token| !token.is(";"));
        last.filter(|_| has_tail).unwrap_or_default()
    }

    /// Statements or arguments, whatever separates them.
    pub(super) fn sequence(&mut self, tokens: &[Token<'s>]) -> Vec<Value> {
        let mut values = Vec::new();
        let mut cursor = Cursor::new(tokens);
        while let Some(token) = cursor.peek() {
            if is_separator(token) {
                cursor.advance();
            } else {
                values.extend(self.unless_disabled(&mut cursor, Self::statement));
            }
        }
        values
    }

    /// Code that `cfg` rules out is read too, to find its end, but leaves no trace.
    fn unless_disabled(
        &mut self,
        cursor: &mut Cursor<'_, 's>,
        read: impl FnOnce(&mut Self, &mut Cursor<'_, 's>) -> Value,
    ) -> Option<Value> {
        if !self.sees_disabled(cursor) {
            return Some(read(self, cursor));
        }
        let body = std::mem::take(&mut self.body);
        self.scoped(|this| read(this, cursor));
        self.body = body;
        None
    }

    fn statement(&mut self, cursor: &mut Cursor<'_, 's>) -> Value {
        if cursor.eat("let") {
            self.binding(cursor);
            return Value::default();
        }
        self.expression(cursor, Position::Statement)
    }

    /// What follows `let` in a statement.
    fn binding(&mut self, cursor: &mut Cursor<'_, 's>) {
        let pattern = cursor.until(|token| matches!(token.text, ":" | "=" | ";"));
        let annotated = cursor.eat(":");
        let annotation = cursor.type_until(|token| token.is("=") || token.is(";"));
        let mut value = Value::unknown();
        let start = *cursor;
        if cursor.eat("=") {
            value = self.expression(cursor, Position::Value);
        }
        if annotated {
            let types = self.package.types_in(annotation, self.scope);
            self.inferred_calls(&types, cursor.since(start));
            self.derive(&types, annotation.first().map_or(0, |token| token.at));
            // The value knows which implementor of a trait it is, and what `_` stands for.
            if types.unknown || value.types.local.is_empty() || value.types.unknown {
                value.types = types;
            }
        }
        let condition = cursor.since(start);
        if cursor.eat("else") {
            let start = *cursor;
            self.operand(cursor, Position::Statement);
            self.fork(&[(condition, cursor.since(start))]);
        }
        self.bind(pattern, &value);
    }

    /// Conversions whose target only the type annotation names.
    fn inferred_calls(&mut self, types: &Types, initializer: &[Token]) {
        for token in initializer {
            let name = match token.text {
                "into" => "from",
                "try_into" => "try_from",
                "parse" => "from_str",
                "default" | "unwrap_or_default" => "default",
                _ => continue,
            };
            self.refer_to_members(types, name, token.at);
        }
    }

    pub(super) fn refer_to_members(&mut self, types: &Types, name: &str, at: usize) {
        for &id in &types.local {
            for function in self.package.members(id, name) {
                self.refer(Target::Function(function), at);
            }
        }
    }

    pub(super) fn derive(&mut self, types: &Types, at: usize) {
        for &id in &types.local {
            self.refer(Target::Derived(id), at);
        }
    }

    pub(super) fn next_block(&mut self, cursor: &mut Cursor<'_, 's>) -> Value {
        let group = cursor.eat_kind(Kind::Braces);
        group.map(|group| self.block(group)).unwrap_or_default()
    }

    /// Records the ways through one statement, each as its condition and its code.
    fn fork(&mut self, ways: &[(&[Token], &[Token])]) {
        let Some((_, last)) = ways.last() else { return };
        let join = self.code.covering(last).range.end;
        for (condition, code) in ways {
            let condition = self.code.covering(condition);
            let code = self.code.covering(code);
            self.body.timeline.branches.push(Branch { condition, code, join });
        }
    }

    /// What follows `if` or `while`.
    pub(super) fn conditional(&mut self, cursor: &mut Cursor<'_, 's>) -> Value {
        let mut values = Vec::new();
        let mut ways = Vec::new();
        let mut condition = &[][..];
        loop {
            match cursor.rest {
                [cfg, _bang, predicate, block, rest @ ..]
                    if cfg.is("cfg")
                        && block.kind == Kind::Braces
                        && self.package.tests.rule_out(predicate) =>
                {
                    cursor.rest = rest;
                }
                _ => self.scoped(|this| {
                    let start = *cursor;
                    this.expression(cursor, Position::Condition);
                    condition = cursor.since(start);
                    let start = *cursor;
                    values.push(this.next_block(cursor));
                    ways.push((condition, cursor.since(start)));
                }),
            }
            if !cursor.eat("else") {
                break;
            }
            if !cursor.eat("if") {
                let start = *cursor;
                values.push(self.next_block(cursor));
                ways.push((condition, cursor.since(start)));
                break;
            }
        }
        self.fork(&ways);
        Value::any_of(values)
    }

    /// What follows `let` in a condition.
    pub(super) fn conditional_binding(&mut self, cursor: &mut Cursor<'_, 's>) {
        let pattern = cursor.until(|token| token.is("="));
        cursor.advance();
        let value = self.operand(cursor, Position::Condition);
        self.bind(pattern, &value);
    }

    /// What follows `for`.
    pub(super) fn for_loop(&mut self, cursor: &mut Cursor<'_, 's>) {
        let pattern = cursor.until(|token| token.is("in"));
        cursor.advance();
        let items = self.expression(cursor, Position::Condition);
        self.scoped(|this| {
            this.bind(pattern, &items);
            this.next_block(cursor);
        });
    }

    /// What follows `match`.
    pub(super) fn match_arms(&mut self, cursor: &mut Cursor<'_, 's>) -> Value {
        let start = *cursor;
        let subject = self.expression(cursor, Position::Condition);
        let condition = cursor.since(start);
        let arms = cursor.eat_kind(Kind::Braces).map(Token::inner);
        let mut arms = Cursor::new(arms.as_deref().unwrap_or_default());
        let mut values = Vec::new();
        let mut ways = Vec::new();
        while arms.peek().is_some() {
            let start = arms;
            values.extend(self.unless_disabled(&mut arms, |this, arms| {
                this.scoped(|this| this.arm(arms, &subject))
            }));
            let mut code = Cursor::new(arms.since(start));
            code.until(|token| token.is("=>"));
            code.advance();
            ways.push((condition, code.rest));
            arms.eat(",");
        }
        self.fork(&ways);
        Value::any_of(values)
    }

    fn arm(&mut self, cursor: &mut Cursor<'_, 's>, subject: &Value) -> Value {
        let pattern = cursor.until(|token| token.is("=>") || token.is("if"));
        self.bind(pattern, subject);
        if cursor.eat("if") {
            self.expression(cursor, Position::Value);
        }
        cursor.advance();
        self.expression(cursor, Position::Statement)
    }

    /// What follows a closure's opening `|` or `||`. Its types are those of what it returns.
    pub(super) fn closure(&mut self, opener: &Token, cursor: &mut Cursor<'_, 's>) -> Value {
        let input = std::mem::replace(&mut self.closure_input, Types::unknown());
        let start = *cursor;
        let value = self.scoped(|this| {
            if opener.is("|") {
                for mut parameter in split_types(cursor.until(|token| token.is("|"))) {
                    let pattern = parameter.until(|token| token.is(":"));
                    let types = match parameter.rest {
                        [] => input.clone(),
                        written => this.package.types_in(written, this.scope),
                    };
                    this.bind(pattern, &types.into());
                }
                cursor.advance();
            }
            if cursor.eat("->") {
                cursor.until(|token| token.kind == Kind::Braces);
            }
            this.expression(cursor, Position::Value)
        });
        self.closure_input = input;
        let range = self.code.covering(cursor.since(start)).range;
        let origin = Origin::Closure(range.start);
        self.body.timeline.closures.push(Closure { range, is_called_here: false });
        Value { types: value.types, origin }
    }

    /// What follows `name =`.
    pub(super) fn assignment(&mut self, name: &str, cursor: &mut Cursor<'_, 's>) {
        let value = self.expression(cursor, Position::Value);
        if let Some((_, local)) = self.locals.iter_mut().rfind(|local| local.0 == name) {
            local.types.merge(&value.types);
            // It may be one branch of several, so a child cannot be followed from here.
            local.origin = Origin::Other;
        }
    }
}
