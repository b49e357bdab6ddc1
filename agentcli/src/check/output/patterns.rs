//! Output as a table whose rows are compared one by one, so that a volatile row hides no other.
//!
//! A pattern is a JSON path with `[]` for every index, or a line with `#` for every word that could
//! be a number, a time or a random name. The lines `3 files` and `12 files` both match the pattern
//! `# files`, and the values `3` and `12` go into the column of that `#`.
//!
//! Order is dropped, since directory listings, hash maps and threads do not keep one.

use super::json_location::{JsonLocation, last_word_of_key};
use super::parse::ProgramOutput;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

/// The last words of the keys whose values are never compared.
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

#[derive(Default)]
pub(crate) struct PatternTable(BTreeMap<String, PatternMatches>);

/// All of the lines, or all of the JSON values, that match one pattern.
pub(crate) struct PatternMatches {
    /// The first match in full, for a line of evidence.
    pub(crate) example: String,
    /// For each variable part of the pattern, its values in all of the matches, sorted.
    pub(crate) columns: Vec<Vec<String>>,
}

impl PatternTable {
    pub(crate) fn from_output(output: &ProgramOutput) -> Self {
        let mut table = Self::default();
        for document in &output.documents {
            table.add_json(&JsonLocation::default(), document);
        }
        for line in output.text_lines() {
            table.add_line(line);
        }
        table.sort_columns();
        table
    }

    /// Treats each path as a line, since a file's name may hold a time or a random word too.
    pub(crate) fn from_changed_files<'a>(paths: impl Iterator<Item = &'a Path>) -> Self {
        let mut table = Self::default();
        for path in paths {
            table.add_line(&format!("a change to {}", path.display()));
        }
        table.sort_columns();
        table
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn contains(&self, pattern: &str) -> bool {
        self.0.contains_key(pattern)
    }

    pub(crate) fn get(&self, pattern: &str) -> Option<&PatternMatches> {
        self.0.get(pattern)
    }

    pub(crate) fn patterns(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &PatternMatches)> {
        self.0.iter().map(|(pattern, matches)| (pattern.as_str(), matches))
    }

    fn add_json(&mut self, location: &JsonLocation, value: &Value) {
        if location.echoes_directory_flag() {
            return;
        }
        match value {
            Value::Object(members) => {
                for (key, member) in members {
                    if member.is_object() || !is_volatile_key(key) {
                        self.add_json(&location.member(key), member);
                    }
                }
            }
            Value::Array(items) => {
                let location = location.any_item();
                for item in items {
                    self.add_json(&location, item);
                }
            }
            scalar => {
                let example = || format!("{location}: {scalar}");
                self.add_match(location.to_string(), vec![scalar.to_string()], example);
            }
        }
    }

    fn add_line(&mut self, line: &str) {
        let mut pattern = String::new();
        // The first column gets an empty value from every match, so that the matches are counted.
        let mut values = vec![String::new()];

        // Each piece is a word, which may be empty, and the one character that ends it.
        let mut pieces = line.split_inclusive(is_word_separator).peekable();
        while let Some(piece) = pieces.next() {
            let word = piece.trim_end_matches(is_word_separator);
            let separator = &piece[word.len()..];

            if could_vary(word) {
                pattern.push('#');
                if is_duration(word, pieces.peek().copied()) {
                    // A duration is never compared, even if the reference runs took equally long.
                    values.push(String::new());
                } else {
                    values.push(word.to_owned());
                }
            } else {
                pattern.push_str(word);
            }

            // Several spaces count as one, since padding depends on the width of numbers.
            let is_padding = separator == " " && pattern.ends_with(' ');
            if !is_padding {
                pattern.push_str(separator);
            }
        }
        self.add_match(pattern, values, || line.to_owned());
    }

    fn add_match(
        &mut self,
        pattern: String,
        values: Vec<String>,
        example: impl FnOnce() -> String,
    ) {
        let matches = self
            .0
            .entry(pattern)
            .or_insert_with(|| PatternMatches { example: example(), columns: Vec::new() });
        if matches.columns.len() < values.len() {
            matches.columns.resize(values.len(), Vec::new());
        }
        for (column, value) in matches.columns.iter_mut().zip(values) {
            column.push(value);
        }
    }

    fn sort_columns(&mut self) {
        for matches in self.0.values_mut() {
            for column in &mut matches.columns {
                column.sort();
            }
        }
    }
}

fn is_volatile_key(key: &str) -> bool {
    VOLATILE_KEYS.contains(&last_word_of_key(key).as_str())
}

/// The punctuation of dates, times and file names does not end a word.
fn is_word_separator(c: char) -> bool {
    !c.is_alphanumeric() && !matches!(c, '-' | '_' | '.' | ':')
}

/// Whether `word` could be a number, a time or a random name.
fn could_vary(word: &str) -> bool {
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    let is_temporary_name = word.starts_with("tmp") && word != "tmp";
    let is_hash = word.len() >= 6 && word.chars().all(|c| c.is_ascii_hexdigit());
    let has_mixed_case =
        word.contains(char::is_lowercase) && word.chars().skip(1).any(char::is_uppercase);
    has_digit || is_temporary_name || is_hash || has_mixed_case
}

/// Whether `word` is a number with a unit of time, as in `1.5s`, or before one, as in
/// `1.5 seconds`.
fn is_duration(word: &str, next_piece: Option<&str>) -> bool {
    let is_time_unit =
        |text: &str| TIME_UNITS.contains(&text.trim_end_matches(|c: char| !c.is_alphabetic()));
    let after_number = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    if after_number.is_empty() {
        next_piece.is_some_and(is_time_unit)
    } else {
        is_time_unit(after_number)
    }
}
