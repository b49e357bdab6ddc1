//! Names that clap infers from their first letters.
//!
//! clap has no getter for whether a command allows that. So when a word could be such a name, which
//! is rare, clap is asked to parse the route with that word alone.

use super::Scanner;
use crate::args::{Program, tree};
use clap::{Arg, ArgAction, ArgMatches, Command};
use std::ffi::OsStr;

const PROBE: &str = "agentcli-probe";

impl Scanner<'_> {
    /// The subcommand whose name, or whose long flag, `token` abbreviates.
    pub(super) fn inferred_subcommand<'c>(
        &self,
        command: &'c Command,
        token: &str,
    ) -> Option<&'c Command> {
        let fits = |sub: &Command| match token.strip_prefix("--") {
            Some(long) => {
                let mut flags =
                    sub.get_long_flag().into_iter().chain(sub.get_all_long_flag_aliases());
                flags.any(|flag| flag.starts_with(long))
            }
            None => {
                sub.get_name().starts_with(token)
                    || sub.get_all_aliases().any(|alias| alias.starts_with(token))
            }
        };
        if !command.get_subcommands().any(fits) {
            return None;
        }
        let matches = probe(self.program, &self.scan.route, token)?;
        let parent = tree::matched_levels(&matches).nth(self.scan.route.len())?;
        // Anything else is an external subcommand, or a value.
        command.find_subcommand(parent.subcommand_name()?).filter(|found| fits(found))
    }

    /// The option that `--name` abbreviates.
    pub(super) fn inferred_option<'c>(&self, command: &'c Command, name: &str) -> Option<&'c Arg> {
        let fits = |arg: &&Arg| tree::longs(arg).any(|long| long.starts_with(name));
        let mut options = command.get_arguments().filter(fits);
        let only = options.next().filter(|_| options.next().is_none())?;
        let matches =
            probe(self.program, &self.scan.route, &format!("--{}", &PROBE[..PROBE.len() - 1]))?;
        let mut levels = tree::matched_levels(&matches);
        levels.any(|level| matches!(level.try_get_one::<u8>(PROBE), Ok(Some(1..)))).then_some(only)
    }
}

/// Each shortened name that leads to `command`, which is a subcommand of the route `parent`.
pub(crate) fn abbreviations(
    program: &Program,
    parent: &[String],
    command: &Command,
) -> Vec<String> {
    let leads_there = |word: &&str| {
        let Some(matches) = probe(program, parent, word) else { return false };
        let level = tree::matched_levels(&matches).nth(parent.len());
        level.and_then(ArgMatches::subcommand_name) == Some(command.get_name())
    };
    let mut words = Vec::new();
    for name in [command.get_name()].into_iter().chain(command.get_all_aliases()) {
        let ever_shorter = name.char_indices().rev().map(|(end, _)| &name[..end]);
        let ever_shorter = ever_shorter.filter(|word| !word.is_empty());
        words.extend(ever_shorter.take_while(leads_there).map(str::to_owned));
    }
    words
}

/// What clap makes of `token` right after `route`.
fn probe(program: &Program, route: &[String], token: &str) -> Option<ArgMatches> {
    let probe = Arg::new(PROBE).long(PROBE).global(true).action(ArgAction::Count);
    let root = program.command().multicall(false).no_binary_name(true);
    let root = root.args_conflicts_with_subcommands(false).ignore_errors(true).arg(probe);
    let tokens = route.iter().map(String::as_str).chain([token]);
    let tokens: Vec<_> = tokens.map(OsStr::new).collect();
    tree::without_parsers(root).try_get_matches_from_mut(&tokens).ok()
}
