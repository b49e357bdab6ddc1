//! Each host's file of rules. `tests/hosts` installs them in the real hosts.

use super::rules::{Interruption, Names, Pattern, Rest, Rules};
use super::wildcards::{allowed_starts, globs};
use crate::text::is_unprintable;
use serde_json::json;
use std::collections::HashSet;
use std::fmt::Write as _;

pub(super) fn claude(rules: &Rules) -> String {
    let rule = |glob: &str| format!("Bash({glob})");
    let allow: Vec<_> =
        allowed_starts(rules).iter().map(|start| rule(&format!("{start} *"))).collect();
    let mut ask = Vec::new();
    for glob in asked_globs(rules) {
        ask.push(rule(&glob));
        // A final ` *` matches no arguments only where it is the one wildcard.
        if let Some(bare) = glob.strip_suffix(" *").filter(|bare| bare.contains('*')) {
            ask.push(rule(bare));
        }
    }
    format!("{:#}\n", json!({"permissions": {"allow": allow, "ask": ask}}))
}

/// The last rule that matches wins, so the order counts. Under the key `bash`, these would replace
/// the person's own `"bash": "ask"`; under `bash*` they are added to it.
pub(super) fn opencode(rules: &Rules) -> String {
    let rule = |glob: String, action| format!("{}: \"{action}\"", quoted(&glob));
    let allow = allowed_starts(rules).into_iter().map(|start| rule(start + " *", "allow"));
    let ask = asked_globs(rules).into_iter().map(|glob| rule(glob, "ask"));
    format!(
        "{{\n  \"permission\": {{\n    \"bash*\": {{{}}}\n  }}\n}}\n",
        indented(allow.chain(ask), "    ")
    )
}

pub(super) fn gemini(rules: &Rules) -> String {
    const RULE: &str = "[[rule]]\ntoolName = \"run_shell_command\"";
    let mut tables = Vec::new();
    let starts = allowed_starts(rules);
    if !starts.is_empty() {
        // The lowest priority, so that the person's own rules win.
        tables.push(format!(
            "{RULE}\ncommandPrefix = [{}]\ndecision = \"allow\"\npriority = 0\n\
             modes = [\"default\", \"autoEdit\"]\n",
            indented(starts.iter().map(|start| quoted(start)), "")
        ));
    }
    for glob in asked_globs(rules) {
        // The highest, so that it holds over a broad rule that allows.
        let regex = gemini_regex(&glob);
        tables.push(format!(
            "{RULE}\ncommandRegex = '{regex}'\ndecision = \"ask_user\"\npriority = 999\n"
        ));
    }
    tables.join("\n")
}

/// It is matched against the call's arguments as JSON, where a `"` ends the line. It has no group,
/// since Gemini drops a rule with one that it thinks could be slow.
fn gemini_regex(glob: &str) -> String {
    let (glob, end) = match glob.strip_suffix(" *") {
        Some(start) => (start, r#"[\s"]"#),
        None => (glob.trim_end_matches('*'), ""),
    };
    let mut regex = String::new();
    for c in glob.chars() {
        match c {
            '*' => regex.push_str(r"[^\x00]*"),
            ' ' => regex.push_str(r"\s+"),
            '.' | '+' => regex.extend(['\\', c]),
            _ => regex.push(c),
        }
    }
    regex + end
}

/// It has no rule that allows, since Codex would run that command outside its sandbox. Inside, it
/// runs a command without asking anyway.
pub(super) fn codex(rules: &Rules) -> String {
    let mut text = "# Codex runs the other commands in its sandbox, without asking.\n".to_owned();
    for prefix in without_repeats(rules.ask.iter().filter_map(codex_prefix)) {
        let _ = writeln!(text, "prefix_rule(pattern = [{prefix}], decision = \"prompt\")");
    }
    text
}

/// Codex matches whole words at the start of a line, and has no wildcards.
fn codex_prefix(pattern: &Pattern) -> Option<String> {
    let next = match &pattern.rest {
        Rest::Flag(_) => return None,
        Rest::Anything | Rest::Interrupted { by: Interruption::Value, .. } => None,
        Rest::Interrupted { by: Interruption::Option(options), .. } => Some(options),
    };
    let word = |names: &Names| match &without_repeats(names.iter().map(|name| quoted(name)))[..] {
        [only] => only.clone(),
        all => format!("[{}]", all.join(", ")),
    };
    Some(pattern.start.iter().chain(next).map(word).collect::<Vec<_>>().join(", "))
}

fn asked_globs(rules: &Rules) -> Vec<String> {
    without_repeats(rules.exceptions.iter().chain(&rules.ask).flat_map(globs))
}

fn without_repeats(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.into_iter().filter(|text| seen.insert(text.clone())).collect()
}

/// The inside of a pair of brackets that stand at `margin`, with one item to a line.
fn indented(items: impl IntoIterator<Item = String>, margin: &str) -> String {
    let lines: Vec<_> = items.into_iter().map(|item| format!("{margin}  {item}")).collect();
    if lines.is_empty() { String::new() } else { format!("\n{}\n{margin}", lines.join(",\n")) }
}

/// A string that JSON, TOML and Starlark read alike, and that is safe on a terminal.
fn quoted(text: &str) -> String {
    let mut quoted = String::new();
    for c in serde_json::Value::from(text).to_string().chars() {
        if is_unprintable(c) {
            let _ = write!(quoted, "\\u{:04x}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted
}
