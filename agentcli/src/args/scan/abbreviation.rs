//! Names that clap infers from their first letters.
//!
//! clap has no getter for whether a command allows that. So when a word could be such a name, which
//! is rare, clap is asked to parse the route with one more word.

use crate::args::program::Program;
use crate::args::tree;
use clap::{Arg, ArgAction, ArgMatches, Command};
use std::ffi::OsStr;
use std::iter;

/// An option that is added to the tree, only to see whether clap accepts it in a shortened form.
const PROBE: &str = "agentcli-probe";
const ABBREVIATED_PROBE: &str = "--agentcli-prob";

/// The subcommand whose name or long flag `word` abbreviates. `level` is the command at `route`.
pub(super) fn inferred_subcommand<'c>(
    program: &Program,
    route: &[String],
    level: &'c Command,
    word: &str,
) -> Option<&'c Command> {
    if !level.get_subcommands().any(|subcommand| could_abbreviate(word, subcommand)) {
        return None;
    }
    let matches = parse_after_route(program, route, word)?;
    let name = subcommand_name_at(&matches, route.len())?;
    // clap may also have read the word as an external subcommand, or as a value.
    level.find_subcommand(name).filter(|subcommand| could_abbreviate(word, subcommand))
}

fn could_abbreviate(word: &str, subcommand: &Command) -> bool {
    if let Some(prefix) = word.strip_prefix("--") {
        return subcommand.get_long_flag().is_some_and(|flag| flag.starts_with(prefix))
            || subcommand.get_all_long_flag_aliases().any(|alias| alias.starts_with(prefix));
    }
    subcommand.get_name().starts_with(word)
        || subcommand.get_all_aliases().any(|alias| alias.starts_with(word))
}

/// The option that `--prefix` abbreviates. `level` is the command at `route`.
pub(super) fn inferred_option<'c>(
    program: &Program,
    route: &[String],
    level: &'c Command,
    prefix: &str,
) -> Option<&'c Arg> {
    let mut candidates =
        level.get_arguments().filter(|arg| tree::longs(arg).any(|long| long.starts_with(prefix)));
    let option = candidates.next()?;
    let is_ambiguous = candidates.next().is_some();
    if is_ambiguous || !infers_long_options(program, route) {
        return None;
    }
    Some(option)
}

fn infers_long_options(program: &Program, route: &[String]) -> bool {
    let Some(matches) = parse_after_route(program, route, ABBREVIATED_PROBE) else { return false };
    tree::matched_levels(&matches)
        .any(|level| matches!(level.try_get_one::<u8>(PROBE), Ok(Some(1..))))
}

/// Each shortened name that leads to `command`, which is a subcommand of the route `parent`.
pub(crate) fn abbreviations(
    program: &Program,
    parent: &[String],
    command: &Command,
) -> Vec<String> {
    let leads_to_command = |word: &str| match parse_after_route(program, parent, word) {
        Some(matches) => subcommand_name_at(&matches, parent.len()) == Some(command.get_name()),
        None => false,
    };
    let mut words = Vec::new();
    for name in iter::once(command.get_name()).chain(command.get_all_aliases()) {
        // Once a prefix is ambiguous, so is every shorter prefix.
        for (end, _) in name.char_indices().rev() {
            let prefix = &name[..end];
            if prefix.is_empty() || !leads_to_command(prefix) {
                break;
            }
            words.push(prefix.to_owned());
        }
    }
    words
}

/// The subcommand that clap found after the level at `depth`.
fn subcommand_name_at(matches: &ArgMatches, depth: usize) -> Option<&str> {
    tree::matched_levels(matches).nth(depth)?.subcommand_name()
}

/// What clap makes of `word` directly after `route`, with the probe option added to the tree.
fn parse_after_route(program: &Program, route: &[String], word: &str) -> Option<ArgMatches> {
    let root = program
        .command()
        .multicall(false)
        .no_binary_name(true)
        .args_conflicts_with_subcommands(false)
        .ignore_errors(true)
        .arg(Arg::new(PROBE).long(PROBE).global(true).action(ArgAction::Count));
    let words: Vec<_> = route.iter().map(String::as_str).chain([word]).map(OsStr::new).collect();
    tree::without_parsers(root).try_get_matches_from_mut(&words).ok()
}
