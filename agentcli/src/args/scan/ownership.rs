//! Whether a word such as `--json` is the framework's or the author's. Nothing else decides that.
//!
//! A name that the author uses for an option is the author's. A word is *contested* if it has a
//! free name, but clap would still accept it: as the first value of a positional that allows
//! hyphens, or as an abbreviation of a longer name. The rule for a contested word is:
//!
//! - In a derived program, the word is the framework's if the command has the flag. The caller
//!   puts `--` first to pass the word on.
//! - An adopted tool keeps the word, so that its lines mean what they meant without the framework.
//!   [`Ownership::adopted_tool_gives_up`] has the two exceptions.
//!
//! The command is known only at the end of the line. So [`Ownership`] claims words by the route so
//! far, and [`release_authors_words`] then gives back those that the command turns out not to have.

use super::abbreviation::{inferred_option, inferred_subcommand};
use super::findings::{FlagUse, Scan};
use super::state::{ParserState, split_long};
use crate::args::flags::{AgentFlag, CommandScope, Recognized};
use crate::args::program::{Program, taken_names};
use crate::args::tree;
use crate::command::RouteFacts;
use clap::Command;
use clap_lex::OsStrExt as _;
use std::ffi::{OsStr, OsString};
use std::mem;

/// A word that spells a flag of the framework's.
#[derive(Clone, Copy)]
pub(super) struct FlagWord<'a> {
    pub(super) flag: AgentFlag,
    pub(super) name: &'static str,
    /// The value in `--name=value`.
    pub(super) attached: Option<&'a OsStr>,
}

/// A view of a scan in progress, with all that is needed to say whose a word is.
pub(super) struct Ownership<'s, 'a> {
    pub(super) program: &'a Program,
    pub(super) argv: &'a [OsString],
    pub(super) scan: &'s Scan<'a>,
    pub(super) state: &'s ParserState<'s>,
}

impl<'a> Ownership<'_, 'a> {
    /// The word at `index` as a flag, if it is the framework's as far as the route so far can tell.
    pub(super) fn claim(&self, index: usize) -> Option<FlagWord<'a>> {
        let (name, attached) = split_long(self.argv[index].strip_prefix("--")?);
        let (flag, name) = AgentFlag::from_name(name)?;
        if !flag.is_known_to(self.program) || tree::uses_long_name(self.state.command, name) {
            return None;
        }

        let word = FlagWord { flag, name, attached };
        if !self.program.is_adopted() && self.wins_in_derived_program(flag) {
            return Some(word);
        }
        if self.is_abbreviation(name) {
            return None;
        }
        if !self.state.next_positional_takes_hyphens() {
            return Some(word);
        }
        if self.program.is_adopted() && self.adopted_tool_gives_up(word, index) {
            return Some(word);
        }
        None
    }

    /// Whether `flag` is claimed in a derived program even where its word is contested.
    fn wins_in_derived_program(&self, flag: AgentFlag) -> bool {
        // A flag that decides where or whether a command runs is claimed whatever the route so far.
        // A subcommand may yet have the flag, and if none does, the line may have to be refused.
        if flag == AgentFlag::Cwd || flag.is_safeguard() {
            return true;
        }
        // The first test only saves the work of collecting the facts.
        flag.spec().commands == CommandScope::All
            || flag.is_accepted(self.program, &self.program.facts(&self.scan.route))
    }

    /// Whether an adopted tool loses `word`, although its next positional would take it as a value.
    fn adopted_tool_gives_up(&self, word: FlagWord<'_>, index: usize) -> bool {
        // Whoever writes `tool grep --schema` expects that nothing runs.
        if word.flag == AgentFlag::Schema && self.state.position == 1 {
            return true;
        }
        // The flags work at the start of any line, or some tools could never be given them.
        // But `--output` is a common word, and is claimed there only when it asks for JSON.
        if word.flag == AgentFlag::Output {
            let value = word.attached.or(self.argv.get(index + 1).map(OsString::as_os_str));
            if value.is_none_or(|value| value != "json") {
                return false;
            }
        }
        self.is_leading(index)
    }

    /// Whether no word of the caller's comes before `index`, except flags of the framework's.
    pub(super) fn is_leading(&self, index: usize) -> bool {
        let mut end_of_leading_flags = self.program.first_caller_word();
        for used in &self.scan.flags {
            if used.words.start > end_of_leading_flags {
                break;
            }
            end_of_leading_flags = used.words.end;
        }
        index <= end_of_leading_flags
    }

    /// Whether clap would read `--name` as short for a longer name of the author's.
    fn is_abbreviation(&self, name: &str) -> bool {
        let route = &self.scan.route;
        let level = self.state.command;
        inferred_option(self.program, route, level, name).is_some()
            || inferred_subcommand(self.program, route, level, &format!("--{name}")).is_some()
    }
}

/// Removes from `scan` the flags that turn out not to be the framework's, now that the command is
/// known. clap will get their words.
pub(super) fn release_authors_words(
    scan: &mut Scan<'_>,
    program: &Program,
    facts: &RouteFacts,
    root: &Command,
) {
    let levels: Vec<_> = tree::levels(root, &scan.route).collect();
    scan.taken_names = taken_names(&levels, facts);

    let mut flags = mem::take(&mut scan.flags);
    flags.retain(|used| {
        if is_recognized(used, program, facts) && has_free_name(used, program, scan) {
            return true;
        }
        let is_swallowed = used.could_be_value && !used.precedes_trailing;
        if is_swallowed && used.flag.is_safeguard() {
            scan.swallowed_safeguard.get_or_insert(used.name);
        }
        false
    });
    scan.flags = flags;
}

fn is_recognized(used: &FlagUse<'_>, program: &Program, facts: &RouteFacts) -> bool {
    match used.flag.spec().recognized {
        Recognized::InItsCommands => used.flag.is_accepted(program, facts),
        Recognized::InAnyCommand => used.flag.is_accepted(program, facts) || !used.could_be_value,
        Recognized::AtStartOfLine => used.is_leading,
    }
}

fn has_free_name(used: &FlagUse<'_>, program: &Program, scan: &Scan<'_>) -> bool {
    // An adopted tool's flags work at the start of the line even if a subcommand has the name.
    if program.is_adopted() && used.is_leading {
        return true;
    }
    !scan.is_taken(used.name)
}
