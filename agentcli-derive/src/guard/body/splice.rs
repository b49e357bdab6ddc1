//! Paths that a macro's rule puts together from the caller's words, as in `$crate::$name`.
//!
//! Input is not matched against the rule, so any word may stand for any variable.

use super::{Scanner, macros::rules_for};
use crate::guard::{
    MAX_NESTING,
    index::{Id, Macro, Scope},
    source::{Cursor, Path, Token},
};

/// Each variable in a path multiplies the ways to complete it.
const MAX_COMPLETIONS: usize = 4096;

/// One call in the body that is being read, followed through the macros that it leads to.
pub(super) struct Call {
    site: Id<Scope>,
    at: usize,
    /// The rules that have had its words. A macro may call itself.
    spliced: Vec<(Id<Macro>, usize)>,
    depth: usize,
}

impl Call {
    pub(super) fn new(site: Id<Scope>, at: usize) -> Self {
        Self { site, at, spliced: Vec::new(), depth: 0 }
    }
}

impl Scanner<'_, '_> {
    /// Completes the paths in each rule of the macro that `input` may match.
    pub(super) fn splice(&mut self, id: Id<Macro>, input: &[Token], call: &mut Call) {
        self.splice_words(id, input, &lone_words(input), call);
    }

    fn splice_words(&mut self, id: Id<Macro>, input: &[Token], words: &[Token], call: &mut Call) {
        if words.is_empty() || call.depth > MAX_NESTING {
            return;
        }
        let definition = self.package.macros[id].rules.clone();
        let rules: Vec<_> = definition.tokens().iter().flat_map(Token::inner).collect();
        call.depth += 1;
        for rule in rules_for(&rules, input) {
            if call.spliced.contains(&(id, rule)) {
                continue;
            }
            call.spliced.push((id, rule));
            self.scoped(|this| {
                this.scope = this.package.add_rule_scope(id, this.scope);
                this.splice_rule(&rules[rule], words, call);
            });
        }
        call.depth -= 1;
    }

    fn splice_rule(&mut self, rule: &Token, words: &[Token], call: &mut Call) {
        let mut groups = vec![*rule];
        while let Some(group) = groups.pop() {
            let tokens = group.inner();
            groups.extend(tokens.iter().filter(|token| token.is_group()));
            let mut cursor = Cursor::new(&tokens);
            while cursor.peek().is_some() {
                cursor.until(Token::is_name);
                let path = cursor.path();
                match cursor.rest {
                    [bang, input, ..] if bang.is("!") && input.is_group() => {
                        self.splice_inner_call(&path, &input.inner(), words, call);
                    }
                    // A variable by itself is input, which has been read where it stands.
                    _ if path.segments.len() < 2 => {}
                    _ => {
                        for completed in completions(&path, words) {
                            self.mention(&completed);
                        }
                    }
                }
            }
        }
    }

    /// A macro that a rule calls may be named by the caller's words, and may be handed them.
    fn splice_inner_call(
        &mut self,
        path: &Path,
        input: &[Token],
        words: &[Token],
        call: &mut Call,
    ) {
        let mut called = self.package.resolve_macro(self.scope, &path.segments);
        for completed in completions(path, words) {
            for id in self.package.resolve_macro(self.scope, &completed.segments) {
                self.expand(id, input, call.site, completed.at());
                called.push(id);
            }
        }
        if !input.iter().any(|token| token.text.contains('$')) {
            return;
        }
        // The rule may be in another file, so its own words are reported at the call.
        let mut passed = words.to_vec();
        passed.extend(lone_words(input).into_iter().map(|word| Token { at: call.at, ..word }));
        for id in called {
            self.splice_words(id, input, &passed, call);
        }
    }
}

/// Whether a path's segment stands for something that the macro's caller gives.
pub(super) fn is_variable(segment: &str) -> bool {
    segment.starts_with('$') && segment != "$crate"
}

/// The names in `input` that are no part of a path, a field access or a method call.
fn lone_words<'s>(input: &[Token<'s>]) -> Vec<Token<'s>> {
    let joins = |token: &Token| token.is(".") || token.is("::");
    let mut words = Vec::new();
    for (index, token) in input.iter().enumerate() {
        if !token.is_name() || token.text.starts_with('$') {
            continue;
        }
        if input[..index].last().is_some_and(joins) || input.get(index + 1).is_some_and(joins) {
            continue;
        }
        words.push(*token);
    }
    words
}

/// `path` with a word in place of each variable, in every way. None if it has no variable.
fn completions<'s>(path: &Path<'s>, words: &[Token<'s>]) -> Vec<Path<'s>> {
    if !path.segments.iter().any(|segment| is_variable(segment)) {
        return Vec::new();
    }
    let mut paths = vec![Path { segments: path.segments.clone(), ..Path::default() }];
    for (index, segment) in path.segments.iter().enumerate() {
        if !is_variable(segment) {
            continue;
        }
        let pairs = paths.iter().flat_map(|path| words.iter().map(move |word| (path, word)));
        let filled = pairs.map(|(path, word)| with_word(path, index, word));
        paths = filled.take(MAX_COMPLETIONS).collect();
    }
    paths
}

/// What it leads to is reported at the word.
fn with_word<'s>(path: &Path<'s>, index: usize, word: &Token<'s>) -> Path<'s> {
    let mut segments = path.segments.clone();
    segments[index] = word.text;
    Path { segments, offsets: vec![word.at], generics: Vec::new() }
}
