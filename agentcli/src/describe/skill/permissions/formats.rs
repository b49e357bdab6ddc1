//! The rules in each host's syntax. `tests/hosts` installs these files in the real hosts.

use super::pattern::{Continuation, Interruption, LinePattern};
use super::rules::PermissionRules;
use super::wildcards::{allowed_prefixes, globs};
use crate::text::is_unprintable;
use serde_json::json;
use std::collections::HashSet;
use std::fmt::Write as _;

/// Claude Code's settings, as JSON.
pub(super) fn claude(rules: &PermissionRules) -> String {
    let mut allow = Vec::new();
    for prefix in allowed_prefixes(rules) {
        allow.push(format!("Bash({prefix} *)"));
    }

    let mut ask = Vec::new();
    for glob in globs_to_ask_about(rules) {
        ask.push(format!("Bash({glob})"));
        // Claude Code lets a final ` *` match no arguments only if the glob has no other wildcard.
        if let Some(without_arguments) = glob.strip_suffix(" *")
            && without_arguments.contains('*')
        {
            ask.push(format!("Bash({without_arguments})"));
        }
    }
    format!("{:#}\n", json!({"permissions": {"allow": allow, "ask": ask}}))
}

/// Codex's rules, as Starlark.
///
/// No rule allows a command, since Codex would then run the command outside its sandbox. Inside the
/// sandbox, Codex runs a command without asking anyway.
pub(super) fn codex(rules: &PermissionRules) -> String {
    let mut text = "# Codex runs the other commands in its sandbox, without asking.\n".to_owned();
    for prefix in without_repeats(rules.ask.iter().filter_map(codex_prefix)) {
        let _ = writeln!(text, "prefix_rule(pattern = [{prefix}], decision = \"prompt\")");
    }
    text
}

/// The items of a Codex pattern. Codex matches whole words at the start of a line, and has no
/// wildcards, so it cannot look for a flag at any position.
fn codex_prefix(pattern: &LinePattern) -> Option<String> {
    let mut words: Vec<_> = pattern.start.iter().map(|choices| codex_word(choices)).collect();
    match &pattern.continuation {
        Continuation::WithFlag(_) => return None,
        Continuation::Anything | Continuation::Interrupted { by: Interruption::Value, .. } => {}
        Continuation::Interrupted { by: Interruption::Option(options), .. } => {
            words.push(codex_word(options));
        }
    }
    Some(words.join(", "))
}

/// A string, or a list of strings if the word has several `choices`.
fn codex_word(choices: &[String]) -> String {
    let choices = without_repeats(choices.iter().map(|choice| quote(choice)));
    match &choices[..] {
        [choice] => choice.clone(),
        _ => format!("[{}]", choices.join(", ")),
    }
}

/// Gemini's policy, as TOML.
pub(super) fn gemini(rules: &PermissionRules) -> String {
    const RULE_START: &str = "[[rule]]\ntoolName = \"run_shell_command\"";

    let mut tables = Vec::new();
    let prefixes: Vec<_> = allowed_prefixes(rules).iter().map(|prefix| quote(prefix)).collect();
    if !prefixes.is_empty() {
        // The rule that allows has the lowest priority, so that the person's other rules win.
        tables.push(format!(
            "{RULE_START}\ncommandPrefix = [{}]\ndecision = \"allow\"\npriority = 0\n\
             modes = [\"default\", \"autoEdit\"]\n",
            indented_items(&prefixes, "")
        ));
    }
    for glob in globs_to_ask_about(rules) {
        // A rule that asks has the highest priority, so that it wins over a broad rule that allows.
        let regex = gemini_regex(&glob);
        tables.push(format!(
            "{RULE_START}\ncommandRegex = '{regex}'\ndecision = \"ask_user\"\npriority = 999\n"
        ));
    }
    tables.join("\n")
}

/// `glob` as a regex. The regex has no groups, since Gemini drops a rule with a group that it
/// thinks could be slow.
fn gemini_regex(glob: &str) -> String {
    // Gemini matches against the call's arguments as JSON, where a `"` ends the command line.
    const END_OF_WORD: &str = r#"[\s"]"#;

    match glob.strip_suffix(" *") {
        Some(start) => glob_to_regex(start) + END_OF_WORD,
        None => glob_to_regex(glob.trim_end_matches('*')),
    }
}

fn glob_to_regex(glob: &str) -> String {
    let mut regex = String::new();
    for c in glob.chars() {
        match c {
            '*' => regex.push_str(r"[^\x00]*"),
            ' ' => regex.push_str(r"\s+"),
            '.' | '+' => regex.extend(['\\', c]),
            _ => regex.push(c),
        }
    }
    regex
}

/// opencode's settings, as JSON.
///
/// The last rule that matches wins, so the text is written by hand to keep the order of the keys.
/// Under the key `bash`, the rules would replace a person's `"bash": "ask"`. Under `bash*` they are
/// added to it.
pub(super) fn opencode(rules: &PermissionRules) -> String {
    let mut members = Vec::new();
    for prefix in allowed_prefixes(rules) {
        members.push(format!("{}: \"allow\"", quote(&format!("{prefix} *"))));
    }
    for glob in globs_to_ask_about(rules) {
        members.push(format!("{}: \"ask\"", quote(&glob)));
    }
    format!(
        "{{\n  \"permission\": {{\n    \"bash*\": {{{}}}\n  }}\n}}\n",
        indented_items(&members, "    ")
    )
}

fn globs_to_ask_about(rules: &PermissionRules) -> Vec<String> {
    without_repeats(rules.exceptions.iter().chain(&rules.ask).flat_map(globs))
}

/// Keeps the first of each of `texts`, in order.
fn without_repeats(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut unique = Vec::new();
    for text in texts {
        if seen.insert(text.clone()) {
            unique.push(text);
        }
    }
    unique
}

/// The text between a pair of brackets, with one item to a line. `margin` is the indentation of the
/// closing bracket.
fn indented_items(items: &[String], margin: &str) -> String {
    if items.is_empty() {
        return String::new();
    }
    let lines: Vec<_> = items.iter().map(|item| format!("{margin}  {item}")).collect();
    format!("\n{}\n{margin}", lines.join(",\n"))
}

/// `text` as a string literal that JSON, TOML and Starlark read alike, and that is safe to print on
/// a terminal.
fn quote(text: &str) -> String {
    let mut literal = String::new();
    for c in serde_json::Value::from(text).to_string().chars() {
        if is_unprintable(c) {
            let _ = write!(literal, "\\u{:04x}", u32::from(c));
        } else {
            literal.push(c);
        }
    }
    literal
}
