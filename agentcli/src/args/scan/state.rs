//! The state that clap's parser has while it reads the words of one level.

use crate::args::tree;
use clap::{Arg, ArgAction, Command};
use clap_lex::OsStrExt as _;
use std::ffi::OsStr;

pub(super) struct ParserState<'c> {
    /// The level, which has been built.
    pub(super) command: &'c Command,
    pub(super) pending: PendingArg<'c>,
    /// The index of the positional that is due next. clap counts these from 1.
    pub(super) position: usize,
    /// The index of the word at which the values of the pending positional begin.
    pub(super) values_start: usize,
    /// Every further word is a value, because `--` or the first trailing value has been read.
    pub(super) only_values: bool,
    /// An option or a positional of this level has been read.
    pub(super) has_args: bool,
}

/// The argument that is still collecting values.
#[derive(Clone, Copy)]
pub(super) enum PendingArg<'c> {
    None,
    Option { arg: &'c Arg, values_left: usize },
    Positional(&'c Arg),
}

impl<'c> ParserState<'c> {
    pub(super) fn new(command: &'c Command) -> Self {
        Self {
            command,
            pending: PendingArg::None,
            position: 1,
            values_start: 0,
            only_values: false,
            has_args: false,
        }
    }

    pub(super) fn pending_arg(&self) -> Option<&'c Arg> {
        match self.pending {
            PendingArg::None => None,
            PendingArg::Option { arg, .. } | PendingArg::Positional(arg) => Some(arg),
        }
    }

    pub(super) fn next_positional(&self) -> Option<&'c Arg> {
        self.command.get_arguments().find(|arg| arg.get_index() == Some(self.position))
    }

    pub(super) fn next_positional_takes_hyphens(&self) -> bool {
        self.next_positional().is_some_and(tree::takes_hyphens)
    }

    /// Whether `word`, which looks like short flags, is a value all the same.
    pub(super) fn takes_shorts_as_value(&self, word: &OsStr) -> bool {
        let mut candidates = self.pending_arg().into_iter().chain(self.next_positional());
        if candidates.any(|arg| takes_as_number(arg, word)) {
            return true;
        }
        let is_unknown = |letter| self.short_option(letter).is_none();
        self.next_positional_takes_hyphens()
            && word.to_string_lossy().chars().skip(1).any(is_unknown)
    }

    /// The option that `-letter` spells.
    pub(super) fn short_option(&self, letter: char) -> Option<&'c Arg> {
        self.command.get_arguments().find(|arg| tree::shorts(arg).any(|short| short == letter))
    }

    /// The subcommand that `-letter` enters.
    pub(super) fn short_flag_subcommand(&self, letter: char) -> Option<&'c Command> {
        self.command.get_subcommands().find(|subcommand| {
            subcommand.get_short_flag() == Some(letter)
                || subcommand.get_all_short_flag_aliases().any(|alias| alias == letter)
        })
    }
}

pub(super) fn takes_many_values(arg: &Arg) -> bool {
    tree::most_values(arg) > 1 || matches!(arg.get_action(), ArgAction::Append)
}

/// Whether `word` ends the values of `arg`, as `;` does for `find -exec`.
pub(super) fn is_terminator(arg: &Arg, word: &OsStr) -> bool {
    arg.get_value_terminator().is_some_and(|terminator| word == terminator.as_str())
}

/// Whether `word` is a negative number, and `arg` allows those.
pub(super) fn takes_as_number(arg: &Arg, word: &OsStr) -> bool {
    if !arg.is_allow_negative_numbers_set() {
        return false;
    }
    let words = clap_lex::RawArgs::new([word]);
    words.peek(&words.cursor()).is_some_and(|word| word.is_negative_number())
}

/// Whether `word` starts with a hyphen, and is not the `-` that stands for stdin.
pub(super) fn looks_like_flag(word: &OsStr) -> bool {
    matches!(word.as_encoded_bytes(), [b'-', _, ..])
}

/// Splits what follows `--` into the name, and any value that `=` attaches to it.
///
/// A name that is not UTF-8 comes back empty, since no option can have such a name.
pub(super) fn split_long(long: &OsStr) -> (&str, Option<&OsStr>) {
    let (name, attached) = match long.split_once("=") {
        Some((name, value)) => (name, Some(value)),
        None => (long, None),
    };
    (name.to_str().unwrap_or_default(), attached)
}
