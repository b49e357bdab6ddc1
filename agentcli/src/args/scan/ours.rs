//! The words of a line that are the framework's.

use super::level::{Level, Open, looks_like_flag, split_long};
use super::{Found, Scanner, SecretFile};
use crate::args::{AgentFlag, tree};
use crate::command::SecretField;
use clap::{Arg, Command};
use clap_lex::OsStrExt as _;
use std::ffi::{OsStr, OsString};

impl<'a> Scanner<'a> {
    fn is_leading(&self, index: usize) -> bool {
        let ours =
            |end, found: &Found<'_>| if found.tokens.start <= end { found.tokens.end } else { end };
        index <= self.scan.found.iter().fold(self.program.first_word(), ours)
    }

    /// Whether the program has always left `--name` to the framework.
    pub(super) fn is_always_ours(&self, name: &str) -> bool {
        // List commands are as new as their flags.
        let is_of_list = || {
            AgentFlag::named(name).is_some_and(|(flag, _)| flag.is_for_lists())
                && self.program.facts(&self.scan.route).is_list()
        };
        let is_reserved = name == "schema" && self.program.reserves_schema;
        self.program.adopted().is_none()
            && (!AgentFlag::yields_to_values(name) || is_reserved || is_of_list())
    }

    /// Whether the token just read, which spells `flag`, is the framework's. A program that has
    /// never known the flag keeps every word that it could take as a value, except a leading one.
    pub(super) fn is_ours(
        &self,
        level: &Level<'_>,
        (flag, name): (AgentFlag, &str),
        attached: Option<&OsStr>,
    ) -> bool {
        let is_adopted = self.program.adopted().is_some();
        if !self.is_always_ours(name) && level.positional_takes_hyphens() {
            let value = attached.or(self.argv.get(self.next).map(OsString::as_os_str));
            let is_whole = flag != AgentFlag::Output || value.is_some_and(|value| value == "json");
            return is_adopted && is_whole && self.is_leading(self.next - 1);
        }
        true
    }

    pub(super) fn framework_flag(
        &mut self,
        level: &mut Level<'_>,
        flag: AgentFlag,
        name: &'static str,
        attached: Option<&'a OsStr>,
    ) {
        let start = self.next - 1;
        let value = attached.or_else(|| flag.value_name().and_then(|_| self.next_value()));
        let ends_values = match level.open {
            Open::Nothing => false,
            Open::Option { .. } => true,
            Open::Positional(_) => level.command.has_subcommands(),
        };
        level.open = Open::Nothing;
        let could_be_value = level.positional_takes_hyphens();
        self.scan.found.push(Found {
            flag,
            name,
            value,
            tokens: start..self.next,
            ends_values,
            could_be_value,
            could_be_trailing: level.positional().is_some_and(Arg::is_trailing_var_arg_set),
            is_leading: self.is_leading(start),
        });
    }

    /// The next word that clap will see.
    pub(super) fn next_own_word(&self, level: &Level<'_>) -> Option<&'a OsStr> {
        let mut words = self.argv[self.next..].iter();
        loop {
            let word = words.next()?;
            let long = word.strip_prefix("--").unwrap_or_default();
            let (name, attached) = split_long(long);
            let is_ours = |(flag, name): &(AgentFlag, &str)| {
                let is_value = !self.is_always_ours(name) && level.positional_takes_hyphens();
                let is_authors = || {
                    tree::long_arg(level.command, &|long| long == *name).is_some()
                        || (!self.is_always_ours(name)
                            && self.inferred_option(level.command, name).is_some())
                };
                self.program.knows(*flag) && !level.trailing && !is_value && !is_authors()
            };
            let Some((flag, _)) = AgentFlag::named(name).filter(is_ours) else {
                return Some(word);
            };
            if attached.is_none() && flag.value_name().is_some() {
                words.next();
            }
        }
    }

    /// The secret argument that `--name` would read from a file.
    pub(super) fn secret_from_file<'c>(
        &self,
        command: &'c Command,
        name: &str,
    ) -> Option<(&'c Arg, SecretField)> {
        let facts = name.ends_with("-from-file").then(|| self.program.facts(&self.scan.route))?;
        command.get_arguments().filter(|arg| tree::most_values(arg) > 0).find_map(|arg| {
            let secret = facts.secret_of(self.scan.route.len(), arg)?;
            (secret.from_file == name).then_some((arg, *secret))
        })
    }

    pub(super) fn secret_file(
        &mut self,
        level: &mut Level<'_>,
        arg: &Arg,
        field: SecretField,
        attached: Option<&'a OsStr>,
    ) {
        let start = self.next - 1;
        let path = attached.or_else(|| self.next_value());
        let is_misplaced = arg.get_index().is_some_and(|index| index != level.position)
            || (arg.is_positional() && matches!(level.open, Open::Option { .. }));
        level.position += usize::from(arg.is_positional());
        (level.open, level.has_args) = (Open::Nothing, true);
        let (tokens, arg, value) = (start..self.next, arg.clone(), String::new());
        self.scan.secret_files.push(SecretFile { field, path, tokens, arg, is_misplaced, value });
    }

    /// Takes the next word, unless it looks like a flag.
    fn next_value(&mut self) -> Option<&'a OsStr> {
        let value = self.argv.get(self.next).filter(|next| !looks_like_flag(next))?;
        self.next += 1;
        Some(value)
    }
}
