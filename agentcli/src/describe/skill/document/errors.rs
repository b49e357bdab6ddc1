//! The skill's section of errors: the codes that the author declares, and which commands give them.

use super::prose::{one_line, sentence};
use crate::describe::catalog::CatalogEntry;
use crate::describe::skill::call_syntax::CallSyntax;
use crate::error::DeclaredCode;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;

/// The most lines that the list of errors may take, since the commands need the other lines.
const MAX_LINES: usize = 150;

/// An error that the author has declared, and where.
struct ListedError<'a> {
    error: &'static DeclaredCode,
    /// The outermost commands that have the error. Their descendants are not listed.
    commands: Vec<&'a CatalogEntry<'a>>,
}

/// The section, which is empty if the author declares no error.
pub(super) fn render(syntax: &CallSyntax, entries: &[CatalogEntry<'_>]) -> String {
    let errors = collect_errors(entries);
    if errors.is_empty() {
        return String::new();
    }

    let mut text = String::from("## Errors\n\nThe program has these values of `error.code`.");
    if errors.iter().any(|listed| listed.error.exit.is_custom()) {
        text.push_str(" After an exit from 79 to 125, work may be half done.");
    }
    let mut list = detailed_list(syntax, &errors);
    if list.lines().count() > MAX_LINES {
        list = brief_list(&errors);
    }
    format!("{text}\n{list}\n")
}

/// Each declared error once, in the order of first appearance.
fn collect_errors<'a>(entries: &'a [CatalogEntry<'a>]) -> Vec<ListedError<'a>> {
    let mut errors: Vec<ListedError<'a>> = Vec::new();
    for entry in entries {
        for error in entry.facts.error_codes() {
            let Some(listed) = errors.iter_mut().find(|listed| listed.error == error) else {
                errors.push(ListedError { error, commands: vec![entry] });
                continue;
            };
            if !listed.commands.iter().any(|command| entry.is_within(command)) {
                listed.commands.push(entry);
            }
        }
    }
    errors
}

/// A line for each error, in groups by the commands that give the error.
fn detailed_list(syntax: &CallSyntax, errors: &[ListedError<'_>]) -> String {
    let mut lines_by_commands: BTreeMap<String, String> = BTreeMap::new();
    for listed in errors {
        let DeclaredCode { code, exit, description } = listed.error;
        let line = format!("- `{code}` (exit {}) {}", exit.code(), sentence(description));
        let names: Vec<_> =
            listed.commands.iter().map(|entry| command_name(syntax, entry)).collect();
        let lines = lines_by_commands.entry(names.join(", ")).or_default();
        let _ = writeln!(lines, "{}", line.trim_end());
    }

    let mut text = String::new();
    for (commands, lines) in lines_by_commands {
        // The errors of the whole program sort first, and need no heading.
        if !commands.is_empty() {
            let _ = write!(text, "\nOnly from {commands}:\n");
        }
        let _ = write!(text, "\n{lines}");
    }
    text
}

/// How a heading names the command. The name is empty if `entry` stands for the whole program.
fn command_name(syntax: &CallSyntax, entry: &CatalogEntry<'_>) -> String {
    if syntax.typed_route(entry).is_empty() {
        return String::new();
    }
    format!("`{}`", one_line(&syntax.line_to(entry)))
}

/// A line for each exit, with the codes alone.
fn brief_list(errors: &[ListedError<'_>]) -> String {
    let mut codes_by_exit: BTreeMap<u8, BTreeSet<&str>> = BTreeMap::new();
    for ListedError { error, .. } in errors {
        codes_by_exit.entry(error.exit.code()).or_default().insert(error.code);
    }

    let mut text = String::from("A command's schema says what each means.\n\n");
    for (exit, codes) in codes_by_exit {
        let codes: Vec<_> = codes.into_iter().collect();
        let _ = writeln!(text, "- Exit {exit}: `{}`", codes.join("`, `"));
    }
    text
}
