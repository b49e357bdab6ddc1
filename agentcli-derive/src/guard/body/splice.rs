//! Follows the paths that a macro's rule puts together from its caller's words.
//!
//! With the rule `($f:ident) => { $crate::$f() }`, the call `m!(enter)` runs `crate::enter`, though
//! neither the rule nor the call names that path. The input is not matched against the rule, so
//! every word of the input is tried in place of every metavariable.

use super::Scanner;
use super::macro_rules::{is_metavariable, matching_rules};
use crate::guard::MAX_NESTING;
use crate::guard::index::{Id, MacroDef, Scope};
use crate::guard::source::{Cursor, Token, WrittenPath};

/// Each metavariable in a path multiplies the ways to complete it.
const MAX_COMPLETIONS: usize = 4096;

/// One macro call in the body, while it is followed through the macros that it leads to.
struct SplicedCall {
    call_site: Id<Scope>,
    offset: usize,
    /// The rules that have been visited, by their transcriber's index. A macro may call itself.
    visited_rules: Vec<(Id<MacroDef>, usize)>,
    depth: usize,
}

impl Scanner<'_, '_> {
    /// Completes the paths in each rule of the macro that `input` may match.
    pub(super) fn splice_call(
        &mut self,
        definition: Id<MacroDef>,
        input: &[Token],
        call_site: Id<Scope>,
        offset: usize,
    ) {
        let mut call = SplicedCall { call_site, offset, visited_rules: Vec::new(), depth: 0 };
        self.splice_macro(definition, input, &standalone_words(input), &mut call);
    }

    /// `input` selects the rules, and `words` are tried in place of their metavariables.
    fn splice_macro(
        &mut self,
        definition: Id<MacroDef>,
        input: &[Token],
        words: &[Token],
        call: &mut SplicedCall,
    ) {
        if words.is_empty() || call.depth > MAX_NESTING {
            return;
        }
        let rules = self.package.macros[definition].rules.clone();
        let tokens = rules.inner_tokens();
        call.depth += 1;
        for transcriber_index in matching_rules(&tokens, input) {
            if call.visited_rules.contains(&(definition, transcriber_index)) {
                continue;
            }
            call.visited_rules.push((definition, transcriber_index));
            self.scoped(|this| {
                this.scope = this.package.add_macro_rule_scope(definition, this.scope);
                this.splice_rule(&tokens[transcriber_index], words, call);
            });
        }
        call.depth -= 1;
    }

    /// Visits every path in `transcriber`, however deeply it is nested in groups.
    fn splice_rule(&mut self, transcriber: &Token, words: &[Token], call: &mut SplicedCall) {
        let mut pending_groups = vec![*transcriber];
        while let Some(group) = pending_groups.pop() {
            let tokens = group.inner();
            pending_groups.extend(tokens.iter().filter(|token| token.is_group()));

            let mut cursor = Cursor::new(&tokens);
            while !cursor.is_at_end() {
                cursor.take_until(Token::is_name);
                let path = cursor.take_path();
                match cursor.remaining {
                    [bang, input, ..] if bang.is("!") && input.is_group() => {
                        self.splice_inner_call(&path, &input.inner(), words, call);
                    }
                    // A metavariable by itself is input, which is scanned where the caller wrote
                    // it.
                    _ if path.segments.len() < 2 => {}
                    _ => {
                        for completed in completions(&path, words) {
                            self.use_spliced_path(&completed);
                        }
                    }
                }
            }
        }
    }

    /// Follows a macro call inside a rule. The caller's words may name that macro, and may be
    /// passed on to it.
    fn splice_inner_call(
        &mut self,
        path: &WrittenPath,
        input: &[Token],
        words: &[Token],
        call: &mut SplicedCall,
    ) {
        let mut inner_macros = self.package.resolve_macro(self.scope, &path.segments);
        for completed in completions(path, words) {
            for definition in self.package.resolve_macro(self.scope, &completed.segments) {
                self.refer_to_rules(definition, input, call.call_site, completed.name_offset());
                inner_macros.push(definition);
            }
        }

        let passes_words_on = input.iter().any(|token| token.text.contains('$'));
        if !passes_words_on {
            return;
        }
        let mut inner_words = words.to_vec();
        for word in standalone_words(input) {
            // The rule may be in another file, so its own words are reported at the outer call.
            inner_words.push(Token { start: call.offset, ..word });
        }
        for definition in inner_macros {
            self.splice_macro(definition, input, &inner_words, call);
        }
    }
}

/// The names in `input` that are no part of a path, a field access or a method call.
fn standalone_words<'s>(input: &[Token<'s>]) -> Vec<Token<'s>> {
    let is_connector = |token: &Token| token.is(".") || token.is("::");
    let mut words = Vec::new();
    for (index, token) in input.iter().enumerate() {
        if !token.is_name() || token.text.starts_with('$') {
            continue;
        }
        let follows_connector = input[..index].last().is_some_and(is_connector);
        let precedes_connector = input.get(index + 1).is_some_and(is_connector);
        if !follows_connector && !precedes_connector {
            words.push(*token);
        }
    }
    words
}

/// Every way to put one of `words` in place of each metavariable in `path`. A path without a
/// metavariable has no completions.
fn completions<'s>(path: &WrittenPath<'s>, words: &[Token<'s>]) -> Vec<WrittenPath<'s>> {
    if !path.segments.iter().any(|segment| is_metavariable(segment)) {
        return Vec::new();
    }
    let mut paths = vec![WrittenPath { segments: path.segments.clone(), ..WrittenPath::default() }];
    for (index, segment) in path.segments.iter().enumerate() {
        if is_metavariable(segment) {
            paths = paths
                .iter()
                .flat_map(|path| words.iter().map(move |word| replace_segment(path, index, word)))
                .take(MAX_COMPLETIONS)
                .collect();
        }
    }
    paths
}

/// The new path has only the word's offset, so that whatever it leads to is reported at the word.
fn replace_segment<'s>(path: &WrittenPath<'s>, index: usize, word: &Token<'s>) -> WrittenPath<'s> {
    let mut segments = path.segments.clone();
    segments[index] = word.text;
    WrittenPath { segments, offsets: vec![word.start], generics: Vec::new() }
}
