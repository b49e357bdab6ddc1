//! Telling whether an adopted tool failed because clap refused its arguments.
//!
//! A mistake of grammar is found by parsing the words again. A value that a value parser rejected
//! cannot be found that way: the parsers are the author's code, which may read files or stdin, so
//! only the worker may run them. Such a rejection is recognized in what clap printed there.

use crate::args::line::CommandLine;
use crate::args::parse::UsageError;
use crate::args::{grammar, suggest};
use crate::error::Error;
use clap::Arg;
use clap::error::ErrorKind;
use std::ffi::OsString;
use std::path::Path;

/// What a worker printed before it exited with a code other than 0.
pub(crate) struct FailedExit<'a> {
    pub(crate) stdout: &'a str,
    pub(crate) stderr: &'a str,
}

/// The usage error, if the tool came to its `exit` because it refused `words`.
pub(in crate::args) fn usage_error(
    line: &CommandLine<'_>,
    words: &[OsString],
    exit: &FailedExit<'_>,
    base: Option<&Path>,
) -> Option<Error> {
    let refusal = match grammar::check(line.program, words) {
        // Help and the version go to stdout, and are no refusals.
        Err(refusal) if refusal.use_stderr() => refusal,
        _ => find_rejected_value(line, exit)?,
    };
    Some(UsageError::new(refusal, suggest::help_command(line, base)).into_error(line.wording))
}

fn find_rejected_value(line: &CommandLine<'_>, exit: &FailedExit<'_>) -> Option<clap::Error> {
    for (depth, level) in line.levels().enumerate() {
        for arg in level.get_arguments() {
            let values = line.raw_values(depth, arg.get_id().as_str());
            if let Some(rejection) = exit.rejected_value(arg, &arg.to_string(), &values) {
                return Some(rejection);
            }
        }
    }
    None
}

impl FailedExit<'_> {
    /// clap's complaint about a value of the built `arg`, reworded to call the argument `name`.
    ///
    /// The complaint must be about one of the `values` that the call gave. Any other complaint may
    /// come from a child of the tool, after side effects.
    pub(crate) fn rejected_value(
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

        let has_invalid_utf8 = values.iter().any(|value| value.to_str().is_none());
        if has_invalid_utf8 && complaint.starts_with("invalid UTF-8") {
            let message = format!("invalid UTF-8 in the value for '{name}'");
            return Some(clap::Error::raw(ErrorKind::InvalidUtf8, message));
        }

        // clap writes, for example: invalid value 'x' for '--port <PORT>': invalid digit
        let (problem, reason) = complaint.split_once(&format!(" for '{arg}'"))?;
        let is_about = |value: &OsString| {
            let is_missing = value.is_empty() && problem == "a value is required";
            is_missing || problem == format!("invalid value '{}'", value.display())
        };
        if !values.iter().any(is_about) {
            return None;
        }
        let message = format!("{problem} for '{name}'{reason}");
        Some(clap::Error::raw(ErrorKind::ValueValidation, message))
    }
}
