//! Having clap parse the author's part of a line.

pub(super) mod relax;
pub(super) mod usage;

use super::help::with_framework_flags;
use super::{AgentFlag, CommandLine, Program, ProgramKind, Usage, tree};
use crate::call::Danger;
use crate::command::Cli;
use crate::error::Error;
use crate::text::Digest;
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command};
use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::mem;
use std::path::Path;

const USUAL_HELP_WORDS: [&str; 5] = ["--help", "-h", "help", "--version", "-V"];

pub(crate) struct Parsed {
    pub(crate) cli: Box<dyn Cli>,
    /// For a list or a destructive command, a digest of the command, its arguments and its base.
    pub(crate) query: u64,
}

/// Why a line gave no command to run.
pub(crate) enum Unparsed {
    Help(clap::Error),
    Version(clap::Error),
    Refused(Usage),
    /// What is wrong is nothing that the caller could have written otherwise.
    Failed(Error),
}

impl<'a> CommandLine<'a> {
    pub(crate) fn parse(&mut self, base: Option<&Path>) -> Result<Parsed, Unparsed> {
        if let Some(base) = base {
            self.default_to_own_directory(base);
        }
        let mut matches = self.own_matches();
        if matches!(&matches, Some(Err(refusal)) if refusal.kind() == ErrorKind::MissingRequiredArgument)
        {
            self.added_word = base.and_then(|base| self.own_base_flag(base));
        }
        if self.added_word.is_some() {
            matches = self.own_matches();
        }
        match matches.map(|matches| self.parsed(matches?, base)) {
            Some(Ok(cli)) => Ok(cli),
            Some(Err(shown)) if shown.kind() == ErrorKind::DisplayVersion => {
                Err(Unparsed::Version(shown))
            }
            // Help and refusals should know the framework's flags too.
            _ => self.parse_with_framework_flags(base),
        }
    }

    /// Whether the line asks for help or the version. No value parser runs.
    pub(crate) fn asks_for_help(&self) -> bool {
        // Most lines can be ruled out without building the whole tree.
        let is_usual = |word: &OsString| USUAL_HELP_WORDS.iter().any(|usual| word == *usual);
        self.argv.iter().any(is_usual)
            && self.verdict_of_grammar(&self.without_framework_flags()).is_some_and(|verdict| {
                matches!(verdict.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion)
            })
    }

    fn own_matches(&mut self) -> Option<Result<ArgMatches, clap::Error>> {
        let mut command = mem::take(&mut self.command);
        let matches = self.matches_in(&mut command);
        self.command = command;
        matches
    }

    /// Parses the line against `command`, which lacks the framework's flags. `None` if it cannot be
    /// read without them.
    pub(super) fn matches_in(
        &self,
        command: &mut Command,
    ) -> Option<Result<ArgMatches, clap::Error>> {
        let (words, false) = self.tokens() else { return None };
        let tokens: Vec<&OsStr> = words.iter().map(AsRef::as_ref).collect();
        self.relax(command);
        Some(command.try_get_matches_from_mut(&tokens).and_then(|matches| self.on_route(matches)))
    }

    /// The line without the framework's flags. One that stands between a list of values and a
    /// later token must stay, and the second value says whether any did.
    fn tokens(&self) -> (Vec<Cow<'a, OsStr>>, bool) {
        let found = |index| self.scan.found.iter().find(|found| found.tokens.contains(&index));
        let end =
            (0..self.argv.len()).rfind(|index| found(*index).is_none()).map_or(0, |last| last + 1);
        let (mut tokens, mut has_framework_flag) = (Vec::with_capacity(end), false);
        let mut added = self.added_word.clone();
        for (index, token) in self.argv[..end].iter().enumerate() {
            tokens.extend(added.take_if(|(at, _)| *at == index).map(|(_, word)| word.into()));
            let mut files = self.scan.secret_files.iter();
            if let Some(file) = files.find(|file| file.tokens.contains(&index)) {
                tokens.extend((file.tokens.start == index).then(|| file.word().into()));
                continue;
            }
            match found(index) {
                Some(found) if !found.ends_values => continue,
                Some(_) => has_framework_flag = true,
                None => {}
            }
            tokens.push(token.into());
        }
        tokens.extend(added.map(|(_, word)| word.into()));
        (tokens, has_framework_flag)
    }

    fn parse_with_framework_flags(&self, base: Option<&Path>) -> Result<Parsed, Unparsed> {
        let (mut command, (words, _)) = (self.shown(self.program), self.tokens());
        let mut tokens: Vec<&OsStr> = words.iter().map(AsRef::as_ref).collect();
        let matches = command.try_get_matches_from_mut(&tokens).and_then(|matches| {
            self.check_no_lost_flag(&command, &tokens, self.on_route(matches)?)
        });
        let mut refusal = match matches.and_then(|matches| self.parsed(matches, base)) {
            Ok(cli) => return Ok(cli),
            Err(refusal) => refusal,
        };
        // Built-in commands would make clap take a stray value for a subcommand.
        if self.scan.route.is_empty()
            && refusal.kind() != ErrorKind::DisplayHelp
            && let Some(program) = self.program.as_single_command()
        {
            command = self.shown(&program);
            refusal = command.try_get_matches_from_mut(&tokens).err().unwrap_or(refusal);
        }
        if let Some(error) = self.secret_for_operator(&refusal) {
            return Err(Unparsed::Failed(error));
        }
        let is_group =
            tree::levels(&command, &self.scan.route).last().is_some_and(Command::has_subcommands);
        Err(match refusal.kind() {
            ErrorKind::DisplayHelp => Unparsed::Help(refusal),
            ErrorKind::DisplayVersion => Unparsed::Version(refusal),
            ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
                if is_group && !self.facts.is_raw() =>
            {
                // The same text, but marked as help, so that clap colours it for stdout.
                tokens.push(OsStr::new("-h"));
                let asked = command.try_get_matches_from_mut(&tokens).err();
                Unparsed::Help(
                    asked.filter(|help| help.kind() == ErrorKind::DisplayHelp).unwrap_or(refusal),
                )
            }
            _ => Unparsed::Refused(Usage::new(
                self.without_secrets(refusal),
                self.help_command(base),
            )),
        })
    }

    /// The command tree of `program` with those of the framework's flags that this line may use.
    fn shown(&self, program: &Program) -> Command {
        let taken = self.scan.taken_names.iter().map(|taken| taken.name);
        let withheld: Vec<_> = taken.chain(self.would_make_ambiguous()).collect();
        let mut command = with_framework_flags(program, Some(&withheld));
        if !self.facts.fields.is_empty() {
            tree::build_route(&mut command, &self.scan.route);
        }
        self.relax(&mut command);
        command
    }

    /// The names that an abbreviation of the author's would fit too. A flag that ends a list of
    /// values stays among clap's words, so its name is needed.
    fn would_make_ambiguous(&self) -> impl Iterator<Item = &'static str> {
        let names = AgentFlag::all().flat_map(|flag| flag.row().names.iter().copied());
        names.filter(|name| {
            self.scan.abbreviated_options.iter().any(|prefix| name.starts_with(prefix))
                && !self.scan.found.iter().any(|found| found.ends_values && found.name == *name)
        })
    }

    /// The danger and the fields were read from the scanned route, so no other may be used.
    fn on_route(&self, matches: ArgMatches) -> Result<ArgMatches, clap::Error> {
        let names = tree::matched_levels(&matches).filter_map(ArgMatches::subcommand_name);
        if !names.eq(&self.scan.route) {
            let message = "it is unclear which subcommand is meant: write its name in full, before any values\n";
            return Err(clap::Error::raw(ErrorKind::InvalidSubcommand, message));
        }
        Ok(matches)
    }

    /// Refuses a framework flag among `words` that only clap recognised, as it would have no effect.
    fn check_no_lost_flag(
        &self,
        command: &Command,
        words: &[&OsStr],
        matches: ArgMatches,
    ) -> Result<ArgMatches, clap::Error> {
        let is_kept =
            |flag| self.scan.found.iter().any(|found| found.flag == flag && found.ends_values);
        let is_lost = |arg: &&Arg| {
            self.facts.secrets.iter().any(|secret| arg.get_id() == secret.from_file)
                || tree::framework_flag(arg).is_some_and(|flag| !is_kept(flag))
        };
        let lost = tree::levels(command, &self.scan.route)
            .zip(tree::matched_levels(&matches))
            .find_map(|(level, matched)| {
                level.get_arguments().filter(is_lost).find(|arg| tree::is_typed(matched, arg))
            });
        let Some(lost) = lost else { return Ok(matches) };
        let mut names =
            words.iter().filter_map(|word| word.to_str()?.strip_prefix("--")?.split('=').next());
        let message = match names.find(|name| tree::longs(lost).any(|long| long == *name)) {
            Some(name) => self.misplaced(name).message,
            None => format!("{} cannot be abbreviated: write it in full", tree::label(lost)),
        };
        Err(clap::Error::raw(ErrorKind::UnknownArgument, message + "\n"))
    }

    fn parsed(&self, matches: ArgMatches, base: Option<&Path>) -> Result<Parsed, clap::Error> {
        let needs_query = self.facts.is_list() || self.facts.danger() == Danger::Destructive;
        let query = if needs_query { self.query(&matches, base) } else { 0 };
        Ok(Parsed { cli: self.cli(matches)?, query })
    }

    /// A secret is left out, since a guess at it could be tested against the digest.
    fn query(&self, matches: &ArgMatches, base: Option<&Path>) -> u64 {
        let mut query = Digest::default();
        query.add_bytes(self.command.get_name().as_bytes());
        query.add_bytes(base.map(Path::as_os_str).unwrap_or_default().as_encoded_bytes());
        query.add_number(self.scan.route.len() as u64);
        for name in &self.scan.route {
            query.add_bytes(name.as_bytes());
        }
        let mut levels = tree::levels(&self.command, &self.scan.route);
        for (depth, matched) in tree::matched_levels(matches).enumerate() {
            let decides =
                |arg: &&Arg| !self.facts.is_base(arg) && self.facts.secret_of(depth, arg).is_none();
            let ids: Vec<_> = match levels.next() {
                Some(level) => {
                    level.get_arguments().filter(decides).map(|arg| arg.get_id().as_str()).collect()
                }
                // clap's name for the words of an external subcommand.
                None => vec![""],
            };
            for id in ids {
                if let Ok(Some(values)) = matched.try_get_raw(id) {
                    query.add_bytes(id.as_bytes());
                    query.add_number(values.len() as u64);
                    values.for_each(|value| query.add_bytes(value.as_encoded_bytes()));
                }
            }
        }
        query.finish()
    }

    fn cli(&self, mut matches: ArgMatches) -> Result<Box<dyn Cli>, clap::Error> {
        match (self.program.builtin(&self.scan.route), &self.program.kind) {
            (Some(builtin), _) => (builtin.parse)(self, &matches),
            (None, ProgramKind::Derived { parse, .. }) => parse(&mut matches),
            (None, _) => Err(clap::Error::new(ErrorKind::InvalidSubcommand)),
        }
    }
}
