//! Scans macro calls. The input of any macro is read as code, and a call of one of the package's
//! own macros also leads to its rules.

use super::Scanner;
use super::macro_rules::matching_rules;
use super::reachable::{MacroRule, Reachable};
use super::timeline::StepAction;
use super::value::ExprValue;
use crate::guard::index::{Id, MacroDef, Scope};
use crate::guard::source::{Token, TokenKind, WrittenPath};

impl<'s> Scanner<'_, 's> {
    pub(super) fn scan_macro_call(&mut self, path: &WrittenPath, input: &Token<'s>) -> ExprValue {
        let local_macros = self.package.resolve_macro(self.scope, &path.segments);
        if local_macros.is_empty() {
            return self.scan_foreign_macro_call(path.name(), input);
        }

        let tokens = input.inner();
        let call_site = self.package.scopes[self.scope].macro_call_site.unwrap_or(self.scope);
        for definition in local_macros {
            self.refer_to_rules(definition, &tokens, call_site, path.name_offset());
            self.splice_call(definition, &tokens, call_site, path.name_offset());
        }
        if input.kind == TokenKind::Braces {
            self.scan_block(input);
        } else {
            self.scoped(|this| this.scan_arguments(input));
        }
        ExprValue::unknown()
    }

    fn scan_foreign_macro_call(&mut self, name: &str, input: &Token<'s>) -> ExprValue {
        // These macros do not run their input.
        if matches!(name, "stringify" | "quote" | "quote_spanned" | "parse_quote" | "cfg") {
            return ExprValue::default();
        }
        if input.kind == TokenKind::Braces {
            self.scan_block(input);
            return ExprValue::unknown();
        }

        let values = self.scoped(|this| this.scan_arguments(input));
        match name.trim_start_matches("debug_") {
            "vec" | "dbg" if !values.is_empty() => ExprValue::any_of(values),
            // None of these gives a value of the package's types.
            "assert_eq" | "assert_ne" | "matches" | "format" | "concat" | "panic" | "todo"
            | "unreachable" | "unimplemented" | "bail" => ExprValue::default(),
            _ => ExprValue::unknown(),
        }
    }

    /// Refers to each rule of the macro that `input` may match.
    pub(super) fn refer_to_rules(
        &mut self,
        definition: Id<MacroDef>,
        input: &[Token],
        call_site: Id<Scope>,
        offset: usize,
    ) {
        let rules = self.package.macros[definition].rules.inner_tokens();
        for transcriber_index in matching_rules(&rules, input) {
            let rule = Reachable::MacroRule(MacroRule { definition, transcriber_index, call_site });
            self.refer_to(rule.clone(), offset);
            self.add_step(StepAction::Call(rule), offset);
        }
    }
}
