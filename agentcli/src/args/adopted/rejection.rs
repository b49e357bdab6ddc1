//! Telling that an adopted tool failed because one of its value parsers rejected an argument.
//!
//! The parsers are the author's code, which may read files or stdin, so only the worker may run
//! them. That leaves what clap has printed there.

use clap::Arg;
use clap::error::ErrorKind;
use std::ffi::OsString;

/// What a worker printed before it exited with a code other than 0.
pub(crate) struct FailedExit<'a> {
    pub(crate) stdout: &'a str,
    pub(crate) stderr: &'a str,
}

impl FailedExit<'_> {
    /// clap's complaint about the built `arg`, which it then calls `name`. It must be about one of
    /// the `values` that the call gave, or it may come from a child, after side effects.
    pub(crate) fn rejection_of(
        &self,
        arg: &Arg,
        name: &str,
        values: &[OsString],
    ) -> Option<clap::Error> {
        // A tool that has printed a result got past its parser.
        if !self.stdout.is_empty() {
            return None;
        }
        let (_, complaint) = self.stderr.split_once("error: ")?;
        if complaint.starts_with("invalid UTF-8") && values.iter().any(|it| it.to_str().is_none()) {
            let message = format!("invalid UTF-8 in the value for '{name}'");
            return Some(clap::Error::raw(ErrorKind::InvalidUtf8, message));
        }
        let (fault, reason) = complaint.split_once(&format!(" for '{arg}'"))?;
        let is_about = |value: &OsString| {
            fault == format!("invalid value '{}'", value.display())
                || (fault == "a value is required" && value.is_empty())
        };
        if !values.iter().any(is_about) {
            return None;
        }
        let message = format!("{fault} for '{name}'{reason}");
        Some(clap::Error::raw(ErrorKind::ValueValidation, message))
    }
}
