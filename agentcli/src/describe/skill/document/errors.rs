//! The codes that the author declares, under the commands that can give them.

use crate::describe::catalog::Entry;
use crate::describe::skill::call_syntax::Spelling;
use crate::describe::skill::{one_line, sentence};
use crate::error::ErrorCode;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;

/// The commands need the rest of the skill's lines.
const MAX_LINES: usize = 150;

pub(crate) fn write(spelling: &Spelling, entries: &[Entry<'_>]) -> String {
    // Each code is listed once, with the outermost commands that have it.
    let mut owners: Vec<(&ErrorCode, Vec<&Entry<'_>>)> = Vec::new();
    for entry in entries {
        for code in entry.facts.error_codes() {
            match owners.iter_mut().find(|(known, _)| *known == code) {
                Some((_, all)) if all.iter().any(|above| entry.route.starts_with(&above.route)) => {
                }
                Some((_, all)) => all.push(entry),
                None => owners.push((code, vec![entry])),
            }
        }
    }
    if owners.is_empty() {
        return String::new();
    }
    let mut text = String::from("## Errors\n\nThe program has these values of `error.code`.");
    if owners.iter().any(|(code, _)| code.exit.is_custom()) {
        text.push_str(" After an exit from 79 to 125, work may be half done.");
    }
    let detailed = Some(detailed(spelling, &owners)).filter(|all| all.lines().count() <= MAX_LINES);
    text + "\n" + &detailed.unwrap_or_else(|| brief(owners.iter().map(|(code, _)| *code))) + "\n"
}

/// A line for each code.
fn detailed(spelling: &Spelling, owners: &[(&ErrorCode, Vec<&Entry<'_>>)]) -> String {
    let name = |entry: &&Entry<'_>| match spelling.route(entry) {
        [] => String::new(),
        route => format!("`{}`", one_line(&spelling.line(route.iter().map(String::as_str)))),
    };
    let mut lists = BTreeMap::<_, String>::new();
    for (ErrorCode { code, exit, description }, entries) in owners {
        let line = format!("- `{code}` (exit {}) {}", exit.code(), sentence(description));
        let list =
            lists.entry(entries.iter().map(name).collect::<Vec<_>>().join(", ")).or_default();
        let _ = writeln!(list, "{}", line.trim_end());
    }
    let section = |(names, list): (String, _)| match &*names {
        "" => format!("\n{list}"),
        _ => format!("\nOnly from {names}:\n\n{list}"),
    };
    lists.into_iter().map(section).collect()
}

/// A line for each exit.
fn brief<'a>(codes: impl Iterator<Item = &'a ErrorCode>) -> String {
    let mut by_exit = BTreeMap::<_, BTreeSet<_>>::new();
    for code in codes {
        by_exit.entry(code.exit.code()).or_default().insert(code.code);
    }
    let mut text = String::from("A command's schema says what each means.\n\n");
    for (exit, codes) in by_exit {
        let _ = writeln!(text, "- Exit {exit}: `{}`", Vec::from_iter(codes).join("`, `"));
    }
    text
}
