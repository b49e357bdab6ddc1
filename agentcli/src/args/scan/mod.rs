//! One pass over the tokens, following clap's grammar, to learn what each of them is.

mod abbreviation;
mod ownership;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use abbreviation::abbreviations;

use super::Program;
use super::flags::AgentFlag;
use super::tree;
use crate::command::SecretField;
use clap::{Arg, Command, Id};
use clap_lex::OsStrExt as _;
use state::{Level, Open, looks_like_flag, split_long, takes_as_number, takes_many};
use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::Path;

/// A framework flag, where one could stand.
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub(crate) struct Found<'a> {
    pub(crate) flag: AgentFlag,
    pub(crate) name: &'static str,
    pub(crate) value: Option<&'a OsStr>,
    pub(crate) tokens: Range<usize>,
    /// It ends a list of values, so removing it would change what the next token means.
    pub(crate) ends_values: bool,
    /// A positional that allows hyphens would accept it.
    pub(crate) could_be_value: bool,
    /// That positional is a trailing one.
    pub(crate) could_be_trailing: bool,
    /// Only other framework flags come before it.
    pub(crate) is_leading: bool,
}

/// A value typed for one of the author's arguments.
#[derive(PartialEq)]
pub(crate) struct Given<'a> {
    pub(crate) id: Id,
    /// The number of subcommands before it; `None` for a global argument.
    pub(crate) depth: Option<usize>,
    pub(crate) value: &'a OsStr,
}

impl Given<'_> {
    pub(super) fn is_for(&self, depth: usize, id: &str) -> bool {
        self.id == id && self.depth.is_none_or(|at| at == depth)
    }
}

/// A word such as `--cwd`, which went to a positional or to an external subcommand.
pub(super) struct PassedOn {
    pub(super) flag: AgentFlag,
    pub(super) at: usize,
    /// The word at which the values that it is among begin.
    pub(super) values_start: usize,
}

/// A `--NAME-from-file`, which stands for a secret argument and its value.
pub(crate) struct SecretFile<'a> {
    pub(super) field: SecretField,
    pub(super) path: Option<&'a OsStr>,
    pub(super) tokens: Range<usize>,
    pub(super) arg: Arg,
    /// The secret is a positional, and another one is due here.
    pub(super) is_misplaced: bool,
    /// Set once the file has been read.
    pub(super) value: String,
}

#[derive(Default)]
pub(crate) struct Scan<'a> {
    /// The subcommands, by their real names.
    pub(crate) route: Vec<String>,
    pub(crate) found: Vec<Found<'a>>,
    pub(super) taken_names: Vec<tree::TakenName>,
    pub(crate) given: Vec<Given<'a>>,
    /// The author's options that are used, each with the number of subcommands before it.
    pub(super) options: Vec<(usize, Id)>,
    /// The shortened long options of the author's that clap will accept, without their `--`.
    pub(super) abbreviated_options: Vec<&'a str>,
    /// A flag such as `--dry-run`, which a positional that allows hyphens has taken as its value.
    pub(crate) swallowed: Option<&'static str>,
    pub(super) passed_on: Vec<PassedOn>,
    /// For each command that has any: from the first word that is the value of a positional to the last.
    pub(super) positional_words: Vec<Range<usize>>,
    pub(super) secret_files: Vec<SecretFile<'a>>,
    /// Where the words of each command on the route begin.
    pub(super) starts: Vec<usize>,
}

/// Scans `argv`, which starts with the program's name, and builds each level that it enters.
pub(crate) fn scan<'a>(program: &'a Program, root: &mut Command, argv: &'a [OsString]) -> Scan<'a> {
    let next = usize::from(!root.is_no_binary_name_set());
    let mut scanner = Scanner { program, argv, next, cluster: None, scan: Scan::default() };
    let mut applet = argv.first().filter(|_| root.is_multicall_set());
    let mut level = root;
    loop {
        tree::build_level(level);
        scanner.scan.starts.push(scanner.next);
        let name = match applet.take().and_then(|path| Path::new(path).file_stem()) {
            Some(stem) => level.find_subcommand(stem).map(|found| found.get_name().to_owned()),
            None => scanner.until_subcommand(level),
        };
        let Some(name) = name else { break };
        let Some(below) = level.find_subcommand_mut(&name) else { break };
        scanner.scan.route.push(name);
        level = below;
    }
    scanner.scan
}

struct Scanner<'a> {
    program: &'a Program,
    argv: &'a [OsString],
    next: usize,
    /// The rest of `-Sy`, after `-S` has entered a subcommand.
    cluster: Option<&'a OsStr>,
    scan: Scan<'a>,
}

/// What a token that starts with a hyphen turned out to be.
enum Hyphenated<'c> {
    Flag,
    Subcommand(&'c Command),
    Value,
}

impl<'a> Scanner<'a> {
    fn until_subcommand(&mut self, command: &Command) -> Option<String> {
        let mut level = Level {
            command,
            open: Open::Nothing,
            position: 1,
            values_start: 0,
            trailing: false,
            has_args: false,
        };
        if let Some(rest) = self.cluster.take().filter(|rest| !rest.is_empty()) {
            // clap reads the whole word again.
            let token = &self.argv[self.next - 1];
            if level.takes_as_value(token) {
                self.value(&mut level, token);
            } else if let Hyphenated::Subcommand(found) = self.shorts(&mut level, rest) {
                return Some(found.get_name().to_owned());
            }
        }
        while let Some(token) = self.argv.get(self.next) {
            self.next += 1;
            if !level.trailing {
                let found = match self.subcommand(&level, token) {
                    Some(found) => Hyphenated::Subcommand(found),
                    None => self.hyphenated(&mut level, token),
                };
                match found {
                    // `help lint` is about `lint`, so the route goes on from here.
                    Hyphenated::Subcommand(found)
                        if tree::is_automatic_help(command, found.get_name()) =>
                    {
                        continue;
                    }
                    Hyphenated::Subcommand(found) => return Some(found.get_name().to_owned()),
                    Hyphenated::Flag => continue,
                    Hyphenated::Value => {}
                }
            }
            if !self.value(&mut level, token) && command.is_allow_external_subcommands_set() {
                for at in self.next..self.argv.len() {
                    self.note_passed_on(at, self.next - 1);
                }
                // The arguments of an external subcommand are all its own.
                self.scan.route.push(token.to_string_lossy().into_owned());
                return None;
            }
        }
        None
    }

    fn subcommand<'c>(&self, level: &Level<'c>, token: &OsStr) -> Option<&'c Command> {
        let is_free = matches!(level.open, Open::Nothing);
        (is_free || level.command.is_subcommand_precedence_over_arg_set()).then_some(())?;
        self.named_subcommand(level, token)
    }

    fn named_subcommand<'c>(&self, level: &Level<'c>, token: &OsStr) -> Option<&'c Command> {
        let command = level.command;
        if level.has_args && command.is_args_conflicts_with_subcommands_set() {
            return None;
        }
        let word = || token.to_str().filter(|word| !word.starts_with("--"));
        command.find_subcommand(token).or_else(|| self.inferred_subcommand(command, word()?))
    }

    fn hyphenated<'c>(&mut self, level: &mut Level<'c>, token: &'a OsStr) -> Hyphenated<'c> {
        if !looks_like_flag(token) || level.open_arg().is_some_and(Arg::is_allow_hyphen_values_set)
        {
            return Hyphenated::Value;
        }
        if token == "--" {
            let end = level.positional().and_then(Arg::get_value_terminator);
            level.position += usize::from(end.is_some_and(|end| end == "--"));
            level.trailing = true;
            return Hyphenated::Flag;
        }
        if let Some(long) = token.strip_prefix("--") {
            return self.long(level, long);
        }
        if level.takes_as_value(token) {
            return Hyphenated::Value;
        }
        self.shorts(level, token.strip_prefix("-").unwrap_or(token))
    }

    fn long<'c>(&mut self, level: &mut Level<'c>, long: &'a OsStr) -> Hyphenated<'c> {
        let (name, attached) = split_long(long);
        let command = level.command;
        if let Some(flag) = self.flag_at(level, self.next - 1) {
            self.framework_flag(level, flag);
        } else if let Some(arg) = tree::long_arg(command, &|long| long == name) {
            self.open(level, arg, attached);
        } else if let Some(arg) = self.inferred_option(command, name) {
            self.scan.abbreviated_options.push(name);
            self.open(level, arg, attached);
        } else if let Some(found) = level
            .subcommand_flag(name)
            .or_else(|| self.inferred_subcommand(command, &format!("--{name}")))
        {
            return Hyphenated::Subcommand(found);
        } else if let Some((arg, field)) = self.secret_from_file(command, name) {
            self.secret_file(level, arg, field, attached);
        } else if level.positional_takes_hyphens() {
            return Hyphenated::Value;
        } else {
            level.open = Open::Nothing;
        }
        Hyphenated::Flag
    }

    fn shorts<'c>(&mut self, level: &mut Level<'c>, letters: &'a OsStr) -> Hyphenated<'c> {
        let mut rest = letters;
        level.open = Open::Nothing;
        for letter in letters.to_string_lossy().chars() {
            let Some(after) = rest.strip_prefix(letter.encode_utf8(&mut [0; 4])) else { break };
            rest = after;
            let named = |sub: &&Command| {
                sub.get_short_flag()
                    .into_iter()
                    .chain(sub.get_all_short_flag_aliases())
                    .any(|flag| flag == letter)
            };
            if let Some(arg) = level.short(letter) {
                let attached = rest.strip_prefix("=").or((!rest.is_empty()).then_some(rest));
                self.open(level, arg, attached);
                if tree::most_values(arg) > 0
                    && (!arg.is_require_equals_set() || rest.starts_with("="))
                {
                    break;
                }
            } else if let Some(found) = level.command.get_subcommands().find(named) {
                self.cluster = Some(rest);
                return Hyphenated::Subcommand(found);
            } else {
                break;
            }
        }
        Hyphenated::Flag
    }

    /// Starts one of the author's options.
    fn open<'c>(&mut self, level: &mut Level<'c>, arg: &'c Arg, attached: Option<&'a OsStr>) {
        self.scan.options.push((self.scan.route.len(), arg.get_id().clone()));
        level.has_args = true;
        level.open = Open::Nothing;
        match (tree::most_values(arg), attached) {
            (0, _) => {}
            (_, Some(value)) => self.record(arg, value),
            (_, None) if arg.is_require_equals_set() => {}
            (room, None) => level.open = Open::Option { arg, room },
        }
    }

    /// Gives `token` to the argument that is due one. False if there is none.
    fn value(&mut self, level: &mut Level<'_>, token: &'a OsStr) -> bool {
        let ends = |arg: &Arg| arg.get_value_terminator().is_some_and(|end| token == end.as_str());
        if let (Open::Option { arg, room }, false) = (level.open, level.trailing) {
            level.open = if ends(arg) || room == 1 {
                Open::Nothing
            } else {
                Open::Option { arg, room: room - 1 }
            };
            self.record(arg, token);
            return true;
        }
        level.position = self.position_of_value(level);
        let Some(arg) = level.positional() else { return false };
        level.has_args = true;
        level.trailing |= arg.is_trailing_var_arg_set();
        let at = self.next - 1;
        if !matches!(level.open, Open::Positional(open) if open.get_id() == arg.get_id()) {
            level.values_start = at;
        }
        self.note_passed_on(at, level.values_start);
        self.note_positional(at);
        if !level.trailing {
            self.scan.swallowed = self.scan.swallowed.or(AgentFlag::safety_flag_in(token));
        }
        if !ends(arg) && takes_many(arg) {
            level.open = Open::Positional(arg);
        } else {
            level.open = Open::Nothing;
            level.position += 1;
        }
        self.record(arg, token);
        true
    }

    fn note_positional(&mut self, at: usize) {
        // The word that cargo puts first is no value of the caller's.
        if at < self.program.first_word() {
            return;
        }
        let command_start = self.scan.starts.last().copied().unwrap_or_default();
        match self.scan.positional_words.last_mut() {
            Some(words) if words.start >= command_start => words.end = at + 1,
            _ => self.scan.positional_words.push(at..at + 1),
        }
    }

    fn note_passed_on(&mut self, at: usize, values_start: usize) {
        if let Some(flag) = AgentFlag::steering_flag_in(&self.argv[at]) {
            self.scan.passed_on.push(PassedOn { flag, at, values_start });
        }
    }

    /// As in `cp SOURCE... TARGET`, clap looks one word ahead to tell the last two positionals apart.
    fn position_of_value(&self, level: &Level<'_>) -> usize {
        let (command, count) = (level.command, level.command.get_positionals().count());
        let has_last = command.get_positionals().any(Arg::is_last_set);
        let may_be_missing = command.is_allow_missing_positional_set();
        let is_open = |arg: &&Arg| {
            level.position + 1 == count
                && arg.get_value_terminator().is_none()
                && ((takes_many(arg) && !has_last) || (may_be_missing && !level.trailing))
        };
        let Some(arg) = level.positional().filter(is_open) else {
            return if level.trailing && (may_be_missing || has_last) {
                count
            } else {
                level.position
            };
        };
        let goes_on = self.next_own_word(level).is_some_and(|next| {
            (!looks_like_flag(next)
                || next == "--"
                || arg.is_allow_hyphen_values_set()
                || takes_as_number(arg, next))
                && self.named_subcommand(level, next).is_none()
        });
        level.position + usize::from(!goes_on)
    }

    fn record(&mut self, arg: &Arg, value: &'a OsStr) {
        let depth = (!arg.is_global_set()).then_some(self.scan.route.len());
        let mut push =
            |value| self.scan.given.push(Given { id: arg.get_id().clone(), depth, value });
        let mut rest = value;
        while let Some((first, after)) = arg
            .get_value_delimiter()
            .and_then(|mark| rest.split_once(mark.encode_utf8(&mut [0; 4])))
        {
            push(first);
            rest = after;
        }
        push(rest);
    }
}
