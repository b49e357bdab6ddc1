//! Finding the relative paths in output, and passing over what only looks like one.
//!
//! The main test is whether the string names something in the project, before or after the run:
//! `src/main.rs` does, and `text/html` and `origin/main` do not.

use super::{Output, is_reported_directory, last_word, member_place};
use crate::check::excerpt::excerpt;
use crate::check::workspace::{DECOY, EMPTY, PROJECT, Stage};
use crate::paths::tidy;
use serde_json::{Map, Value};
use std::collections::HashSet;
use std::path::{Component, Path};

/// The last words of keys, in the singular, by what they say of their values.
const PATH_KEYS: [&str; 8] =
    ["cwd", "dir", "directory", "directorie", "file", "folder", "path", "root"];
const MESSAGE_KEYS: [&str; 6] = ["error", "location", "message", "msg", "summary", "warning"];
const NOT_PATH_KEYS: [&str; 12] = [
    "arg", "argv", "branch", "command", "content", "glob", "pattern", "prompt", "query", "ref",
    "text", "url",
];
const ENOUGH: usize = 20;

/// Call it before the stage is reset: a path may name what the run created.
pub(in crate::check) fn relative_paths(
    output: &Output,
    stage: &Stage,
    launch: &Path,
) -> Vec<String> {
    let entries = [&stage.project, &stage.original].map(std::fs::read_dir).into_iter().flatten();
    let top = entries.flatten().flatten().map(|entry| entry.file_name().display().to_string());
    let mut search = Search { stage, launch, top: top.collect(), found: Vec::new() };
    for document in &output.documents {
        search.json("", "", document, None);
    }
    search.text(output);
    search.found
}

struct Search<'a> {
    stage: &'a Stage<'a>,
    launch: &'a Path,
    /// The names at the top of the project, which spare most words a look at the disk.
    top: HashSet<String>,
    found: Vec<String>,
}

impl Search<'_> {
    fn json(&mut self, place: &str, key: &str, value: &Value, owner: Option<&Map<String, Value>>) {
        match value {
            _ if self.found.len() >= ENOUGH || is_reported_directory(place) => {}
            Value::String(text) if self.is_path_value(key, text) => {
                // A `name` beside the absolute `path` that it ends is a label.
                let mut beside = owner.into_iter().flat_map(Map::values).filter_map(Value::as_str);
                let tail = Path::new(text.trim_start_matches("./"));
                if !beside.any(|other| is_absolute(other) && Path::new(other).ends_with(tail)) {
                    self.found.push(excerpt(&format!("{place}: {value}")));
                }
            }
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.json(&format!("{place}[{index}]"), key, item, None);
                }
            }
            Value::Object(members) => {
                for (name, member) in members {
                    if has_path_form(name) && self.exists(name) {
                        self.found
                            .push(excerpt(format!("{place} has the key {name:?}").trim_start()));
                    }
                    self.json(&member_place(place, name), name, member, Some(members));
                }
            }
            _ => {}
        }
    }

    fn is_path_value(&self, key: &str, text: &str) -> bool {
        let word = last_word(key);
        let key_is = |words: &[&str]| words.contains(&word.strip_suffix('s').unwrap_or(&word));
        if key_is(&NOT_PATH_KEYS) || is_absolute(text) {
            return false;
        }
        if self.exists(without_position(text)) {
            return key_is(&PATH_KEYS) || has_path_form(text);
        }
        if key_is(&MESSAGE_KEYS) {
            return self.first_in_line(text, |word| word.contains('/')).is_some();
        }
        // What does not exist, such as a file yet to be written, needs two other signs.
        let extension = Path::new(text).extension().and_then(|extension| extension.to_str());
        let signs = [
            key_is(&PATH_KEYS),
            text.starts_with("./") || text.starts_with("../"),
            extension.is_some_and(|end| end.starts_with(char::is_alphabetic) && end.len() <= 5)
                && (text.contains('/') || word.starts_with("file")),
        ];
        !text.contains([' ', '\n', ':', '*', '$'])
            && signs.iter().filter(|sign| **sign).count() >= 2
    }

    fn text(&mut self, output: &Output) {
        let (mut seen, mut bare_names) = (HashSet::new(), Vec::new());
        for line in output.lines().filter(|line| seen.insert(*line)) {
            if self.found.len() >= ENOUGH {
                return;
            }
            match self.exists(line) {
                true if has_path_form(line) => self.found.push(excerpt(line)),
                true => bare_names.push(excerpt(line)),
                false => {
                    let path = self.first_in_line(line, has_path_form);
                    self.found.extend(path.map(|path| excerpt(&format!("{path}, in: {line}"))));
                }
            }
        }
        // One line that says `build` may be a word. Several such lines are a listing.
        if bare_names.len() > 1 {
            self.found.append(&mut bare_names);
        }
    }

    fn first_in_line<'t>(&self, line: &'t str, has_form: fn(&str) -> bool) -> Option<&'t str> {
        if !line.contains(['/', '\\', '.']) {
            return None;
        }
        let is_gap = |c: char| c.is_whitespace() || "\"'`‘’“”()[]{},;=|".contains(c);
        // Where the last absolute path began, in case it has spaces in it.
        let (mut absolute_from, mut end) = (None, 0);
        for piece in line.split_inclusive(is_gap) {
            let start = end;
            end += piece.len();
            let word = piece.trim_end_matches(is_gap);
            if is_absolute(word) {
                absolute_from = Some(start);
                continue;
            }
            let word = without_position(word).trim_end_matches(['.', '!', '?']);
            let continues = |from: usize| {
                let whole = &line[from..start + word.len()];
                let inside = whole.strip_prefix(PROJECT).map(|rest| rest.trim_start_matches('/'));
                inside.map_or_else(|| Path::new(whole).exists(), |inside| self.exists(inside))
            };
            if has_form(word) && self.exists(word) && !absolute_from.is_some_and(continues) {
                return Some(word);
            }
            // A quoted name may have spaces in it.
            let quote = line[..start].chars().next_back().filter(|c| "\"'`".contains(*c));
            let quoted = quote.and_then(|quote| line[start..].split_once(quote));
            if let Some((name, _)) = quoted.filter(|(name, _)| has_form(name) && self.exists(name))
            {
                return Some(name);
            }
        }
        None
    }

    fn exists(&self, text: &str) -> bool {
        let path = Path::new(text);
        let is_there = |base: &Path| base.join(path).symlink_metadata().is_ok();
        match path.components().find(|step| *step != Component::CurDir) {
            None => !text.is_empty(),
            Some(Component::ParentDir) => {
                let target = tidy(&self.launch.join(path));
                target.starts_with(&self.stage.project) || is_there(&self.stage.original)
            }
            Some(Component::Normal(first)) if self.top.contains(&*first.to_string_lossy()) => {
                // The bytes of a name that is not UTF-8 are lost, so its start has to do.
                text.contains(char::REPLACEMENT_CHARACTER)
                    || is_there(&self.stage.project)
                    || is_there(&self.stage.original)
            }
            Some(_) => false,
        }
    }
}

fn is_absolute(text: &str) -> bool {
    Path::new(text).has_root() || ["~", PROJECT, DECOY, EMPTY].iter().any(|at| text.starts_with(at))
}

/// Whether it is more than a plain word, which may match a file's name by chance.
fn has_path_form(text: &str) -> bool {
    text.contains(['/', '\\', '.']) && text.contains(char::is_alphanumeric)
}

/// `src/a.rs` from `src/a.rs:3:7`, or from grep's `src/a.rs:text`.
fn without_position(text: &str) -> &str {
    text.split(':').next().unwrap_or(text)
}
