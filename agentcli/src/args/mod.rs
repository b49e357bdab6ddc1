//! Reading the command line.
//!
//! The framework's flags are not handed to clap. [`scan`] finds them, reading each token as clap
//! would, and clap parses what is left. That way they are known even when parsing fails, cannot
//! clash with the author's, and cost nothing to register. They are added to the clap command only
//! to be shown: in help, in did-you-mean and in completions.

mod adopted;
mod base;
pub(crate) mod builtin;
mod flags;
mod help;
mod line;
mod parse;
mod program;
mod scan;
mod schema;
pub(crate) mod secrets;
mod suggest;
pub(crate) mod tree;

pub(crate) use adopted::rejection::FailedExit;
pub(crate) use adopted::{Adopted, CargoWord, cargo_subcommand};
pub use flags::duration::parse_duration;
pub(crate) use flags::options::Options;
pub(crate) use flags::{AgentFlag, Kind};
pub(crate) use help::with_framework_flags;
pub(crate) use line::CommandLine;
pub(crate) use parse::usage::Usage;
pub(crate) use parse::{Parsed, Unparsed};
pub(crate) use program::declarations::{Declaration, Marks, OwnOption};
pub(crate) use program::{Kept, Program, ProgramKind, Workers, WriteProtection};
pub(crate) use scan::abbreviations;
