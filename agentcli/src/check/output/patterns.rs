//! Output as facts that can be compared one by one, so that a volatile one hides no other.

use super::{Output, is_reported_directory, last_word, member_place};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

/// The last words of keys whose values are never compared.
const VOLATILE_KEYS: [&str; 17] = [
    "argv",
    "at",
    "date",
    "duration",
    "elapsed",
    "latency",
    "millis",
    "ms",
    "nonce",
    "ns",
    "pid",
    "seconds",
    "secs",
    "time",
    "timestamp",
    "took",
    "uuid",
];
const TIME_UNITS: [&str; 9] = ["ns", "us", "µs", "ms", "s", "sec", "secs", "second", "seconds"];

/// Keyed by place: a JSON path with `[]` for every index, or a line with `#` for every word that
/// could be a number, a time or a random name. Order is dropped, since directory listings, hash
/// maps and threads do not keep one.
#[derive(Default)]
pub(in crate::check) struct Facts(pub(super) BTreeMap<String, Fact>);

pub(super) struct Fact {
    /// The first occurrence, in full.
    pub(super) example: String,
    /// The sorted values of each variable part, over all occurrences.
    pub(super) columns: Vec<Vec<String>>,
}

impl Facts {
    pub(in crate::check) fn of_output(output: &Output) -> Self {
        let mut facts = Self::default();
        output.documents.iter().for_each(|document| facts.add_json("", document));
        output.lines().for_each(|line| facts.add_line(line));
        facts.sorted()
    }

    pub(in crate::check) fn of_changes<'a>(paths: impl Iterator<Item = &'a Path>) -> Self {
        let mut facts = Self::default();
        paths.for_each(|path| facts.add_line(&format!("a change to {}", path.display())));
        facts.sorted()
    }

    fn add_json(&mut self, place: &str, value: &Value) {
        match value {
            _ if is_reported_directory(place) => {}
            Value::Object(members) => {
                for (key, member) in members {
                    if member.is_object() || !VOLATILE_KEYS.contains(&&*last_word(key)) {
                        self.add_json(&member_place(place, key), member);
                    }
                }
            }
            Value::Array(items) => {
                let place = format!("{place}[]");
                for item in items {
                    self.add_json(&place, item);
                }
            }
            _ => self.add(place, || format!("{place}: {value}"), vec![value.to_string()]),
        }
    }

    fn add_line(&mut self, line: &str) {
        let is_word = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | ':');
        // The first column counts the occurrences.
        let (mut shape, mut values) = (String::new(), vec![String::new()]);
        let mut pieces = line.split_inclusive(|c| !is_word(c)).peekable();
        while let Some(piece) = pieces.next() {
            let word = piece.trim_end_matches(|c| !is_word(c));
            if could_vary(word) {
                shape.push('#');
                let unit = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
                let unit = if unit.is_empty() { pieces.peek().unwrap_or(&"") } else { unit };
                let is_duration =
                    TIME_UNITS.contains(&unit.trim_end_matches(|c: char| !c.is_alphabetic()));
                values.push(if is_duration { String::new() } else { word.to_owned() });
            } else {
                shape.push_str(word);
            }
            match &piece[word.len()..] {
                // Padding follows the width of numbers.
                " " if shape.ends_with(' ') => {}
                separator => shape.push_str(separator),
            }
        }
        self.add(&shape, || line.to_owned(), values);
    }

    fn add(&mut self, place: &str, example: impl FnOnce() -> String, values: Vec<String>) {
        let new = || Fact { example: example(), columns: Vec::new() };
        let columns = &mut self.0.entry(place.to_owned()).or_insert_with(new).columns;
        columns.resize(columns.len().max(values.len()), Vec::new());
        columns.iter_mut().zip(values).for_each(|(column, value)| column.push(value));
    }

    fn sorted(mut self) -> Self {
        self.0.values_mut().flat_map(|fact| &mut fact.columns).for_each(|column| column.sort());
        self
    }
}

fn could_vary(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
        || word.starts_with("tmp") && word.len() > 3
        || word.len() >= 6 && word.chars().all(|c| c.is_ascii_hexdigit())
        || word.contains(char::is_lowercase) && word.chars().skip(1).any(char::is_uppercase)
}
