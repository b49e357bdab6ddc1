//! The skill's section of commands, in as much detail as there is room for.

use super::arguments::argument_lines;
use super::prose::{full_description, one_line, summary};
use super::usage::usage_line;
use crate::args::AgentFlag;
use crate::call::Danger;
use crate::describe::catalog::{self, CatalogEntry};
use crate::describe::skill::call_syntax::CallSyntax;
use std::fmt::Write as _;

/// About the 5,000 tokens that the format recommends for a whole skill.
const MAX_DETAILED_BYTES: usize = 16_000;

/// The most detailed form of the section that fits in `max_lines`.
pub(super) fn render(
    syntax: &CallSyntax,
    entries: &[CatalogEntry<'_>],
    max_lines: usize,
) -> String {
    let detailed = detailed_list(syntax, entries);
    if detailed.len() <= MAX_DETAILED_BYTES && detailed.lines().count() <= max_lines {
        return detailed;
    }
    let brief = brief_list(syntax, entries);
    if brief.lines().count() <= max_lines {
        return brief;
    }
    names_only_list(syntax, entries)
}

/// A subsection for each command, and for each group that declares arguments.
fn detailed_list(syntax: &CallSyntax, entries: &[CatalogEntry<'_>]) -> String {
    let mut text = String::from("## Commands\n");
    for (entry, descendants) in catalog::with_descendants(entries) {
        let arguments = argument_lines(entry, descendants);
        if entry.is_runnable() {
            let _ = write!(text, "\n### `{}`\n", usage_line(syntax, entry));
            let _ = write!(text, "\n{}\n", description(syntax, entry));
        } else if !arguments.is_empty() {
            let group = one_line(&syntax.line_to(entry));
            let _ = write!(text, "\n### Arguments of every command of `{group}`\n");
        }
        if !arguments.is_empty() {
            let _ = write!(text, "\n{}\n", arguments.join("\n"));
        }
    }
    text
}

/// The paragraph under a command's heading.
fn description(syntax: &CallSyntax, entry: &CatalogEntry<'_>) -> String {
    let mut parts = vec![format!("**{}.**", labels(syntax, entry))];
    parts.push(full_description(entry.command()));
    if let Some(keys) = entry.result_keys_sentence() {
        parts.push(keys);
    }
    parts.extend(entry.declarations.notes());
    one_line(&parts.join(" "))
}

/// A line for each command, without its options.
fn brief_list(syntax: &CallSyntax, entries: &[CatalogEntry<'_>]) -> String {
    let mut text = shortened_heading(syntax, "Their options are not shown here.");
    for entry in entries.iter().filter(|entry| entry.is_runnable()) {
        let usage = usage_line(syntax, entry);
        let labels = labels(syntax, entry);
        let summary = summary(entry.command());
        let notes = one_line(&entry.declarations.notes().join(" "));
        let line = format!("- `{usage}` ({labels}) {summary} {notes}");
        let _ = writeln!(text, "{}", line.trim_end());
    }
    text
}

/// A line of command names for each danger, and for each fact that changes how to call a command.
fn names_only_list(syntax: &CallSyntax, entries: &[CatalogEntry<'_>]) -> String {
    let mut text = shortened_heading(syntax, "Only their names are shown here.");
    let mut push_line = |label: &str, applies_to: &dyn Fn(&CatalogEntry<'_>) -> bool| {
        let names: Vec<_> = entries
            .iter()
            .filter(|entry| entry.is_runnable() && applies_to(entry))
            .map(|entry| format!("`{}`", one_line(&syntax.typed_route(entry).join(" "))))
            .collect();
        if !names.is_empty() {
            let _ = writeln!(text, "- {label}: {}", names.join(", "));
        }
    };

    for danger in [Danger::Safe, Danger::Mutating, Danger::Destructive] {
        push_line(danger.name(), &|entry| entry.facts.danger() == danger);
    }
    push_line("destructive with a switch", &|entry| entry.facts.has_destructive_switch);
    push_line("for a person", &|entry| entry.facts.requires_person);
    push_line("with the flags from above first", &|entry| {
        syntax.flags_to_put_first(entry).is_some()
    });
    text
}

/// The heading of a list that leaves something out. `omission` is a sentence that says what.
fn shortened_heading(syntax: &CallSyntax, omission: &str) -> String {
    let flag = syntax.flag(AgentFlag::Schema).unwrap_or_else(|| "--help".to_owned());
    format!("## Commands\n\n{omission} Ask a command for its `{flag}` before you use it.\n\n")
}

/// The command's danger, and each way in which the command differs from what the guide teaches.
fn labels(syntax: &CallSyntax, entry: &CatalogEntry<'_>) -> String {
    let facts = &entry.facts;
    let mut labels = vec![facts.danger().name().to_owned()];
    if facts.requires_person {
        labels.push("for a person".to_owned());
    }
    // Every command of an adopted program prints for itself.
    if facts.is_raw() && !syntax.is_adopted {
        labels.push("prints for itself".to_owned());
    }
    if facts.is_list() {
        labels.push("returns a list".to_owned());
    }
    if facts.requires_cwd {
        labels.push("needs `--cwd`".to_owned());
    }
    // The guide already says that a destructive command has a preview.
    if facts.has_preview() && facts.danger() == Danger::Mutating {
        labels.push("`--dry-run` previews it".to_owned());
    }

    for flag in [AgentFlag::Cwd, AgentFlag::Json, AgentFlag::Schema] {
        if let Some(flag) = syntax.flag_to_leave_out(entry, flag) {
            labels.push(format!("leave out `{flag}`"));
        }
    }
    if let Some(flags) = syntax.flags_to_put_first(entry) {
        labels.push(format!("put {flags} first, before the command"));
    }
    if entry.needs_options_first() {
        labels.push("put every option before the values".to_owned());
    }
    labels.join("; ")
}
