//! Putting a line in the order that a host's permission rules match: first the subcommands, by
//! their real names, and directly after them the framework's flags.
//!
//! Moving words can change what a line means. So each new order is scanned again, and is used only
//! if it reads the same.

use crate::args::base::is_tail_of;
use crate::args::flags::AgentFlag;
use crate::args::line::CommandLine;
use crate::args::program::Program;
use crate::args::scan::{self, FlagUse, Scan, TypedValue};
use crate::args::tree;
use crate::command::RouteFacts;
use clap::{Arg, Command, Id};
use std::ffi::OsString;

/// `words` in order, or `None` if no such order means the same.
pub(super) fn reorder(program: &Program, words: &[OsString]) -> Option<Vec<OsString>> {
    let mut root = program.command();
    let (scan, facts) = scan::scan(program, &mut root, words);
    ScannedWords { program, argv: words, root: &root, scan: &scan, facts: &facts }.in_order()
}

/// The name of the first flag of the framework's that stands before the command, if the line can
/// be put in order.
pub(super) fn needlessly_early_flag(line: &CommandLine<'_>) -> Option<&'static str> {
    let CommandLine { program, argv, command: root, scan, facts, .. } = line;
    let words = ScannedWords { program, argv, root, scan, facts };
    let early = words.movable_flags().find(|used| used.words.start < words.after_command())?;
    if words.in_order().is_some() { Some(early.name) } else { None }
}

/// What becomes of the author's options that stand before the command's name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum EarlyOptions {
    Move,
    Stay,
}

/// Words with their scan. They may be the caller's line, or a line that is about to be suggested.
struct ScannedWords<'s> {
    program: &'s Program,
    argv: &'s [OsString],
    root: &'s Command,
    scan: &'s Scan<'s>,
    facts: &'s RouteFacts,
}

impl ScannedWords<'_> {
    fn in_order(&self) -> Option<Vec<OsString>> {
        if self.can_move_early_options() {
            let words = self.arrange(EarlyOptions::Move);
            if self.means_the_same_as(&words) {
                return Some(words);
            }
        }
        let words = self.arrange(EarlyOptions::Stay);
        if self.means_the_same_as(&words) { Some(words) } else { None }
    }

    /// Whether each of the author's options before the command's name could follow it, or be left out.
    fn can_move_early_options(&self) -> bool {
        let options = &self.scan.options;
        let mut early_options = options.iter().filter(|used| used.depth < self.scan.route.len());
        early_options.all(|used| {
            if self.is_replaced_by_cwd(&used.id) {
                return true;
            }
            // clap counts a global option anew at each level, so `-v sub -v` is not `sub -v -v`.
            let is_at_other_level =
                options.iter().any(|other| other.id == used.id && other.depth != used.depth);
            self.is_global(used.depth, &used.id) && !is_at_other_level
        })
    }

    fn is_global(&self, depth: usize, id: &Id) -> bool {
        let Some(level) = tree::levels(self.root, &self.scan.route).nth(depth) else {
            return false;
        };
        tree::arg(level, id.as_str()).is_some_and(Arg::is_global_set)
    }

    fn arrange(&self, early_options: EarlyOptions) -> Vec<OsString> {
        let left_out = match early_options {
            EarlyOptions::Move => self.early_words_replaced_by_cwd(),
            EarlyOptions::Stay => Vec::new(),
        };
        let mut command = Vec::new();
        let mut flags = Vec::new();
        let mut arguments = Vec::new();
        for (index, word) in self.argv.iter().enumerate() {
            if index < self.program.first_caller_word() {
                command.push(word.clone());
            } else if let Some(name) = self.subcommand_word(index) {
                command.push(name);
            } else if self.movable_flags().any(|used| used.words.contains(&index)) {
                flags.push(word.clone());
            } else if index < self.after_command() && early_options == EarlyOptions::Stay {
                command.push(word.clone());
            } else if !left_out.contains(&index) {
                arguments.push(word.clone());
            }
        }
        [command, flags, arguments].concat()
    }

    /// The framework's flags, except those that have to stay because they end a list of values.
    fn movable_flags(&self) -> impl Iterator<Item = &FlagUse<'_>> {
        self.scan.flags.iter().filter(|used| !used.ends_values)
    }

    fn after_command(&self) -> usize {
        self.scan.after_command(self.program)
    }

    /// If the word at `index` enters a subcommand, the word to write for that subcommand.
    fn subcommand_word(&self, index: usize) -> Option<OsString> {
        let mut subcommands = self.scan.route.iter().zip(&self.scan.level_starts[1..]);
        let (real_name, _) = subcommands.find(|(_, start)| **start == index + 1)?;
        // A word such as `-Sy` holds an option too, so the subcommand's name cannot replace it.
        let typed = &self.argv[index];
        let has_several_shorts =
            matches!(typed.as_encoded_bytes(), [b'-', second, _, ..] if *second != b'-');
        Some(if has_several_shorts { typed.clone() } else { real_name.into() })
    }

    /// The indexes of the words, before the command's name, that `--cwd` makes needless.
    fn early_words_replaced_by_cwd(&self) -> Vec<usize> {
        let mut indexes = Vec::new();
        for typed in self.scan.values.iter().filter(|typed| self.is_replaced_by_cwd(&typed.id)) {
            let early_words = &self.argv[..self.after_command()];
            let Some(index) = early_words.iter().position(|word| is_tail_of(typed.value, word))
            else {
                continue;
            };
            indexes.push(index);
            // A value that is a whole word has its flag in the word before.
            if typed.value == early_words[index] {
                indexes.push(index.saturating_sub(1));
            }
        }
        indexes
    }

    /// Whether `id` is the author's argument for the base, on a line that has `--cwd` as well.
    fn is_replaced_by_cwd(&self, id: &Id) -> bool {
        self.scan.has_flag(AgentFlag::Cwd) && self.facts.base_fields().any(|field| id == field.id)
    }

    fn means_the_same_as(&self, words: &[OsString]) -> bool {
        let mut root = self.program.command();
        let (scan, facts) = scan::scan(self.program, &mut root, words);
        let other = ScannedWords {
            program: self.program,
            argv: words,
            root: &root,
            scan: &scan,
            facts: &facts,
        };

        let has_same_flags = scan.flags.len() == self.scan.flags.len()
            && scan.secret_files.len() == self.scan.secret_files.len();
        let has_same_arguments = other.authors_options() == self.authors_options()
            && other.authors_values() == self.authors_values();
        scan.route == self.scan.route && has_same_flags && has_same_arguments
    }

    fn authors_options(&self) -> Vec<&Id> {
        let ids = self.scan.options.iter().map(|used| &used.id);
        ids.filter(|id| !self.is_replaced_by_cwd(id)).collect()
    }

    fn authors_values(&self) -> Vec<&TypedValue<'_>> {
        self.scan.values.iter().filter(|typed| !self.is_replaced_by_cwd(&typed.id)).collect()
    }
}
