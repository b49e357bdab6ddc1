//! Macro calls: their input is read as code, and the package's own lead to their rules.

use super::{Action, Scanner, Target, Value, splice::Call};
use crate::guard::{
    index::{Id, Macro, Scope},
    source::{Kind, Path, Token},
};

impl<'s> Scanner<'_, 's> {
    pub(super) fn macro_call(&mut self, path: &Path, input: &Token<'s>) -> Value {
        let tokens = input.inner();
        let own = self.package.resolve_macro(self.scope, &path.segments);
        let site = self.package.scopes[self.scope].call_site.unwrap_or(self.scope);
        for &id in &own {
            self.expand(id, &tokens, site, path.at());
            self.splice(id, &tokens, &mut Call::new(site, path.at()));
        }
        let name = if own.is_empty() { path.name() } else { "" };
        if matches!(name, "stringify" | "quote" | "quote_spanned" | "parse_quote" | "cfg") {
            return Value::default();
        }
        if input.kind == Kind::Braces {
            self.block(input);
            return Value::unknown();
        }
        let values = self.scoped(|this| this.arguments(input, None));
        match name.trim_start_matches("debug_") {
            "vec" | "dbg" if !values.is_empty() => Value::any_of(values),
            // None of these gives a value of the package's types.
            "assert_eq" | "assert_ne" | "matches" | "format" | "concat" | "panic" | "todo"
            | "unreachable" | "unimplemented" | "bail" => Value::default(),
            _ => Value::unknown(),
        }
    }

    /// Leads to each rule that `input` may match, with its names resolved in `site`.
    pub(super) fn expand(&mut self, id: Id<Macro>, input: &[Token], site: Id<Scope>, at: usize) {
        let definition = self.package.macros[id].rules.clone();
        let rules: Vec<_> = definition.tokens().iter().flat_map(Token::inner).collect();
        for rule in rules_for(&rules, input) {
            self.refer(Target::Expansion(id, rule, site), at);
            self.step(Action::Call(Target::Expansion(id, rule, site)), at);
        }
    }
}

/// The rules that `input` may match, each as the index of its transcriber. A rule is ruled out
/// by the literal tokens that it starts with, and one that is all literal ends the search.
pub(super) fn rules_for(definition: &[Token], input: &[Token]) -> Vec<usize> {
    let mut rules = Vec::new();
    for (index, rule) in definition.windows(3).enumerate() {
        if !rule[1].is("=>") {
            continue;
        }
        let matcher = rule[0].inner();
        let is_literal = |token: &&Token| !token.text.starts_with('$') && !token.is_group();
        let literals: Vec<_> = matcher.iter().take_while(is_literal).collect();
        let starts_alike =
            literals.len() <= input.len() && literals.iter().zip(input).all(|(a, b)| a.is(b.text));
        let is_all_literal = literals.len() == matcher.len();
        let is_forwarded = input.first().is_some_and(|token| token.text.starts_with('$'));
        if is_forwarded || starts_alike && !is_all_literal {
            rules.push(index + 2);
        } else if starts_alike && literals.len() == input.len() {
            rules.push(index + 2);
            break;
        }
    }
    rules
}
