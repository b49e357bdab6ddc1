//! An envelope as people read it: the data for stdout, the rest for stderr.

use super::Envelope;
use crate::command::Reply;
use crate::sys;
use crate::text::json::{Node, text_of};
use crate::text::{escaped, printable};
use anstream::AutoStream;
use serde_json::value::RawValue;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use unicode_width::UnicodeWidthChar;

const INDENT: usize = 2;
const GUTTER: usize = 2;
const RED: &str = "1;31";
const YELLOW: &str = "1;33";
const CYAN: &str = "1;36";

impl Envelope {
    pub(crate) fn data_text(&self) -> String {
        laid_out(self.rendered.as_deref(), self.data.as_deref())
    }

    /// The warnings and the error, in colour.
    pub(crate) fn diagnostics_text(&self) -> String {
        let mut text = String::new();
        let mut say = |style, label, message: &str| say(&mut text, style, label, message);
        for warning in &self.warnings {
            say(YELLOW, "warning", &warning.message);
        }
        if let Some(path) = &self.meta.full_output {
            let what = if self.meta.items_emitted.is_some() { "rest" } else { "whole answer" };
            say(CYAN, "note", &format!("the {what} is in {path}"));
        }
        if let Some(cursor) =
            self.meta.pagination.as_ref().and_then(|page| page.next_cursor.as_ref())
        {
            say(CYAN, "note", &format!("to see the items after these, add --cursor {cursor}"));
        }
        if self.meta.dry_run {
            say(CYAN, "note", "this was a dry run; nothing was changed");
            if let Some(token) = &self.meta.preview_token {
                say(CYAN, "note", &format!("the token of this preview is {token}"));
            }
        }
        if let Some(error) = &self.error {
            say(RED, "error", &error.message);
            error.cause.iter().for_each(|cause| say(RED, "cause", cause));
            error.suggestion.iter().for_each(|suggestion| say(CYAN, "hint", suggestion));
            if let Some(wait) = error.retry_after_ms {
                say(CYAN, "note", &format!("try again in {} s", wait.div_ceil(1000)));
            }
        }
        text
    }

    /// One short line with what a caller needs to go on, for a host that shows no long line.
    pub(crate) fn summary_line(&self) -> String {
        let meta = &self.meta;
        let is_ok = self.error.is_none();
        let mut gist =
            format!("the answer is long. In short, ok: {is_ok}, exit_code: {}", meta.exit_code);
        let facts = [
            ("error", self.error.as_ref().map(|error| &error.code)),
            ("cwd", meta.cwd.as_ref()),
            ("next_cursor", meta.pagination.as_ref().and_then(|page| page.next_cursor.as_ref())),
            ("full_output", meta.full_output.as_ref()),
        ];
        for (name, value) in facts {
            if let Some(value) = value {
                let _ = write!(gist, ", {name}: {}", printable(value));
            }
        }
        if meta.dry_run {
            gist += ", dry_run: true";
        }
        if !self.warnings.is_empty() {
            let _ = write!(gist, ", warnings: {}", self.warnings.len());
        }
        let mut text = String::new();
        say(&mut text, CYAN, "note", &gist);
        text
    }
}

pub(crate) fn reply_text(reply: &Reply) -> String {
    laid_out(reply.text.as_deref(), reply.json.as_deref())
}

fn laid_out(rendered: Option<&str>, data: Option<&RawValue>) -> String {
    let mut text = String::new();
    if let Some(rendered) = rendered {
        text.push_str(rendered);
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
    } else if let Some(json) = data {
        match Node::open(json) {
            Node::Object(members) if matches!(&members[..], [(key, _)] if key == "value") => {
                block(&mut text, members[0].1, 0)
            }
            _ => block(&mut text, json, 0),
        }
    }
    text
}

/// Writes to stderr, with its colours if they are wanted there, and without std's lock, which a
/// blocked command may hold. A failure has nowhere to be reported.
pub(crate) fn write_to_stderr(text: &str) {
    if !text.is_empty() {
        let _ = sys::unlocked_stderr()
            .and_then(|stderr| AutoStream::auto(stderr).write_all(text.as_bytes()));
    }
}

pub(crate) fn print_warning(message: &str) {
    let mut text = String::new();
    say(&mut text, YELLOW, "warning", message);
    write_to_stderr(&text);
}

/// Writes one diagnostic. Further lines are indented, so that none can pass for another.
fn say(out: &mut String, style: &str, label: &str, message: &str) {
    let _ = write!(out, "\x1b[{style}m{label}:\x1b[0m ");
    for (index, text) in message.trim_ascii_end().split('\n').enumerate() {
        line(out, if index == 0 { 0 } else { label.len() + 2 }, &printable(text));
    }
}

/// Writes `json` on lines of its own.
fn block(out: &mut String, json: &RawValue, indent: usize) {
    if let Some(text) = inline(json) {
        return line(out, indent, &text);
    }
    match Node::open(json) {
        Node::Scalar => {
            for text in text_of(json).lines() {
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

fn fields(out: &mut String, members: &[(String, &RawValue)], indent: usize) {
    let beside = members.iter().filter(|(_, json)| inline(json).is_some());
    let column = beside.map(|(key, _)| width(&printable(key))).max().unwrap_or(0) + ": ".len();
    for (key, json) in members {
        let mut label = printable(key) + ":";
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
fn rows(items: &[&RawValue]) -> Option<Vec<Vec<String>>> {
    const MOST_COLUMNS: usize = 16;
    let mut keys: Vec<String> = Vec::new();
    let mut rows = vec![Vec::new()];
    for item in items {
        let Node::Object(members) = Node::open(item) else { return None };
        let mut row = Vec::new();
        for (key, json) in members {
            let column = keys.iter().position(|known| *known == key).unwrap_or(keys.len());
            if column == keys.len() {
                rows[0].push(printable(&key.to_ascii_uppercase()));
                keys.push(key);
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

fn is_scalar(json: &RawValue) -> bool {
    !matches!(json.get().as_bytes().first(), Some(b'{' | b'['))
}

/// The text of a value that fits beside its name.
fn inline(json: &RawValue) -> Option<String> {
    if matches!(json.get(), "[]" | "{}") {
        return Some("(none)".to_owned());
    }
    // A line break in a path belongs to a name; anywhere else it is meant as one.
    let is_paragraph =
        |text: String| text.as_bytes().contains(&b'\n') && !Path::new(&text).is_absolute();
    (is_scalar(json) && !is_paragraph(text_of(json))).then(|| cell(json))
}

fn cell(json: &RawValue) -> String {
    if json.get() == "null" { "-".to_owned() } else { printable(&text_of(json)) }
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
