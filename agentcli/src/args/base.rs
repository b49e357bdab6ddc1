//! The words of a line that name the base: `--cwd`, and the author's `#[agent(cwd)]` arguments.

use super::flags::AgentFlag;
use super::line::CommandLine;
use super::{grammar, tree};
use crate::error::Error;
use crate::paths::BaseArgument;
use clap::{Arg, ArgMatches};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// Every directory that was typed as the base. If none was, then the value that the author's
/// argument gets from its variable or its default.
pub(super) fn arguments(line: &CommandLine<'_>) -> Vec<BaseArgument> {
    let wording = line.wording;
    let mut typed = Vec::new();
    let mut fallback = None;
    for dir in &line.options.cwd_dirs {
        typed.push(BaseArgument {
            flag: wording.flag_name("cwd"),
            value: dir.clone(),
            was_typed: true,
            wording,
        });
    }

    for field in line.facts.base_fields() {
        let Some(arg) = line.arg(field.depth, field.id) else { continue };
        let matches =
            grammar_matches(line).and_then(|root| tree::matched_levels(root).nth(field.depth));

        // clap keeps only the last use of a global option, so the other uses come from the scan.
        // About a positional, clap's answer is complete.
        if matches.is_none() || !arg.is_positional() {
            for value in line.scan.values_of(field.depth, field.id) {
                let flag = line.name_of(arg);
                typed.push(BaseArgument { flag, value: value.into(), was_typed: true, wording });
            }
        }

        let Some(value) = final_value(arg, matches) else { continue };
        let is_typed = matches.is_some_and(|matches| tree::is_typed(matches, arg));
        let argument =
            BaseArgument { flag: line.name_of(arg), value, was_typed: is_typed, wording };
        if is_typed {
            typed.push(argument);
        } else if fallback.is_none() {
            fallback = Some(argument);
        }
    }

    match fallback {
        Some(fallback) if typed.is_empty() => vec![fallback],
        _ => typed,
    }
}

/// clap's reading of the line, if clap can read it yet.
///
/// Only clap knows for certain what the author's argument comes to, as it may have a conditional
/// default, or a default for a missing value.
fn grammar_matches<'l>(line: &'l CommandLine<'_>) -> Option<&'l ArgMatches> {
    // A secret's file can be read only once the base is known, and `--schema` needs no valid line.
    if !line.scan.secret_files.is_empty() || line.asks_for_schema() {
        return None;
    }
    line.grammar_matches.get_or_init(|| grammar::matches(line)).as_ref()
}

/// The value that clap gave `arg`. Without `matches`, the value of its variable or its default.
fn final_value(arg: &Arg, matches: Option<&ArgMatches>) -> Option<PathBuf> {
    if let Some(matches) = matches {
        return matches.get_raw(arg.get_id().as_str())?.next_back().map(PathBuf::from);
    }
    if let Some(value) = arg.get_env().and_then(env::var_os)
        && !value.is_empty()
    {
        return Some(value.into());
    }
    arg.get_default_values().first().map(PathBuf::from)
}

/// Whether the caller chose the base, on the line or through the variable of the author's argument.
pub(super) fn is_named(line: &CommandLine<'_>) -> bool {
    arguments(line).iter().any(|argument| argument.was_typed) || !variables(line).is_empty()
}

/// Whether the caller chose the base on the line.
pub(super) fn is_typed(line: &CommandLine<'_>) -> bool {
    if has_typed_value(line) {
        return true;
    }
    // The author's flag may name a directory without being given a value, but only clap knows that.
    let is_base_field = |id| line.facts.base_fields().any(|field| id == field.id);
    line.scan.options.iter().any(|used| is_base_field(used.id.as_str()))
        && arguments(line).iter().any(|argument| argument.was_typed)
}

/// Whether a directory was typed as the value of `--cwd` or of the author's argument.
pub(super) fn has_typed_value(line: &CommandLine<'_>) -> bool {
    !line.options.cwd_dirs.is_empty()
        || line.facts.base_fields().any(|field| line.scan.has_value_for(field.depth, field.id))
}

/// The environment variables that the author's arguments for the base get their values from.
pub(super) fn variables(line: &CommandLine<'_>) -> Vec<OsString> {
    let variables =
        line.facts.base_fields().filter_map(|field| line.variable(field.depth, field.id));
    variables.map(|variable| variable.name).collect()
}

/// The line with the absolute `base` in place of each value that names it, so that the line means
/// the same in any directory. Without a base, the line is unchanged.
pub(super) fn words_with_base(line: &CommandLine<'_>, base: Option<&Path>) -> Vec<OsString> {
    let Some(base) = base else { return line.argv.to_vec() };
    let cwd_flags = line.scan.flags.iter().filter(|used| used.flag == AgentFlag::Cwd);
    let mut values: Vec<_> = cwd_flags.filter_map(|used| used.value).collect();
    for field in line.facts.base_fields() {
        values.extend(line.scan.values_of(field.depth, field.id));
    }

    let replace_value = |word: &OsString| {
        let Some(value) = values.iter().find(|value| is_tail_of(value, word)) else {
            return word.clone();
        };
        // This is empty, or else a flag that the value was attached to, such as `--cwd=` or `-C`.
        let flag = &word.as_encoded_bytes()[..word.len() - value.len()];
        let mut replaced = OsString::from(&*String::from_utf8_lossy(flag));
        replaced.push(base);
        replaced
    };
    line.argv.iter().map(replace_value).collect()
}

/// Whether the scan took `value` from the end of this very `word`, and not from an equal word.
/// A scanned value is a slice of its word, so the two end at the same address.
pub(super) fn is_tail_of(value: &OsStr, word: &OsStr) -> bool {
    if value.is_empty() || value.len() > word.len() {
        return false;
    }
    value.as_encoded_bytes().as_ptr_range().end == word.as_encoded_bytes().as_ptr_range().end
}

/// Refuses a `--cwd` that the command would ignore.
pub(super) fn check_cwd_applies(line: &CommandLine<'_>) -> Result<(), Error> {
    let Some(used) = line.scan.flags.iter().find(|used| used.flag == AgentFlag::Cwd) else {
        return Ok(());
    };
    if line.program.takes_cwd(&line.facts) {
        return Ok(());
    }
    let name = used.name;
    let message = format!("unexpected argument '--{name}': this command takes no directory");
    Err(Error::argument(message, format!("Leave out --{name}")))
}
