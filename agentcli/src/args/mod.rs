//! Reading the command line.
//!
//! The framework's flags, such as `--cwd` and `--json`, are not handed to clap. A scan finds them
//! first, reading each word as clap would, and clap parses what is left. That way the flags are
//! known even when parsing fails, cannot clash with the author's, and cost nothing to register.
//!
//! ```text
//! argv -> scan -> CommandLine -> parse     a derived program's command, ready to run
//!                             -> adopted   the words that an adopted tool is started with
//!                             -> suggest   a corrected line, for an error message
//! ```
//!
//! What is known before there is a line:
//!
//! - [`flags`] lists the framework's flags, and stores their values in [`Options`]. Start there to
//!   add a flag.
//! - [`program`] describes the author's program, and says which flags its commands have. It
//!   also adds the built-in commands, such as `manifest`, to the author's.
//! - [`help`] adds the flags to clap's tree, only so that help and completions show them.
//! - [`tree`] answers small questions about any clap tree.
//!
//! Reading a line:
//!
//! - [`scan`] works out what each word is: a subcommand, a flag of the framework's, or an option
//!   or a value of the author's.
//! - [`read`] makes a [`CommandLine`] from the scan, and finds mistakes in the framework's flags.
//!
//! Using the line. These modules hold functions that borrow it, and the rest of the crate calls
//! them through the methods in [`facade`]:
//!
//! - [`base`] finds the words that name the base.
//! - [`secrets`] finds the values of `#[agent(secret)]` arguments.
//! - [`grammar`] asks clap about the words, without running any of the author's value parsers.
//! - [`parse`] has clap parse the author's words, and turns clap's refusals into errors.
//! - [`adopted`] prepares the words for an adopted tool, which parses them itself.
//! - [`suggest`] writes the lines that errors tell the caller to run.

mod adopted;
mod base;
mod facade;
mod flags;
mod grammar;
mod help;
mod line;
mod parse;
mod program;
mod read;
mod scan;
pub(crate) mod secrets;
mod suggest;
pub(crate) mod tree;

pub(crate) use adopted::FailedExit;
pub use flags::parse_duration;
pub(crate) use flags::{AgentFlag, FlagValueKind, Options};
pub(crate) use help::with_framework_flags;
pub(crate) use line::CommandLine;
pub(crate) use parse::{ParseError, ParsedLine, UsageError};
pub(crate) use program::{
    Adopted, Builtin, BuiltinLine, CargoWord, CommandDeclarations, Declaration, DeclaredOption,
    Program, ProgramKind, SetupGuard, Workers, WriteProtection, cargo_subcommand,
};
pub(crate) use scan::abbreviations;
