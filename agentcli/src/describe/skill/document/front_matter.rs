//! The YAML at the top of a skill, which an agent reads to decide whether it needs the skill.

use super::prose::{escape_shell_triggers, one_line, summary};
use crate::describe::catalog::CatalogEntry;
use crate::describe::skill::call_syntax::CallSyntax;
use std::fmt::Write as _;

/// The format's limit, in characters.
const MAX_DESCRIPTION: usize = 1024;

pub(super) fn render(
    skill_name: &str,
    syntax: &CallSyntax,
    entries: &[CatalogEntry<'_>],
) -> String {
    let name = if needs_quotes(skill_name) { quote(skill_name) } else { skill_name.to_owned() };

    let mut text = String::from("---\n");
    let _ = writeln!(text, "name: {name}");
    let _ = writeln!(text, "description: {}", quote(&description(syntax, entries)));
    text.push_str("metadata:\n  generator: agentcli\n");
    if let Some(version) = syntax.start_entry(entries).command().get_version() {
        let _ = writeln!(text, "  version: {}", quote(&one_line(version)));
    }
    text + "---\n\n"
}

/// What the program does and when to use it, with as much about its commands as fits.
fn description(syntax: &CallSyntax, entries: &[CatalogEntry<'_>]) -> String {
    let mut names = Vec::new();
    let mut names_with_summaries = Vec::new();
    for entry in entries {
        let route = syntax.typed_route(entry);
        if !entry.is_runnable() || route.is_empty() {
            continue;
        }
        let name = one_line(&route.join(" "));
        names_with_summaries.push(match summary(entry.command()).trim_end_matches('.') {
            "" => name.clone(),
            summary => format!("{name} ({summary})"),
        });
        names.push(name);
    }

    let purpose = purpose(syntax, entries);
    let mut text = with_commands(&purpose, &names_with_summaries, "; ");
    if text.chars().count() > MAX_DESCRIPTION {
        text = shorten(&with_commands(&purpose, &names, ", "), MAX_DESCRIPTION);
    }
    // The upload of a skill is refused if its description has an angle bracket.
    text.replace('<', "‹").replace('>', "›")
}

/// What the program does, and when to use it.
fn purpose(syntax: &CallSyntax, entries: &[CatalogEntry<'_>]) -> String {
    let start = syntax.line(&[]);
    let program = one_line(if start.is_empty() { &syntax.program_name } else { &start });
    let about = shorten(&summary(syntax.start_entry(entries).command()), MAX_DESCRIPTION / 2);
    if about.is_empty() {
        format!("Use before running `{program}`.")
    } else {
        format!("{about} Use when a task calls for that, or before running `{program}`.")
    }
}

fn with_commands(purpose: &str, commands: &[String], separator: &str) -> String {
    if commands.is_empty() {
        return escape_shell_triggers(purpose);
    }
    escape_shell_triggers(&format!("{purpose} Commands: {}.", commands.join(separator)))
}

/// Cuts `text` to at most `max_chars` characters, between two words if possible.
fn shorten(text: &str, max_chars: usize) -> String {
    const ELLIPSIS: &str = " ...";

    if text.chars().count() <= max_chars {
        return text.to_owned();
    }
    let mut start: String = text.chars().take(max_chars - ELLIPSIS.len()).collect();
    if let Some(last_space) = start.rfind(' ') {
        start.truncate(last_space);
    }
    start + ELLIPSIS
}

/// Whether YAML may read `skill_name` as a number, a boolean or null.
fn needs_quotes(skill_name: &str) -> bool {
    const KEYWORDS: [&str; 9] = ["true", "false", "yes", "no", "on", "off", "null", "y", "n"];
    !skill_name.starts_with(|c: char| c.is_ascii_alphabetic()) || KEYWORDS.contains(&skill_name)
}

/// `text` as a YAML string. The reference validator ends the front matter at any `---`, even
/// inside a string, so that is escaped too.
fn quote(text: &str) -> String {
    let escaped = text.replace('\\', r"\\").replace('"', r#"\""#).replace("---", r"-\x2D\x2D");
    format!("\"{escaped}\"")
}
