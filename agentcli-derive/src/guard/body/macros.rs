//! Macro calls: their input is read as code, and the package's own lead to their rules.

use super::{Action, Scanner, Target, Value};
use crate::guard::text::{Cursor, Kind, Path, Token, split};

impl<'s> Scanner<'_, 's> {
    pub(super) fn macro_call(&mut self, path: &Path, input: &Token<'s>) -> Value {
        let tokens = input.inner();
        let own = self.package.resolve_macro(self.scope, &path.segments);
        for &id in &own {
            let scope = self.package.scopes[self.scope].call_site.unwrap_or(self.scope);
            let rules = self.package.macros[id].rules.clone();
            let rules: Vec<_> = rules.tokens().iter().flat_map(Token::inner).collect();
            for rule in rules_for(&rules, &tokens) {
                self.refer(Target::Expansion(id, rule, scope), path.at());
                self.step(Action::Call(Target::Expansion(id, rule, scope)), path.at());
                self.scoped(|this| {
                    this.scope = this.package.add_rule_scope(id, this.scope);
                    this.splice(&rules[rule], &tokens);
                });
            }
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

    /// Completes each `prefix::$name` of a rule with each lone word of the input.
    fn splice(&mut self, rule: &Token, input: &[Token]) {
        let words = split(input).filter(|part| part.rest.len() == 1 && part.sees_path());
        let words: Vec<_> = words.map(|part| part.rest[0]).collect();
        let mut groups = vec![*rule];
        while let Some(group) = groups.pop().filter(|_| !words.is_empty()) {
            let tokens = group.inner();
            groups.extend(tokens.iter().filter(|token| token.is_group()));
            let mut cursor = Cursor::new(&tokens);
            while cursor.peek().is_some() {
                cursor.until(Token::is_name);
                if let [prefix @ .., last] = &cursor.path().segments[..]
                    && !prefix.is_empty()
                    && last.starts_with('$')
                {
                    for word in &words {
                        let segments = [prefix, &[word.text]].concat();
                        let (offsets, generics) = (vec![word.at], Vec::new());
                        self.mention(&Path { segments, offsets, generics });
                    }
                }
            }
        }
    }
}

/// The rules that `input` may match, each as the index of its transcriber. A rule is ruled out
/// by the literal tokens that it starts with, and one that is all literal ends the search.
fn rules_for(definition: &[Token], input: &[Token]) -> Vec<usize> {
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
