//! One pass over a line, following clap's grammar, to learn what each word is.
//!
//! The scan must agree with clap on every line, or a flag would be missed or a value lost. The
//! tests hold it to clap's parse over generated grammars.
//!
//! - [`findings`] holds the result, a [`Scan`].
//! - [`scanner`] walks the words as clap's parser does, keeping its [`state`].
//! - [`ownership`] decides whether a word such as `--json` is the framework's or the author's.
//! - [`abbreviation`] finds out which shortened names clap accepts.

mod abbreviation;
mod findings;
mod ownership;
mod scanner;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use abbreviation::abbreviations;
pub(super) use findings::{FlagUse, PassedOn, Scan, SecretFile, TypedValue};
pub(super) use scanner::scan_provisionally;

use super::program::Program;
use crate::command::RouteFacts;
use clap::Command;
use std::ffi::OsString;

/// Scans `argv`, which starts with the program's name, and builds each level of `root` that the
/// line enters. Also returns the facts of the command that the line names.
pub(super) fn scan<'a>(
    program: &'a Program,
    root: &mut Command,
    argv: &'a [OsString],
) -> (Scan<'a>, RouteFacts) {
    let mut scan = scan_provisionally(program, root, argv);
    let facts = program.facts(&scan.route);
    ownership::release_authors_words(&mut scan, program, &facts, root);
    (scan, facts)
}
