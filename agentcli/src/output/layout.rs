//! Laying `data` out as text for a person: as lines, as `key: value`, or as a table.

use super::Envelope;
use crate::text::json::{Node, to_plain_text};
use crate::text::{printable, printable_with_tabs};
use serde_json::value::RawValue;
use std::fmt::Write as _;
use std::path::Path;
use unicode_width::UnicodeWidthChar;

const INDENT: usize = 2;
const COLUMN_GAP: usize = 2;
const MOST_COLUMNS: usize = 16;

impl Envelope {
    pub(crate) fn data_text(&self) -> String {
        data_as_text(self.rendered.as_deref(), self.data.as_deref())
    }
}

/// What the author has `rendered`, or else `data` in the built-in layout.
pub(crate) fn data_as_text(rendered: Option<&str>, data: Option<&RawValue>) -> String {
    let mut text = String::new();
    if let Some(rendered) = rendered {
        text.push_str(rendered);
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
    } else if let Some(data) = data {
        write_block(&mut text, unwrapped(data), 0);
    }
    text
}

/// A scalar result is wrapped as `{"value": ..}`, which a person need not see.
fn unwrapped(data: &RawValue) -> &RawValue {
    if let Node::Object(members) = Node::parse(data)
        && let [(key, value)] = &members[..]
        && key == "value"
    {
        return value;
    }
    data
}

/// Writes `json` on lines of its own.
fn write_block(out: &mut String, json: &RawValue, indent: usize) {
    if let Some(text) = as_one_line(json) {
        write_line(out, indent, &text);
        return;
    }
    match Node::parse(json) {
        Node::Scalar => {
            for line in to_plain_text(json).lines() {
                write_line(out, indent, &printable_with_tabs(line));
            }
        }
        Node::Object(members) => write_members(out, &members, indent),
        Node::List(items) => match table_rows(&items) {
            Some(rows) => write_table(out, &rows, indent),
            None => write_items(out, &items, indent),
        },
    }
}

fn write_items(out: &mut String, items: &[&RawValue], indent: usize) {
    for (index, item) in items.iter().enumerate() {
        if is_scalar(item) {
            write_line(out, indent, &cell_text(item));
            continue;
        }
        if index > 0 {
            out.push('\n');
        }
        write_block(out, item, indent);
    }
}

/// Short values stand beside their keys, in one column. The others go on the lines below.
fn write_members(out: &mut String, members: &[(String, &RawValue)], indent: usize) {
    let mut value_column = 0;
    for (key, json) in members {
        if as_one_line(json).is_some() {
            value_column = value_column.max(width(&printable(key)) + ": ".len());
        }
    }
    for (key, json) in members {
        let label = printable(key) + ":";
        if let Some(value) = as_one_line(json) {
            write_line(out, indent, &(padded(label, value_column) + &value));
        } else {
            write_line(out, indent, &label);
            write_block(out, json, indent + INDENT);
        }
    }
}

/// A header and a row for each item, if every item is an object of short values.
fn table_rows(items: &[&RawValue]) -> Option<Vec<Vec<String>>> {
    let mut keys: Vec<String> = Vec::new();
    let mut rows = Vec::new();
    for item in items {
        let Node::Object(members) = Node::parse(item) else { return None };
        let mut row = Vec::new();
        for (key, json) in members {
            let column = keys.iter().position(|known| *known == key).unwrap_or(keys.len());
            if column == MOST_COLUMNS {
                return None;
            }
            if column == keys.len() {
                keys.push(key);
            }
            row.resize_with(keys.len(), String::new);
            row[column] = as_one_line(json)?;
        }
        rows.push(row);
    }
    if keys.is_empty() {
        return None;
    }
    rows.insert(0, keys.iter().map(|key| printable(&key.to_ascii_uppercase())).collect());
    Some(rows)
}

/// The first row is the header, which has every column.
fn write_table(out: &mut String, rows: &[Vec<String>], indent: usize) {
    let mut widths = vec![0; rows[0].len()];
    for row in rows {
        for (widest, cell) in widths.iter_mut().zip(row) {
            *widest = width(cell).max(*widest);
        }
    }
    for row in rows {
        let mut line = String::new();
        for (cell, widest) in row.iter().zip(&widths) {
            line += &padded(cell.clone(), widest + COLUMN_GAP);
        }
        write_line(out, indent, line.trim_ascii_end());
    }
}

fn write_line(out: &mut String, indent: usize, text: &str) {
    let _ = writeln!(out, "{:indent$}{text}", "");
}

fn is_scalar(json: &RawValue) -> bool {
    !json.get().starts_with(['{', '['])
}

/// The text of a value that fits beside its key, or in a cell.
fn as_one_line(json: &RawValue) -> Option<String> {
    if matches!(json.get(), "[]" | "{}") {
        return Some("(none)".to_owned());
    }
    if !is_scalar(json) {
        return None;
    }
    // A line break in a path belongs to a name. Anywhere else it is meant as a line break.
    let text = to_plain_text(json);
    if text.contains('\n') && !Path::new(&text).is_absolute() {
        return None;
    }
    Some(cell_text(json))
}

/// A value on one line, for a table or for a row of a stream.
pub(crate) fn cell_text(json: &RawValue) -> String {
    if json.get() == "null" { "-".to_owned() } else { printable(&to_plain_text(json)) }
}

/// How many columns of a terminal `text` takes.
fn width(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}

/// `text`, with spaces after it until it takes `columns`.
fn padded(mut text: String, columns: usize) -> String {
    for _ in width(&text)..columns {
        text.push(' ');
    }
    text
}
