//! Parsing by the grammar alone, with none of the author's value parsers.
//!
//! A value parser may read files or stdin. So it must not run before `setup`, or in a process that
//! does not stand in the base. Each function here builds the whole tree.
//!
//! [`words`] makes the words that clap gets, and [`relax`] adjusts clap's tree to them. The real parse
//! uses both too.

pub(super) mod relax;
pub(super) mod words;

use crate::args::line::CommandLine;
use crate::args::program::Program;
use crate::args::tree;
use clap::ArgMatches;
use std::ffi::OsString;
use words::ClapWords;

/// Fails if clap refuses `words`, or if they ask for help or the version.
pub(super) fn check(program: &Program, words: &[OsString]) -> Result<(), clap::Error> {
    tree::without_parsers(program.command()).try_get_matches_from(words)?;
    Ok(())
}

/// clap's reading of a line that has no secret files. `None` if clap refuses the line, or could not
/// read it without the framework's flags.
pub(super) fn matches(line: &CommandLine<'_>) -> Option<ArgMatches> {
    let words = ClapWords::new(line, &[], None);
    if words.has_framework_flag {
        return None;
    }
    let mut root = tree::without_parsers(line.program.command());
    relax::lift_requirements(&mut root, &line.scan.route, &line.facts, &line.options);
    words.parse_on_route(&mut root, &line.scan.route).ok()
}
