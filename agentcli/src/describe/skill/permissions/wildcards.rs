//! Rules for the hosts that match the text of a line, and not its words.
//!
//! A name that needs quotes can be typed in many ways, and its marks may mean something to the host.
//! So it is never allowed, and it is asked about by its letters and digits alone.

use super::rules::{Interruption, Names, Pattern, Rest, Rules};
use crate::text::needs_no_quotes;

/// How each allowed line begins.
pub(super) fn allowed_starts(rules: &Rules) -> Vec<String> {
    let is_literal = |name: &str| needs_no_quotes(&name.replace(char::is_alphanumeric, "a"));
    let literal = |names: &Names| names.iter().filter(|name| is_literal(name)).cloned().collect();
    rules.allow.iter().flat_map(|words| lines(words.iter().map(literal))).collect()
}

/// `pattern` as globs, in which `*` is any text. A final ` *` stands for any arguments, or none.
pub(super) fn globs(pattern: &Pattern) -> Vec<String> {
    let word = |names: &Names| names.iter().map(|name| glob_of(name)).collect::<Names>();
    let fixed = |text: &str| vec![text.to_owned()];
    let mut words: Vec<_> = pattern.start.iter().map(word).collect();
    match &pattern.rest {
        Rest::Anything => words.push(fixed("*")),
        Rest::Flag(flag) => words.push(fixed(&format!("*{flag}*"))),
        Rest::Interrupted { by, later } => {
            words.push(fixed(match by {
                Interruption::Option(_) => "-*",
                Interruption::Value => "*",
            }));
            if let Some(later) = later {
                words.extend([word(later), fixed("*")]);
            }
        }
    }
    lines(words)
}

fn glob_of(name: &str) -> String {
    if needs_no_quotes(name) {
        return name.to_owned();
    }
    let parts = name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    parts.fold("*".to_owned(), |glob, part| glob + part + "*")
}

/// Every line that has one spelling of each word.
fn lines(words: impl IntoIterator<Item = Names>) -> Vec<String> {
    let mut words = words.into_iter();
    let mut lines = words.next().unwrap_or_default();
    for names in words {
        let mut longer = Vec::new();
        for line in &lines {
            longer.extend(names.iter().map(|name| format!("{line} {name}")));
        }
        lines = longer;
    }
    lines
}
