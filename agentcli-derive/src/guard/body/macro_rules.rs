//! Picks the rules of a `macro_rules!` that a call may match, without fully matching its input.

use crate::guard::source::Token;

/// The rules that `input` may match, each as the position in `definition` of the group after its
/// `=>`. Only the literal tokens at the start of a rule's matcher can rule it out.
pub(super) fn matching_rules(definition: &[Token], input: &[Token]) -> Vec<usize> {
    // Input that an outer macro passes on, as in `inner!($x)`, could be anything.
    let is_input_unknown = input.first().is_some_and(|token| token.text.starts_with('$'));

    let mut rules = Vec::new();
    for (index, window) in definition.windows(3).enumerate() {
        let [matcher, arrow, _transcriber] = window else { continue };
        if !arrow.is("=>") {
            continue;
        }
        let transcriber_index = index + 2;
        if is_input_unknown {
            rules.push(transcriber_index);
            continue;
        }
        match compare(&matcher.inner(), input) {
            RuleMatch::Impossible => {}
            RuleMatch::Possible => rules.push(transcriber_index),
            RuleMatch::Certain => {
                // The compiler uses the first rule that matches, so no later rule can apply.
                rules.push(transcriber_index);
                break;
            }
        }
    }
    rules
}

enum RuleMatch {
    Impossible,
    Possible,
    Certain,
}

fn compare(matcher: &[Token], input: &[Token]) -> RuleMatch {
    for (index, expected) in matcher.iter().enumerate() {
        let is_literal = !expected.text.starts_with('$') && !expected.is_group();
        if !is_literal {
            return RuleMatch::Possible;
        }
        if !input.get(index).is_some_and(|token| token.is(expected.text)) {
            return RuleMatch::Impossible;
        }
    }
    if input.len() == matcher.len() { RuleMatch::Certain } else { RuleMatch::Impossible }
}

/// Whether a segment of a path stands for something that the macro's caller gives.
pub(super) fn is_metavariable(segment: &str) -> bool {
    segment.starts_with('$') && segment != "$crate"
}
