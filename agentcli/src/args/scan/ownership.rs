//! Which words of a line are the framework's. Nothing else decides that.

use super::state::{Level, Open, looks_like_flag, split_long};
use super::{Found, Scan, Scanner, SecretFile};
use crate::args::flags::{Commands, Reach};
use crate::args::{AgentFlag, Program, tree};
use crate::command::{RouteFacts, SecretField};
use clap::{Arg, Command};
use clap_lex::OsStrExt as _;
use std::ffi::{OsStr, OsString};

/// A word that spells a flag: the name that it uses, and any value that is joined to it.
type Spelt<'a> = (AgentFlag, &'static str, Option<&'a OsStr>);

impl Scan<'_> {
    /// Gives back the flags that turn out not to be ours, now that the whole route is known.
    pub(crate) fn give_back(&mut self, program: &Program, facts: &RouteFacts, root: &Command) {
        let levels: Vec<_> = tree::levels(root, &self.route).collect();
        self.taken_names = tree::taken_names(&levels, facts);
        self.found.retain(|found| {
            let (row, suits) = (found.flag.row(), found.flag.suits(program, facts));
            let applies = match row.reach {
                Reach::Own => suits,
                Reach::Wide => suits || !found.could_be_value,
                Reach::Leading => found.is_leading,
            };
            let is_free = (found.is_leading && program.adopted().is_some())
                || self.taken_names.iter().all(|taken| taken.name != found.name);
            let is_ours = applies && is_free;
            if !is_ours && found.could_be_value && !found.could_be_trailing {
                self.swallowed = self.swallowed.or(found.flag.is_safeguard().then_some(found.name));
            }
            is_ours
        });
    }
}

impl<'a> Scanner<'a> {
    /// The flag that the word `at` stands for, as far as the route so far can tell.
    pub(super) fn flag_at(&self, level: &Level<'_>, at: usize) -> Option<Spelt<'a>> {
        let (name, attached) = split_long(self.argv[at].strip_prefix("--")?);
        let (flag, name) = AgentFlag::named(name)?;
        let command = level.command;
        if !flag.is_known_to(self.program)
            || tree::long_arg(command, &|long| long == name).is_some()
            || level.subcommand_flag(name).is_some()
        {
            return None;
        }
        let is_abbreviation = || {
            self.inferred_option(command, name).is_some()
                || self.inferred_subcommand(command, &format!("--{name}")).is_some()
        };
        // An adopted tool keeps every word that it could take as a value, except a leading one.
        let leads = || {
            let value = attached.or(self.argv.get(at + 1).map(OsString::as_os_str));
            let is_whole = flag != AgentFlag::Output || value.is_some_and(|value| value == "json");
            self.program.adopted().is_some() && is_whole && self.is_leading(at)
        };
        // Whoever writes `tool grep --schema` expects that nothing runs.
        let describes = flag == AgentFlag::Schema && level.position == 1;
        let is_ours = self.wins_contest(flag)
            || (!is_abbreviation() && (!level.positional_takes_hyphens() || leads() || describes));
        is_ours.then_some((flag, name, attached))
    }

    /// Whether `flag` is ours even if it could be a value or an abbreviation of the author's.
    fn wins_contest(&self, flag: AgentFlag) -> bool {
        let program = self.program;
        if program.adopted().is_some() {
            return false;
        }
        // A subcommand may yet have such a flag, and if none does, the line may have to be refused.
        if flag == AgentFlag::Cwd || flag.is_safeguard() {
            return true;
        }
        flag.row().commands == Commands::All
            || flag.suits(program, &program.facts(&self.scan.route))
    }

    fn is_leading(&self, index: usize) -> bool {
        let ours =
            |end, found: &Found<'_>| if found.tokens.start <= end { found.tokens.end } else { end };
        index <= self.scan.found.iter().fold(self.program.first_word(), ours)
    }

    pub(super) fn framework_flag(
        &mut self,
        level: &mut Level<'_>,
        (flag, name, attached): Spelt<'a>,
    ) {
        let start = self.next - 1;
        let value = attached.or_else(|| flag.row().value.and_then(|_| self.next_value()));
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
        let mut at = self.next;
        loop {
            let word = self.argv.get(at)?;
            let Some((flag, _, attached)) = self.flag_at(level, at).filter(|_| !level.trailing)
            else {
                return Some(word);
            };
            at += 1 + usize::from(attached.is_none() && flag.row().value.is_some());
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
