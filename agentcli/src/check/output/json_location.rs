//! Naming a value inside a JSON document, by its path and by its key.

use std::fmt;

/// A path such as `data.files[2].name`. The document itself has the empty path.
#[derive(Default)]
pub(super) struct JsonLocation(String);

impl JsonLocation {
    pub(super) fn member(&self, key: &str) -> Self {
        if self.0.is_empty() { Self(key.to_owned()) } else { Self(format!("{self}.{key}")) }
    }

    pub(super) fn item(&self, index: usize) -> Self {
        Self(format!("{self}[{index}]"))
    }

    /// One location for all of an array's items.
    pub(super) fn any_item(&self) -> Self {
        Self(format!("{self}[]"))
    }

    /// Whether an envelope echoes the directory flag here. That echo is judged as an aspect of its
    /// own, so it is neither compared nor searched for relative paths.
    pub(super) fn echoes_directory_flag(&self) -> bool {
        matches!(self.0.as_str(), "meta.cwd" | "meta.cwd_arg")
    }
}

impl fmt::Display for JsonLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The last word of `key` in lowercase: `checked_paths` gives `paths`, and `outFile` gives `file`.
pub(super) fn last_word_of_key(key: &str) -> String {
    let mut word = match key.rsplit_once(['_', '-', '.', ' ']) {
        Some((_, last)) => last,
        None => key,
    };
    // A capital starts a word in `outFile`, but not in `URL`.
    if word.contains(char::is_lowercase)
        && let Some(last_capital) = word.rfind(char::is_uppercase)
    {
        word = &word[last_capital..];
    }
    word.to_lowercase()
}
