//! The option by which the checked program is told which directory to work in.

use crate::error::Error;
use std::ffi::OsString;
use std::path::Path;

/// The flag as the user wrote it: `--cwd`, `-C`, or `--dir=` if the value is joined to the name.
#[derive(Clone)]
pub(super) struct DirectoryFlag(String);

impl Default for DirectoryFlag {
    fn default() -> Self {
        Self(String::from("--cwd"))
    }
}

impl DirectoryFlag {
    pub(super) fn new(spelling: String) -> Self {
        Self(spelling)
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        if self.0.trim_matches(['-', '=']).is_empty() {
            let message = format!("'{}' is not the name of a flag", self.0);
            let advice = "Name the program's directory flag, such as --cwd, -C or --dir=";
            return Err(Error::argument(message, advice));
        }
        Ok(())
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// The flag without a final `=`.
    pub(super) fn name(&self) -> &str {
        self.0.trim_end_matches('=')
    }

    pub(super) fn is_long(&self) -> bool {
        self.0.starts_with("--")
    }

    pub(super) fn is_joined_to_value(&self) -> bool {
        self.0.ends_with('=')
    }

    /// The one or two words that give `dir` to the flag.
    pub(super) fn with_value(&self, dir: &Path) -> Vec<OsString> {
        let mut flag = OsString::from(&self.0);
        if self.is_joined_to_value() {
            flag.push(dir);
            vec![flag]
        } else {
            vec![flag, dir.into()]
        }
    }
}
