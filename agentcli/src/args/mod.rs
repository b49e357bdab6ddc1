//! Reading the command line.
//!
//! The framework's flags are not handed to clap. [`scan`] finds them, reading each token as clap
//! would, and clap parses what is left. That way they are known even when parsing fails, cannot
//! clash with the author's, and cost nothing to register. They are added to the clap command only
//! to be shown: in help, in did-you-mean and in completions.

mod adopted;
mod base;
pub(crate) mod builtin;
mod decorate;
mod duration;
mod flags;
mod line;
mod marks;
mod misread;
mod options;
mod order;
mod parse;
mod program;
mod rejection;
mod relax;
mod scan;
mod schema;
pub(crate) mod secrets;
mod suggest;
pub(crate) mod tree;
mod usage;

pub(crate) use adopted::{Adopted, CargoWord, cargo_subcommand};
pub(crate) use decorate::with_framework_flags;
pub use duration::parse_duration;
pub(crate) use flags::{AgentFlag, Kind};
pub(crate) use line::CommandLine;
pub(crate) use marks::{Declaration, Marks, OwnOption};
pub(crate) use options::Options;
pub(crate) use parse::{Parsed, Unparsed};
pub(crate) use program::{Kept, Program, ProgramKind, Workers, WriteProtection};
pub(crate) use rejection::FailedExit;
pub(crate) use scan::abbreviations;
pub(crate) use usage::Usage;
