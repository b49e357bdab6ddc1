//! Finding the relative paths in output, and passing over what only looks like one.
//!
//! The main test is whether the string names something in the project, before or after the run:
//! `src/main.rs` does, and `text/html` and `origin/main` do not.

use super::json_location::{JsonLocation, last_word_of_key};
use super::parse::ProgramOutput;
use super::project_files::ProjectFileLookup;
use crate::check::dirs::{
    CheckDirs, DECOY_PLACEHOLDER, EMPTY_PLACEHOLDER, LaunchFrom, PROJECT_PLACEHOLDER,
};
use crate::check::excerpt::excerpt;
use serde_json::{Map, Value};
use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

/// The search ends at this many paths, which is more than a report shows.
const MAX_PATHS: usize = 20;

/// The characters that a word needs in order to look like a path.
const PATH_PUNCTUATION: [char; 3] = ['/', '\\', '.'];

/// What the name of a JSON key suggests about its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum JsonKeyHint {
    Path,
    /// A sentence, which may have a path in it.
    Message,
    /// Something that may look like a path, but that is not for the reader to open.
    NotPath,
    Unknown,
}

impl JsonKeyHint {
    fn from_key(key: &str) -> Self {
        let word = last_word_of_key(key);
        // Dropping a plural's `s` turns `directories` into `directorie`.
        match word.strip_suffix('s').unwrap_or(&word) {
            "cwd" | "dir" | "directory" | "directorie" | "file" | "folder" | "path" | "root" => {
                Self::Path
            }
            "error" | "location" | "message" | "msg" | "summary" | "warning" => Self::Message,
            "arg" | "argv" | "branch" | "command" | "content" | "glob" | "pattern" | "prompt"
            | "query" | "ref" | "text" | "url" => Self::NotPath,
            _ => Self::Unknown,
        }
    }
}

/// A line of evidence for each relative path in the `output` of the run that has just ended.
pub(crate) fn find_relative_paths(
    output: &ProgramOutput,
    dirs: &CheckDirs,
    from: LaunchFrom,
) -> Vec<String> {
    let project = ProjectFileLookup::new(dirs, from);
    let mut finder = RelativePathFinder { project, evidence: Vec::new() };
    for document in &output.documents {
        finder.search_json(&JsonLocation::default(), "", document);
    }
    finder.search_text(output);
    finder.evidence
}

struct RelativePathFinder<'a> {
    project: ProjectFileLookup<'a>,
    evidence: Vec<String>,
}

impl RelativePathFinder<'_> {
    fn has_enough(&self) -> bool {
        self.evidence.len() >= MAX_PATHS
    }

    /// `key` is the nearest key above `value`, so an array's items have the array's key.
    fn search_json(&mut self, location: &JsonLocation, key: &str, value: &Value) {
        if self.has_enough() || location.echoes_directory_flag() {
            return;
        }
        match value {
            Value::String(text) if self.is_relative_path_value(key, text) => {
                self.evidence.push(excerpt(&format!("{location}: {value}")));
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.search_json(&location.item(index), key, item);
                }
            }
            Value::Object(members) => self.search_object(location, members),
            _ => {}
        }
    }

    fn search_object(&mut self, location: &JsonLocation, members: &Map<String, Value>) {
        let absolute_paths: Vec<&str> =
            members.values().filter_map(Value::as_str).filter(|text| is_absolute(text)).collect();

        for (key, member) in members {
            if looks_like_path(key) && self.project.contains(key) {
                let line = format!("{location} has the key {key:?}");
                self.evidence.push(excerpt(line.trim_start()));
            }
            // In `{"name": "a.c", "path": "/project/a.c"}`, the relative path is only a label.
            let is_label = member.as_str().is_some_and(|text| ends_any_path(text, &absolute_paths));
            if !is_label {
                self.search_json(&location.member(key), key, member);
            }
        }
    }

    fn is_relative_path_value(&self, key: &str, text: &str) -> bool {
        let hint = JsonKeyHint::from_key(key);
        if hint == JsonKeyHint::NotPath || is_absolute(text) {
            return false;
        }
        if self.project.contains(before_colon(text)) {
            return hint == JsonKeyHint::Path || looks_like_path(text);
        }
        if hint == JsonKeyHint::Message {
            return self.first_path_in_line(text, |word| word.contains('/')).is_some();
        }
        is_likely_path_of_missing_file(key, text)
    }

    fn search_text(&mut self, output: &ProgramOutput) {
        let mut searched_lines = HashSet::new();
        let mut bare_names = Vec::new();
        for line in output.text_lines() {
            if !searched_lines.insert(line) {
                continue;
            }
            if self.has_enough() {
                return;
            }

            if self.project.contains(line) {
                if looks_like_path(line) {
                    self.evidence.push(excerpt(line));
                } else {
                    bare_names.push(excerpt(line));
                }
            } else if let Some(path) = self.first_path_in_line(line, looks_like_path) {
                self.evidence.push(excerpt(&format!("{path}, in: {line}")));
            }
        }

        // One line that says `build` may be a word. Several such lines are a listing.
        if bare_names.len() > 1 {
            self.evidence.extend(bare_names);
        }
    }

    /// The first word or quoted name in `line` that `is_candidate` and names a file of the project.
    fn first_path_in_line<'l>(
        &self,
        line: &'l str,
        is_candidate: fn(&str) -> bool,
    ) -> Option<&'l str> {
        if !line.contains(PATH_PUNCTUATION) {
            return None;
        }
        let is_project_path = |text: &str| is_candidate(text) && self.project.contains(text);

        let mut last_absolute_start = None;
        for (start, word) in words_with_offsets(line) {
            if is_absolute(word) {
                last_absolute_start = Some(start);
                continue;
            }

            let word = before_colon(word).trim_end_matches(['.', '!', '?']);
            if is_project_path(word) {
                // The word may be the end of an absolute path that has spaces in it.
                let end = start + word.len();
                let ends_absolute_path = last_absolute_start
                    .is_some_and(|path_start| self.absolute_path_exists(&line[path_start..end]));
                if !ends_absolute_path {
                    return Some(word);
                }
            }

            // A quoted name may have spaces in it.
            if let Some(name) = quoted_text_at(line, start)
                && is_project_path(name)
            {
                return Some(name);
            }
        }
        None
    }

    fn absolute_path_exists(&self, path: &str) -> bool {
        match path.strip_prefix(PROJECT_PLACEHOLDER) {
            Some(inside) => self.project.contains(inside.trim_start_matches('/')),
            None => Path::new(path).exists(),
        }
    }
}

/// A string that names no file, such as a file yet to be written, needs two other signs.
fn is_likely_path_of_missing_file(key: &str, text: &str) -> bool {
    if text.contains([' ', '\n', ':', '*', '$']) {
        return false;
    }
    let has_path_key = JsonKeyHint::from_key(key) == JsonKeyHint::Path;
    let starts_with_dots = text.starts_with("./") || text.starts_with("../");
    // An extension alone is no sign, since `example.com` has one too.
    let has_directory_or_file_key = text.contains('/') || last_word_of_key(key).starts_with("file");
    let looks_like_file = has_file_extension(text) && has_directory_or_file_key;

    let signs = [has_path_key, starts_with_dots, looks_like_file];
    signs.into_iter().filter(|is_present| *is_present).count() >= 2
}

fn has_file_extension(text: &str) -> bool {
    let Some(extension) = Path::new(text).extension().and_then(OsStr::to_str) else { return false };
    extension.starts_with(char::is_alphabetic) && extension.len() <= 5
}

/// Whether the relative path `text` is the end of one of `paths`.
fn ends_any_path(text: &str, paths: &[&str]) -> bool {
    let tail = text.trim_start_matches("./");
    paths.iter().any(|path| Path::new(path).ends_with(tail))
}

/// The words of `line`, each with its offset. There is an empty word between two delimiters.
fn words_with_offsets(line: &str) -> Vec<(usize, &str)> {
    let is_delimiter = |c: char| c.is_whitespace() || "\"'`‘’“”()[]{},;=|".contains(c);
    let mut words = Vec::new();
    let mut offset = 0;
    for piece in line.split_inclusive(is_delimiter) {
        words.push((offset, piece.trim_end_matches(is_delimiter)));
        offset += piece.len();
    }
    words
}

/// The text from `start` up to the closing quote, if a quote comes just before `start`.
fn quoted_text_at(line: &str, start: usize) -> Option<&str> {
    let quote = line[..start].chars().next_back()?;
    if !matches!(quote, '"' | '\'' | '`') {
        return None;
    }
    let (quoted, _after) = line[start..].split_once(quote)?;
    Some(quoted)
}

fn is_absolute(text: &str) -> bool {
    let absolute_starts = ["~", PROJECT_PLACEHOLDER, DECOY_PLACEHOLDER, EMPTY_PLACEHOLDER];
    Path::new(text).has_root() || absolute_starts.iter().any(|start| text.starts_with(start))
}

/// Whether `text` is more than a plain word, which may match a file's name by chance.
fn looks_like_path(text: &str) -> bool {
    text.contains(PATH_PUNCTUATION) && text.contains(char::is_alphanumeric)
}

/// `src/a.rs` from `src/a.rs:3:7`, or from grep's `src/a.rs:text`.
fn before_colon(text: &str) -> &str {
    match text.split_once(':') {
        Some((path, _)) => path,
        None => text,
    }
}
