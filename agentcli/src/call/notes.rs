//! What a command adds to its answer as it goes.

use super::Call;
use crate::error::Code;
use crate::output::Warning;
use crate::paths::serialize::{DeferredJson, EncodingNotes};
use crate::sys::sync::lock;
use crate::text::json::{self, Json};
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::MutexGuard;

#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) warnings: Vec<Warning>,
    pub(crate) config_sources: Vec<PathBuf>,
    /// The caller has the data already, and the answer leaves it out.
    pub(crate) not_modified: bool,
    /// The variables that `#[rooted]` fields were read from, with the absolute paths that children get.
    pub(crate) variables: Vec<(OsString, OsString)>,
    /// How many relative paths in results have been looked for on the disk.
    pub(super) paths_looked_up: usize,
}

impl Call {
    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        lock(&self.notes)
    }

    pub(crate) fn warn(&self, warning: Warning) {
        self.notes().warnings.push(warning);
    }

    /// Warns, unless a warning with that code has been given already.
    pub(crate) fn warn_once(&self, warning: Warning) {
        let warnings = &mut self.notes().warnings;
        if !warnings.iter().any(|earlier| earlier.code == warning.code) {
            warnings.push(warning);
        }
    }

    /// Warns of what the JSON could not hold exactly.
    pub(crate) fn warn_of_inexact(&self, notes: &EncodingNotes) {
        let mut seen = HashSet::new();
        for path in notes.non_utf8.iter().filter(|path| seen.insert(path.as_os_str())) {
            self.warn(Warning::not_utf8(path));
        }
        if notes.has_non_finite {
            let message = "JSON has no infinity or NaN, so such a number is shown as null";
            self.warn_once(Warning::new(Code::NumberNotFinite, message));
        }
    }

    /// An error's data, or a value of its context, as JSON. What cannot be serialized becomes `null`, with a warning.
    pub(crate) fn encode_error_part(&self, value: &DeferredJson) -> Json {
        match value.finish(self.base()) {
            Ok((json, notes)) => {
                self.warn_of_inexact(&notes);
                if let Err(error) = self.check_relative_paths(&notes.relative) {
                    self.warn_once(Warning::from_error(&error));
                }
                json
            }
            Err(cause) => {
                let message = format!("part of the error could not be serialized: {cause}");
                self.warn(Warning::new(Code::NotSerialized, message));
                json::null()
            }
        }
    }
}
