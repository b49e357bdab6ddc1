//! An envelope as people read it: the data for stdout, the rest for stderr.

use super::Envelope;
use crate::json::split::{Node, unquote};
use std::fmt::Write as _;
use std::path::Path;
use unicode_width::UnicodeWidthChar;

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
            let json = &self.reply.json;
            match Node::open(json) {
                Node::Object(members) if matches!(members[..], [("\"value\"", _)]) => {
                    block(&mut text, members[0].1, 0)
                }
                _ => block(&mut text, json, 0),
            }
        }
        text
    }

    pub(crate) fn diagnostics_text(&self, colour: bool) -> String {
        const RED: &str = "1;31";
        const YELLOW: &str = "1;33";
        const CYAN: &str = "1;36";
        let mut text = String::new();
        let mut say = |style, label, message: &str| {
            say(&mut text, Some(style).filter(|_| colour), label, message)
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

/// Writes one diagnostic. Further lines are indented, so that none can pass for another.
fn say(out: &mut String, style: Option<&str>, label: &str, message: &str) {
    let _ = match style {
        Some(style) => write!(out, "\x1b[{style}m{label}:\x1b[0m "),
        None => write!(out, "{label}: "),
    };
    for (index, text) in message.trim_ascii_end().split('\n').enumerate() {
        line(out, if index == 0 { 0 } else { label.len() + 2 }, &printable(text));
    }
}

/// Writes `json` on lines of its own.
fn block(out: &mut String, json: &str, indent: usize) {
    if let Some(text) = inline(json) {
        return line(out, indent, &text);
    }
    match Node::open(json) {
        Node::Scalar => {
            for text in unquote(json).lines() {
                line(out, indent, &escaped(text, true));
            }
        }
        Node::Object(members) => fields(out, &members, indent),
        Node::List(items) => {
            if let Some(rows) = rows(&items) {
                return table(out, &rows, indent);
            }
            for (index, item) in items.into_iter().enumerate() {
                if is_scalar(item) {
                    line(out, indent, &cell(item));
                } else {
                    out.push_str(if index > 0 { "\n" } else { "" });
                    block(out, item, indent);
                }
            }
        }
    }
}

fn fields(out: &mut String, members: &[(&str, &str)], indent: usize) {
    let beside = members.iter().filter(|(_, json)| inline(json).is_some());
    let column = beside.map(|(key, _)| width(&cell(key))).max().unwrap_or(0) + ": ".len();
    for (key, json) in members {
        let mut label = cell(key) + ":";
        if let Some(text) = inline(json) {
            pad(&mut label, 0, column);
            line(out, indent, &(label + &text));
        } else {
            line(out, indent, &label);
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
        let mut row = Vec::new();
        for (key, json) in members {
            let column = keys.iter().position(|known| *known == key).unwrap_or(keys.len());
            if column == keys.len() {
                keys.push(key);
                rows[0].push(printable(&unquote(key).to_ascii_uppercase()));
            }
            row.resize_with(keys.len(), String::new);
            row[column] = inline(json).filter(|_| column < MOST_COLUMNS)?;
        }
        rows.push(row);
    }
    Some(rows).filter(|_| !keys.is_empty())
}

fn table(out: &mut String, rows: &[Vec<String>], indent: usize) {
    let mut widths = vec![0; rows[0].len()];
    for row in rows {
        for (widest, text) in widths.iter_mut().zip(row) {
            *widest = width(text).max(*widest);
        }
    }
    for row in rows {
        let mut text = String::new();
        for (value, widest) in row.iter().zip(&widths) {
            let start = text.len();
            text.push_str(value);
            pad(&mut text, start, widest + GUTTER);
        }
        line(out, indent, text.trim_ascii_end());
    }
}

fn is_scalar(json: &str) -> bool {
    !matches!(json.as_bytes().first(), Some(b'{' | b'['))
}

/// The text of a value that fits beside its name.
fn inline(json: &str) -> Option<String> {
    if matches!(json, "[]" | "{}") {
        return Some("(none)".to_owned());
    }
    // A line break in a path belongs to a name; anywhere else it is meant as one.
    let is_paragraph =
        |text: String| text.as_bytes().contains(&b'\n') && !Path::new(&text).is_absolute();
    (is_scalar(json) && !is_paragraph(unquote(json))).then(|| cell(json))
}

fn cell(json: &str) -> String {
    if json == "null" { "-".to_owned() } else { printable(&unquote(json)) }
}

/// How many columns of a terminal `text` takes.
fn width(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}

/// Adds spaces until `text`, from `start` on, takes `columns`.
fn pad(text: &mut String, start: usize, columns: usize) {
    for _ in width(&text[start..])..columns {
        text.push(' ');
    }
}

fn line(out: &mut String, indent: usize, text: &str) {
    let _ = writeln!(out, "{:indent$}{text}", "");
}

/// Escapes whatever would command the terminal, or reorder the text around it.
pub(crate) fn printable(text: &str) -> String {
    escaped(text, false)
}

fn escaped(text: &str, keep_tabs: bool) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        let _ = if (c.is_control() || reorders) && !(keep_tabs && c == '\t') {
            write!(shown, "{}", c.escape_default())
        } else {
            shown.write_char(c)
        };
    }
    shown
}
