//! Finding the patterns that match every way to type a command.

use super::pattern::{Continuation, Interruption, LinePattern, WordChoices};
use crate::args::{self, AgentFlag, Program, tree};
use crate::describe::catalog::CatalogEntry;
use crate::describe::skill::call_syntax::CallSyntax;
use clap::Command;
use std::ops::Range;

pub(super) struct PatternBuilder<'a> {
    pub(super) program: &'a Program,
    pub(super) syntax: &'a CallSyntax,
}

impl PatternBuilder<'_> {
    /// The words that name `entry`, from the start of the line, with the aliases of each.
    pub(super) fn command_words(&self, entry: &CatalogEntry<'_>) -> Vec<WordChoices> {
        let mut words = self.start_words();
        for depth in self.parent_depths(entry) {
            words.push(name_and_aliases(entry.levels[depth + 1]));
        }
        words
    }

    /// Like [`command_words`](Self::command_words), with the abbreviations that clap accepts too.
    fn command_words_with_abbreviations(&self, entry: &CatalogEntry<'_>) -> Vec<WordChoices> {
        let mut words = self.start_words();
        for depth in self.parent_depths(entry) {
            let subcommand = entry.levels[depth + 1];
            let mut choices = name_and_aliases(subcommand);
            choices.extend(args::abbreviations(self.program, &entry.route[..depth], subcommand));
            words.push(choices);
        }
        words
    }

    fn start_words(&self) -> Vec<WordChoices> {
        self.syntax.start_words.iter().map(|word| vec![word.clone()]).collect()
    }

    /// The depth of the parent of each subcommand that a caller types to reach `entry`.
    fn parent_depths(&self, entry: &CatalogEntry<'_>) -> Range<usize> {
        self.syntax.start_depth..entry.depth()
    }

    /// Patterns for every line that runs `entry`. For `tool db drop` they are `tool db drop ...`,
    /// `tool -... drop ...` and `tool db -... drop ...`.
    pub(super) fn lines_that_run(&self, entry: &CatalogEntry<'_>) -> Vec<LinePattern> {
        let words = self.command_words_with_abbreviations(entry);
        let mut patterns =
            vec![LinePattern { start: words.clone(), continuation: Continuation::Anything }];

        // The index in `words` of the subcommand whose parent is at `depth`.
        let word_index =
            |depth: usize| self.syntax.start_words.len() + depth - self.syntax.start_depth;
        for depth in self.parent_depths(entry) {
            let start = &words[..word_index(depth)];
            // Nothing can stand before the first subcommand of a multicall program.
            if start.is_empty() {
                continue;
            }
            // Only a subcommand that cannot be written as a flag is sure to appear as a word.
            let later_subcommand = (depth..entry.depth())
                .rfind(|later_depth| flag_forms(entry.levels[later_depth + 1]).is_empty())
                .map(|later_depth| words[word_index(later_depth)].clone());
            let by = self.interruption(entry.levels[depth]);
            patterns.push(LinePattern {
                start: start.to_vec(),
                continuation: Continuation::Interrupted { by, later_subcommand },
            });
        }
        patterns
    }

    /// A pattern for every line of the program that has `flag`.
    ///
    /// A line of a multicall program starts with a subcommand, so the pattern starts with the first
    /// subcommand on the route to `entry`. For the root of such a program there is no pattern.
    pub(super) fn lines_with_flag(
        &self,
        entry: &CatalogEntry<'_>,
        flag: &'static str,
    ) -> Option<LinePattern> {
        let length = self.syntax.start_words.len().max(1);
        let start = self.command_words(entry).get(..length)?.to_vec();
        Some(LinePattern { start, continuation: Continuation::WithFlag(flag) })
    }

    /// What can stand between `parent` and its subcommand.
    fn interruption(&self, parent: &Command) -> Interruption {
        if takes_value_before_subcommand(parent) {
            Interruption::Value
        } else {
            Interruption::Option(self.options_before_subcommand(parent))
        }
    }

    /// The options that can stand between `parent` and its subcommand, and still let the subcommand
    /// run.
    fn options_before_subcommand(&self, parent: &Command) -> WordChoices {
        let mut options = WordChoices::new();
        for flag in AgentFlag::all() {
            let replaces_command =
                matches!(flag, AgentFlag::Schema | AgentFlag::Mcp | AgentFlag::Skill);
            if flag.is_known_to(self.program) && !replaces_command {
                options.extend(flag.spec().names.iter().map(|long| format!("--{long}")));
            }
        }
        for arg in parent.get_arguments() {
            if tree::only_prints(arg) || tree::framework_flag(arg).is_some() {
                continue;
            }
            options.extend(tree::longs(arg).map(|long| format!("--{long}")));
            options.extend(tree::shorts(arg).map(|short| format!("-{short}")));
        }
        options.extend(parent.get_subcommands().flat_map(flag_forms));
        options
    }
}

fn name_and_aliases(command: &Command) -> WordChoices {
    let mut choices = vec![command.get_name().to_owned()];
    choices.extend(command.get_all_aliases().map(str::to_owned));
    choices
}

/// The flags that stand for the subcommand `command`, as `-R` does in `pacman -R`.
fn flag_forms(command: &Command) -> WordChoices {
    let longs = command.get_long_flag().into_iter().chain(command.get_all_long_flag_aliases());
    let shorts = command.get_short_flag().into_iter().chain(command.get_all_short_flag_aliases());
    longs.map(|long| format!("--{long}")).chain(shorts.map(|short| format!("-{short}"))).collect()
}

/// Whether a positional of `parent` can come before its subcommand. A hidden positional does not
/// count, since that is how a program usually takes the word that cargo passes first.
fn takes_value_before_subcommand(parent: &Command) -> bool {
    !parent.is_args_conflicts_with_subcommands_set()
        && parent.get_positionals().any(|arg| !arg.is_hide_set())
}
