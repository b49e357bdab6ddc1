//! One pass over the tokens, following clap's grammar, to learn what each of them is.

use super::Program;
use super::flags::AgentFlag;
use super::tree;
use crate::command::PathField;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, Id};
use clap_lex::OsStrExt as _;
use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::Path;

/// A framework flag, where one could stand.
pub(crate) struct Found<'a> {
    pub(crate) flag: AgentFlag,
    pub(crate) name: &'static str,
    pub(crate) value: Option<&'a OsStr>,
    pub(crate) tokens: Range<usize>,
    /// It ends a list of values, so removing it would change what the next token means.
    pub(crate) ends_values: bool,
    /// A positional that allows hyphens would accept it.
    pub(crate) could_be_value: bool,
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
    pub(super) fn is_for(&self, field: &PathField) -> bool {
        self.id == field.id && self.depth.is_none_or(|depth| depth == field.depth)
    }
}

#[derive(Default)]
pub(crate) struct Scan<'a> {
    /// The subcommands, by their real names.
    pub(crate) route: Vec<String>,
    pub(crate) found: Vec<Found<'a>>,
    pub(crate) given: Vec<Given<'a>>,
}

/// Scans `argv`, which starts with the program's name, and builds each level that it enters.
pub(crate) fn scan<'a>(program: &'a Program, root: &mut Command, argv: &'a [OsString]) -> Scan<'a> {
    let next = usize::from(!root.is_no_binary_name_set());
    let mut scanner = Scanner { program, argv, next, cluster: None, scan: Scan::default() };
    let mut applet = argv.first().filter(|_| root.is_multicall_set());
    let mut level = root;
    loop {
        tree::build_level(level);
        let name = match applet.take().and_then(|path| Path::new(path).file_stem()) {
            Some(stem) => level.find_subcommand(stem).map(|found| found.get_name().to_owned()),
            None => scanner.until_subcommand(level),
        };
        let Some(name) = name else { break };
        let below = level.find_subcommand_mut(&name);
        scanner.scan.route.push(name);
        // The arguments of an external subcommand are all its own.
        let Some(below) = below else { break };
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

/// Which argument a plain token would go to.
#[derive(Clone, Copy)]
enum Open<'c> {
    Nothing,
    Option { arg: &'c Arg, room: usize },
    Positional(&'c Arg),
}

/// clap's parser state within one level.
struct Level<'c> {
    command: &'c Command,
    open: Open<'c>,
    position: usize,
    trailing: bool,
    has_args: bool,
}

/// What a token that starts with a hyphen turned out to be.
enum Hyphenated<'c> {
    Flag,
    Subcommand(&'c Command),
    Value,
}

impl<'a> Scanner<'a> {
    fn until_subcommand(&mut self, command: &Command) -> Option<String> {
        let mut level =
            Level { command, open: Open::Nothing, position: 1, trailing: false, has_args: false };
        if let Some(rest) = self.cluster.take()
            && let Hyphenated::Subcommand(found) = self.shorts(&mut level, rest)
        {
            return Some(found.get_name().to_owned());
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
                return Some(token.to_string_lossy().into_owned());
            }
        }
        None
    }

    fn subcommand<'c>(&self, level: &Level<'c>, token: &OsStr) -> Option<&'c Command> {
        if !level.expects_subcommand() {
            return None;
        }
        level
            .command
            .find_subcommand(token)
            .or_else(|| self.abbreviated(level.command, token.to_str()?))
    }

    /// The subcommand that `token` abbreviates. clap has no getter for whether that is allowed, so in
    /// this rare case it is asked to parse the route alone.
    fn abbreviated<'c>(&self, command: &'c Command, token: &str) -> Option<&'c Command> {
        let fits = |sub: &Command| match token.strip_prefix("--") {
            Some("") => false,
            Some(long) => {
                sub.get_long_flag().is_some()
                    && tree::long_arg(command, &|known| known == long).is_none()
                    && AgentFlag::named(long).is_none_or(|(flag, name)| {
                        !self.program.knows(flag)
                            || self.program.adopted().is_some()
                            || AgentFlag::yields_to_values(name)
                    })
            }
            None => {
                sub.get_name().starts_with(token)
                    || sub.get_all_aliases().any(|alias| alias.starts_with(token))
            }
        };
        if !command.get_subcommands().any(fits) {
            return None;
        }
        let matches = self.probe(token, true).ok()?;
        let parent = tree::matched_levels(&matches).nth(self.scan.route.len())?;
        let found = command.find_subcommand(parent.subcommand_name()?)?;
        // Anything else is an external subcommand, or a value.
        fits(found).then_some(found)
    }

    /// What clap makes of `token` right after the route so far.
    fn probe(&self, token: &str, ignores_errors: bool) -> Result<ArgMatches, clap::Error> {
        let root = self.program.command().multicall(false).no_binary_name(true);
        let tokens = self.scan.route.iter().map(String::as_str).chain([token]);
        let tokens: Vec<_> = tokens.map(OsStr::new).collect();
        tree::without_parsers(root.ignore_errors(ignores_errors)).try_get_matches_from_mut(&tokens)
    }

    fn is_leading(&self, index: usize) -> bool {
        let ours =
            |end, found: &Found<'_>| if found.tokens.start <= end { found.tokens.end } else { end };
        index <= self.scan.found.iter().fold(self.program.first_word(), ours)
    }

    /// Whether the token just read, which spells `flag`, is the framework's. A program that has
    /// never known the flag keeps every word that it could make sense of, except a leading one.
    fn is_ours(
        &self,
        level: &Level<'_>,
        (flag, name): (AgentFlag, &str),
        attached: Option<&OsStr>,
    ) -> bool {
        let is_adopted = self.program.adopted().is_some();
        if !self.program.knows(flag) {
            return false;
        }
        if !is_adopted && !AgentFlag::yields_to_values(name) {
            return true;
        }
        if level.positional_takes_hyphens() {
            let value = attached.or(self.argv.get(self.next).map(OsString::as_os_str));
            let is_whole = flag != AgentFlag::Output || value.is_some_and(|value| value == "json");
            return is_adopted && is_whole && self.is_leading(self.next - 1);
        }
        // clap has no getter for whether it takes abbreviations.
        let is_unknown = |refusal: clap::Error| refusal.kind() == ErrorKind::UnknownArgument;
        tree::long_arg(level.command, &|long| long.starts_with(name)).is_none()
            || self.probe(&format!("--{name}"), false).is_err_and(is_unknown)
    }

    fn hyphenated<'c>(&mut self, level: &mut Level<'c>, token: &'a OsStr) -> Hyphenated<'c> {
        if !looks_like_flag(token) || level.open_arg().is_some_and(Arg::is_allow_hyphen_values_set)
        {
            return Hyphenated::Value;
        }
        if token == "--" {
            level.trailing = true;
            return Hyphenated::Flag;
        }
        if let Some(long) = token.strip_prefix("--") {
            return self.long(level, long);
        }
        let letters = token.strip_prefix("-").unwrap_or(token);
        let takes_negative = level.open_arg().into_iter().chain(level.positional());
        let is_number = |text: &str| {
            text.starts_with(|c: char| c.is_ascii_digit())
                && text.chars().all(|c| c.is_ascii_digit() || ".eE".contains(c))
        };
        let unknown = |letter| level.short(letter).is_none();
        if ({ takes_negative }.any(Arg::is_allow_negative_numbers_set)
            && letters.to_str().is_some_and(is_number))
            || (level.positional_takes_hyphens() && letters.to_string_lossy().chars().any(unknown))
        {
            return Hyphenated::Value;
        }
        self.shorts(level, letters)
    }

    fn long<'c>(&mut self, level: &mut Level<'c>, long: &'a OsStr) -> Hyphenated<'c> {
        let (name, attached) =
            long.split_once("=").map_or((long, None), |(name, value)| (name, Some(value)));
        let name = name.to_str().unwrap_or_default();
        let command = level.command;
        let named = |sub: &&Command| {
            sub.get_long_flag()
                .into_iter()
                .chain(sub.get_all_long_flag_aliases())
                .any(|flag| flag == name)
        };
        if let Some(arg) = tree::long_arg(command, &|long| long == name) {
            self.open(level, arg, attached);
        } else if let Some(found) = command.get_subcommands().find(named) {
            return Hyphenated::Subcommand(found);
        } else if let Some((flag, name)) =
            AgentFlag::named(name).filter(|named| self.is_ours(level, *named, attached))
        {
            self.framework_flag(level, flag, name, attached);
        } else if level.positional_takes_hyphens() {
            return Hyphenated::Value;
        } else if let Some(arg) = tree::long_arg(command, &|long| long.starts_with(name)) {
            // An abbreviation. If the author does not allow those, clap refuses the line anyway.
            self.open(level, arg, attached);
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

    fn framework_flag(
        &mut self,
        level: &mut Level<'_>,
        flag: AgentFlag,
        name: &'static str,
        attached: Option<&'a OsStr>,
    ) {
        let start = self.next - 1;
        let mut value = attached;
        if value.is_none() && flag.value_name().is_some() {
            value = self
                .argv
                .get(self.next)
                .map(OsString::as_os_str)
                .filter(|next| !looks_like_flag(next));
            self.next += usize::from(value.is_some());
        }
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
            is_leading: self.is_leading(start),
        });
    }

    /// Starts one of the author's options.
    fn open<'c>(&mut self, level: &mut Level<'c>, arg: &'c Arg, attached: Option<&'a OsStr>) {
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
        let Some(arg) = level.positional() else { return false };
        level.has_args = true;
        level.trailing |= arg.is_trailing_var_arg_set();
        if !ends(arg)
            && (tree::most_values(arg) > 1 || matches!(arg.get_action(), ArgAction::Append))
        {
            level.open = Open::Positional(arg);
        } else {
            level.open = Open::Nothing;
            level.position += 1;
        }
        self.record(arg, token);
        true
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

impl<'c> Level<'c> {
    fn open_arg(&self) -> Option<&'c Arg> {
        match self.open {
            Open::Nothing => None,
            Open::Option { arg, .. } | Open::Positional(arg) => Some(arg),
        }
    }

    fn positional(&self) -> Option<&'c Arg> {
        self.command.get_arguments().find(|arg| arg.get_index() == Some(self.position))
    }

    fn positional_takes_hyphens(&self) -> bool {
        self.positional().is_some_and(|arg| arg.is_allow_hyphen_values_set() && !arg.is_last_set())
    }

    fn short(&self, letter: char) -> Option<&'c Arg> {
        self.command.get_arguments().find(|arg| {
            arg.get_short() == Some(letter)
                || arg.get_all_short_aliases().is_some_and(|all| all.contains(&letter))
        })
    }

    fn expects_subcommand(&self) -> bool {
        let command = self.command;
        let is_free = match self.open {
            Open::Nothing => true,
            Open::Option { .. } => false,
            // As in `cp SOURCE... TARGET`: clap gives the value before a subcommand to the last one.
            Open::Positional(_) => command
                .get_arguments()
                .any(|arg| arg.get_index() == Some(self.position + 1) && !arg.is_last_set()),
        };
        command.has_subcommands()
            && (is_free || command.is_subcommand_precedence_over_arg_set())
            && !(self.has_args && command.is_args_conflicts_with_subcommands_set())
    }
}

fn looks_like_flag(token: &OsStr) -> bool {
    matches!(token.as_encoded_bytes(), [b'-', _, ..])
}
