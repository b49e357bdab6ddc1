//! A path argument that has its value from an environment variable.
//!
//! The command's children may run in another directory, where a relative path in the variable would
//! mean something else. So they get the variable with its paths made absolute.

use crate::call::Call;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// An environment variable that an argument has its value from.
pub(crate) struct EnvValue {
    pub(crate) name: OsString,
    pub(crate) value: OsString,
    /// The character at which clap splits the value into several.
    pub(crate) delimiter: Option<char>,
}

/// Collects the paths from one variable while its field is being rooted.
pub(super) struct EnvRewrite {
    variable: EnvValue,
    given_paths: Vec<OsString>,
    absolute_paths: Vec<OsString>,
}

impl EnvRewrite {
    pub(super) fn new(variable: EnvValue) -> Self {
        Self { variable, given_paths: Vec::new(), absolute_paths: Vec::new() }
    }

    pub(super) fn add_path(&mut self, given: &Path, absolute: &Path) {
        self.given_paths.push(given.into());
        self.absolute_paths.push(absolute.into());
    }

    /// Has the children of `call` get the variable with the absolute paths.
    ///
    /// A value that holds more than paths, such as `NAME=PATH`, cannot be put together again, and
    /// is left alone.
    pub(super) fn pass_to_children(self, call: &Call) {
        let delimiter = String::from_iter(self.variable.delimiter);
        let delimiter = OsStr::new(&delimiter);
        if self.given_paths.join(delimiter) == self.variable.value {
            let value = self.absolute_paths.join(delimiter);
            call.notes().variables.push((self.variable.name, value));
        }
    }
}
