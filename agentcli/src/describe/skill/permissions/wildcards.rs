//! Rules as globs, for the hosts that match the text of a line rather than its words.
//!
//! A name that needs shell quotes can be typed in many ways, and its punctuation may mean something
//! to the host. So no rule allows such a name, and a rule that asks about it matches only its
//! letters and digits.

use super::pattern::{Continuation, Interruption, LinePattern, WordChoices};
use super::rules::PermissionRules;
use crate::text::needs_no_quotes;

/// The text that each allowed line begins with.
pub(super) fn allowed_prefixes(rules: &PermissionRules) -> Vec<String> {
    let mut prefixes = Vec::new();
    for words in &rules.allow {
        let mut words = words.clone();
        for choices in &mut words {
            choices.retain(|name| can_be_matched_literally(name));
        }
        prefixes.extend(all_combinations(&words));
    }
    prefixes
}

/// Whether `name` needs no quotes, given that the letters and digits of any script need none.
fn can_be_matched_literally(name: &str) -> bool {
    needs_no_quotes(&name.replace(char::is_alphanumeric, "a"))
}

/// `pattern` as globs, in which `*` is any text. A final ` *` stands for any arguments, or none.
pub(super) fn globs(pattern: &LinePattern) -> Vec<String> {
    let mut words: Vec<_> = pattern.start.iter().map(|choices| name_globs(choices)).collect();
    match &pattern.continuation {
        Continuation::Anything => words.push(single_choice("*")),
        Continuation::WithFlag(flag) => words.push(single_choice(&format!("*{flag}*"))),
        Continuation::Interrupted { by, later_subcommand } => {
            match by {
                Interruption::Option(_) => words.push(single_choice("-*")),
                Interruption::Value => words.push(single_choice("*")),
            }
            if let Some(subcommand) = later_subcommand {
                words.push(name_globs(subcommand));
                words.push(single_choice("*"));
            }
        }
    }
    all_combinations(&words)
}

fn single_choice(glob: &str) -> WordChoices {
    vec![glob.to_owned()]
}

fn name_globs(names: &[String]) -> WordChoices {
    names.iter().map(|name| name_glob(name)).collect()
}

/// A glob that matches `name` however it is quoted. For `a b` that is `*a*b*`.
fn name_glob(name: &str) -> String {
    if needs_no_quotes(name) {
        return name.to_owned();
    }
    let mut glob = String::from("*");
    for part in name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()) {
        glob.push_str(part);
        glob.push('*');
    }
    glob
}

/// Every line that has one of the choices for each word.
fn all_combinations(words: &[WordChoices]) -> Vec<String> {
    let Some((first_word, later_words)) = words.split_first() else { return Vec::new() };
    let mut lines = first_word.clone();
    for choices in later_words {
        let mut longer_lines = Vec::new();
        for line in &lines {
            longer_lines.extend(choices.iter().map(|choice| format!("{line} {choice}")));
        }
        lines = longer_lines;
    }
    lines
}
