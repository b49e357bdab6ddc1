//! What clap's parser knows while it reads the words of one command.

use crate::args::tree;
use clap::{Arg, ArgAction, Command};
use clap_lex::OsStrExt as _;
use std::ffi::OsStr;

/// Which argument a plain token would go to.
#[derive(Clone, Copy)]
pub(super) enum Open<'c> {
    Nothing,
    Option { arg: &'c Arg, room: usize },
    Positional(&'c Arg),
}

/// clap's parser state within one level.
pub(super) struct Level<'c> {
    pub(super) command: &'c Command,
    pub(super) open: Open<'c>,
    pub(super) position: usize,
    /// The word at which the values of the open positional begin.
    pub(super) values_start: usize,
    pub(super) trailing: bool,
    pub(super) has_args: bool,
}

impl<'c> Level<'c> {
    pub(super) fn open_arg(&self) -> Option<&'c Arg> {
        match self.open {
            Open::Nothing => None,
            Open::Option { arg, .. } | Open::Positional(arg) => Some(arg),
        }
    }

    pub(super) fn positional(&self) -> Option<&'c Arg> {
        self.command.get_arguments().find(|arg| arg.get_index() == Some(self.position))
    }

    pub(super) fn positional_takes_hyphens(&self) -> bool {
        self.positional().is_some_and(tree::takes_hyphens)
    }

    /// Whether `token`, which looks like short flags, is a value all the same.
    pub(super) fn takes_as_value(&self, token: &OsStr) -> bool {
        let mut candidates = self.open_arg().into_iter().chain(self.positional());
        let is_unknown = |letter| self.short(letter).is_none();
        candidates.any(|arg| takes_as_number(arg, token))
            || (self.positional_takes_hyphens()
                && token.to_string_lossy().chars().skip(1).any(is_unknown))
    }

    /// The subcommand that `--name` enters.
    pub(super) fn subcommand_flag(&self, name: &str) -> Option<&'c Command> {
        self.command.get_subcommands().find(|sub| {
            sub.get_long_flag() == Some(name)
                || sub.get_all_long_flag_aliases().any(|flag| flag == name)
        })
    }

    pub(super) fn short(&self, letter: char) -> Option<&'c Arg> {
        self.command.get_arguments().find(|arg| {
            arg.get_short() == Some(letter)
                || arg.get_all_short_aliases().is_some_and(|all| all.contains(&letter))
        })
    }
}

pub(super) fn takes_many(arg: &Arg) -> bool {
    tree::most_values(arg) > 1 || matches!(arg.get_action(), ArgAction::Append)
}

/// Whether `token` is a negative number, and `arg` allows those.
pub(super) fn takes_as_number(arg: &Arg, token: &OsStr) -> bool {
    if !arg.is_allow_negative_numbers_set() {
        return false;
    }
    let words = clap_lex::RawArgs::new([token]);
    words.peek(&words.cursor()).is_some_and(|word| word.is_negative_number())
}

pub(super) fn looks_like_flag(token: &OsStr) -> bool {
    matches!(token.as_encoded_bytes(), [b'-', _, ..])
}

/// The name in what follows `--`, and any value that is joined to it.
pub(super) fn split_long(long: &OsStr) -> (&str, Option<&OsStr>) {
    let (name, attached) =
        long.split_once("=").map_or((long, None), |(name, value)| (name, Some(value)));
    (name.to_str().unwrap_or_default(), attached)
}
