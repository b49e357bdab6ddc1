//! The line of an adopted tool.
//!
//! The framework never parses such a line for real. It removes its flags, and starts the tool again
//! with the remaining words. [`rejection`] then works out whether the tool refused those words.

mod rejection;

pub(crate) use rejection::FailedExit;
pub(super) use rejection::usage_error;

use super::flags::AgentFlag;
use super::grammar;
use super::help::with_framework_flags;
use super::line::CommandLine;
use super::program::{CommandDeclarations, DeclaredOption, Program};
use super::scan::{Scan, scan_provisionally};
use crate::call::Danger;
use crate::error::Error;
use crate::text::Wording;
use clap::error::ErrorKind;
use std::ffi::OsString;

/// The danger that a call gets from a declared switch, if it has one. A destructive switch wins over
/// a safe switch, and counts even if its environment variable turns it on.
pub(super) fn danger_by_switch(
    declared: &CommandDeclarations,
    scan: &Scan<'_>,
    wording: Wording,
) -> Option<Danger> {
    // The worker of an MCP call is not given these variables.
    let reads_variables = wording == Wording::CommandLine;
    for switch in &declared.destructive_switches {
        if is_used(switch, scan) || (reads_variables && switch.is_set_by_variable) {
            return Some(Danger::Destructive);
        }
    }
    if declared.safe_switches.iter().any(|switch| is_used(switch, scan)) {
        return Some(Danger::Safe);
    }
    None
}

fn is_used(option: &DeclaredOption, scan: &Scan<'_>) -> bool {
    scan.options.iter().any(|used| option.has_id(used.depth, &used.id))
}

/// The line without the framework's flags. Fails if removing them changes how the tool reads the rest.
pub(super) fn words_for_tool(line: &CommandLine<'_>) -> Result<Vec<OsString>, Error> {
    let words = line.without_framework_flags();
    let Some(separator) = line.scan.flags.iter().find(|used| used.ends_values) else {
        return Ok(words);
    };
    let without_flags = rescan(line.program, &words);
    if without_flags.route == line.scan.route && without_flags.values == line.scan.values {
        return Ok(words);
    }
    let name = separator.name;
    let message = format!(
        "--{name} cannot come right after a list of values, since the next word would join that list"
    );
    Err(Error::argument(message, format!("Put --{name} first, before the other arguments")))
}

/// Adds to the tool's `words` those that are declared to make the command print JSON.
///
/// Nothing is added if the caller has chosen a format, or if the addition would change or break the
/// rest of the line.
pub(super) fn add_json_flags(line: &CommandLine<'_>, words: Vec<OsString>) -> Vec<OsString> {
    let Some(json_flags) = line.declarations().and_then(|declared| declared.json_flags.as_ref())
    else {
        return words;
    };
    if json_flags.options.iter().any(|option| is_used(option, &line.scan)) {
        return words;
    }

    // The words go after the name of the command that has the options, which for global options is
    // the innermost command.
    let original = rescan(line.program, &words);
    let depth = json_flags.options.iter().filter_map(|option| option.depth).max();
    let place = match depth.and_then(|depth| original.level_starts.get(depth)) {
        Some(start) => *start,
        None => original.innermost_start(),
    };
    let (before, after) = words.split_at(place);

    // An option that takes several values would swallow the next word, unless its value is attached.
    let apart: Vec<_> = json_flags.words.iter().map(OsString::from).collect();
    let attached = vec![OsString::from(json_flags.words.join("="))];
    for added in [apart, attached] {
        let candidate = [before, &added, after].concat();
        if only_adds_options(line.program, &original, &candidate) {
            return candidate;
        }
    }
    words
}

/// Whether the tool accepts `candidate`, and still reads in it all that the `original` line had.
fn only_adds_options(program: &Program, original: &Scan<'_>, candidate: &[OsString]) -> bool {
    let changed = rescan(program, candidate);
    if changed.route != original.route {
        return false;
    }
    // An added word would be taken for a flag of the framework's.
    if !changed.flags.is_empty() {
        return false;
    }
    // The original values must all be there in their order, so one pass finds them.
    let mut values = changed.values.iter();
    if !original.values.iter().all(|typed| values.any(|other| other == typed)) {
        return false;
    }
    grammar::check(program, candidate).is_ok()
}

fn rescan<'a>(program: &'a Program, words: &'a [OsString]) -> Scan<'a> {
    scan_provisionally(program, &mut program.command(), words)
}

/// If the line has `flag`, which stands for a built-in command: the caller's other words.
pub(super) fn words_for_builtin(line: &CommandLine<'_>, flag: AgentFlag) -> Option<Vec<OsString>> {
    let used = line.scan.flags.iter().find(|used| used.flag == flag && used.value.is_none())?;
    let callers_words = line.program.first_caller_word()..line.argv.len();
    let others = callers_words.filter(|index| !used.words.contains(index));
    Some(others.map(|index| line.argv[index].clone()).collect())
}

/// If the line asks for help: that help, with the framework's flags in it.
pub(super) fn requested_help(line: &CommandLine<'_>) -> Option<clap::Error> {
    let is_help = |error: &clap::Error| error.kind() == ErrorKind::DisplayHelp;
    // The grammar is asked first, so that no value parser runs for a line that wants no help.
    if !grammar::check(line.program, line.argv).is_err_and(|error| is_help(&error)) {
        return None;
    }
    match with_framework_flags(line.program).try_get_matches_from(line.argv) {
        Err(help) if is_help(&help) => Some(help),
        _ => None,
    }
}
