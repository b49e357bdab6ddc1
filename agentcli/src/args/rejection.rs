//! Telling that an adopted tool failed because one of its value parsers rejected an argument.
//!
//! The parsers are the author's code, which may read files or stdin, so only the worker may run
//! them. That leaves what clap has printed there.

use clap::Arg;
use clap::error::ErrorKind;

/// What a worker printed before it exited with a code other than 0.
pub(crate) struct FailedExit<'a> {
    pub(crate) stdout: &'a str,
    pub(crate) stderr: &'a str,
}

impl FailedExit<'_> {
    /// clap's complaint about a value of the built `arg`, which it then calls `name`.
    pub(crate) fn rejection_of(&self, arg: &Arg, name: &str) -> Option<clap::Error> {
        // A tool that has printed a result got past its parser.
        if !self.stdout.is_empty() {
            return None;
        }
        let complaint = &self.stderr[self.stderr.find("error: ")? + "error: ".len()..];
        let subject = format!(" for '{arg}'");
        let (fault, reason) = complaint.split_once(&subject)?;
        let is_about_value = fault.starts_with("invalid value '") || fault == "a value is required";
        if !is_about_value {
            return None;
        }
        let message = format!("{fault} for '{name}'{reason}");
        Some(clap::Error::raw(ErrorKind::ValueValidation, message))
    }
}
