//! An envelope as people read it: the data for stdout, the rest for stderr.

use super::Envelope;
use super::node::{Node, unquote};
use std::fmt::Write as _;
use std::path::Path;
use unicode_width::UnicodeWidthStr as _;

const INDENT: usize = 2;
const GUTTER: usize = 2;

impl Envelope {
    pub(crate) fn data_text(&self) -> String {
        let mut text = String::new();
        if let Some(rendered) = &self.reply.text {
            text.push_str(rendered);
            if !text.is_empty() && !text.ends_with('\n') {
                text.push('\n');
            }
        } else if !self.reply.json.is_empty() {
            let json = String::from_utf8_lossy(&self.reply.json);
            match Node::open(&json) {
                Node::Object(members) if matches!(members[..], [("\"value\"", _)]) => {
                    block(&mut text, members[0].1, 0)
                }
                _ => block(&mut text, &json, 0),
            }
        }
        text
    }

    pub(crate) fn diagnostics_text(&self, colour: bool) -> String {
        const RED: &str = "1;31";
        const YELLOW: &str = "1;33";
        const CYAN: &str = "1;36";
        let mut text = String::new();
        let mut say = |style: &str, label: &str, message: &str| {
            let lines: Vec<String> = message.lines().map(printable).collect();
            let message = lines.join(&format!("\n{:1$}", "", label.len() + 2));
            let label =
                if colour { format!("\x1b[{style}m{label}:\x1b[0m") } else { format!("{label}:") };
            let _ = writeln!(text, "{label} {message}");
        };
        for warning in &self.warnings {
            say(YELLOW, "warning", &warning.message);
        }
        if let Some(path) = &self.meta.full_output {
            say(CYAN, "note", &format!("the whole answer is in {path}"));
        }
        if self.meta.dry_run {
            say(CYAN, "note", "this was a dry run; nothing was changed");
        }
        if let Some(error) = &self.error {
            say(RED, "error", &error.message);
            error.cause.iter().for_each(|cause| say(RED, "cause", cause));
            error.suggestion.iter().for_each(|suggestion| say(CYAN, "hint", suggestion));
        }
        text
    }
}

/// Writes `json` on lines of its own.
fn block(out: &mut String, json: &str, indent: usize) {
    if let Some(text) = inline(json) {
        return line(out, indent, &text);
    }
    match Node::open(json) {
        Node::Scalar(text) => {
            for text in unquote(text).lines() {
                line(out, indent, &text.split('\t').map(printable).collect::<Vec<_>>().join("\t"));
            }
        }
        Node::Object(members) => fields(out, &members, indent),
        Node::List(items) if items.iter().all(|item| !item.starts_with(['{', '['])) => {
            for item in items {
                line(out, indent, &cell(item));
            }
        }
        Node::List(items) => {
            if let Some(rows) = rows(&items) {
                return table(out, &rows, indent);
            }
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    out.push('\n');
                }
                block(out, item, indent);
            }
        }
    }
}

fn fields(out: &mut String, members: &[(&str, &str)], indent: usize) {
    let members: Vec<_> =
        members.iter().map(|&(key, json)| (cell(key) + ":", inline(json), json)).collect();
    let beside = members.iter().filter(|(_, text, _)| text.is_some());
    let width = beside.map(|(key, ..)| key.width()).max().unwrap_or(0);
    for (key, text, json) in members {
        if let Some(text) = text {
            line(out, indent, &format!("{} {text}", padded(&key, width)));
        } else {
            line(out, indent, &key);
            block(out, json, indent + INDENT);
        }
    }
}

/// A header and a row for each item, if every item is a record of short values.
fn rows(items: &[&str]) -> Option<Vec<Vec<String>>> {
    const MOST_COLUMNS: usize = 16;
    let mut keys: Vec<&str> = Vec::new();
    let mut rows = vec![Vec::new()];
    for item in items {
        let Node::Object(members) = Node::open(item) else { return None };
        let mut row = vec![String::new(); keys.len()];
        for (key, json) in members {
            let column = keys.iter().position(|known| *known == key).unwrap_or(keys.len());
            if column == keys.len() {
                keys.push(key);
                row.push(String::new());
            }
            row[column] = inline(json).filter(|_| column < MOST_COLUMNS)?;
        }
        rows.push(row);
    }
    rows[0] = keys.iter().map(|key| printable(&unquote(key).to_ascii_uppercase())).collect();
    Some(rows).filter(|_| !keys.is_empty())
}

fn table(out: &mut String, rows: &[Vec<String>], indent: usize) {
    let width = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|text: &String| text.width()).max()
    };
    let widths: Vec<usize> = (0..rows[0].len()).filter_map(width).collect();
    for row in rows {
        let text: String =
            row.iter().zip(&widths).map(|(text, width)| padded(text, width + GUTTER)).collect();
        line(out, indent, text.trim_end());
    }
}

/// The text of a value that fits beside its name.
fn inline(json: &str) -> Option<String> {
    match json {
        "[]" | "{}" => Some("(none)".to_owned()),
        _ if json.starts_with(['{', '[']) => None,
        // A line break in a path belongs to a name; anywhere else it is meant as one.
        _ if json.contains("\\n")
            && unquote(json).contains('\n')
            && !Path::new(&unquote(json)).is_absolute() =>
        {
            None
        }
        _ => Some(cell(json)),
    }
}

fn cell(json: &str) -> String {
    if json == "null" { "-".to_owned() } else { printable(&unquote(json)) }
}

fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

fn line(out: &mut String, indent: usize, text: &str) {
    let _ = writeln!(out, "{:indent$}{text}", "");
}

/// Escapes whatever would command the terminal, or reorder the text around it.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}
