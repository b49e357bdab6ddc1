//! Understanding what a run printed.
//!
//! `parse` splits the output into JSON and text. From that, `patterns` makes a table by which two
//! runs are compared, and `relative_paths` finds the paths that should have been absolute.

mod json_location;
mod parse;
mod patterns;
mod project_files;
mod relative_paths;
mod reported_cwd;

pub(super) use parse::ProgramOutput;
pub(super) use patterns::{PatternMatches, PatternTable};
pub(super) use relative_paths::find_relative_paths;
pub(super) use reported_cwd::{ReportedCwd, is_absolute_path_to};
