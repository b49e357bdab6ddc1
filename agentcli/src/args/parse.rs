//! Having clap parse the author's part of a line.

use super::decorate::with_framework_flags;
use super::{CommandLine, Origin, Program, Usage, tree};
use crate::call::Format;
use crate::command::Cli;
use clap::builder::Resettable::Reset;
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command};
use std::any::TypeId;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, mem};

/// Why a line gave no command to run.
pub(crate) enum Unparsed {
    Help(clap::Error),
    Version { text: clap::Error, as_json: bool },
    Refused(Usage),
}

impl<'a> CommandLine<'a> {
    pub(crate) fn parse(&mut self, base: Option<&Path>) -> Result<Box<dyn Cli>, Unparsed> {
        let early = self.matches.take().map(Ok);
        match early.or_else(|| self.own_matches()).map(|matches| self.cli(matches?)) {
            Some(Ok(cli)) => Ok(cli),
            Some(Err(shown)) if shown.kind() == ErrorKind::DisplayVersion => {
                Err(self.version(shown))
            }
            // Help and refusals should know the framework's flags too.
            _ => self.parse_with_framework_flags(base),
        }
    }

    /// Parses the line against the author's own tree; `None` if that cannot read it.
    pub(super) fn own_matches(&mut self) -> Option<Result<ArgMatches, clap::Error>> {
        let (tokens, false) = self.tokens() else { return None };
        let mut command = mem::take(&mut self.command);
        if self.program.is_supervisor {
            command = tree::without_parsers(command);
        }
        self.relax(&mut command);
        self.command = command;
        Some(
            self.command
                .try_get_matches_from_mut(&tokens)
                .and_then(|matches| self.on_route(matches)),
        )
    }

    /// The line without the framework's flags. One that stands between a list of values and a
    /// later token must stay, and the second value says whether any did.
    fn tokens(&self) -> (Vec<&'a OsStr>, bool) {
        let found = |index| self.scan.found.iter().find(|found| found.tokens.contains(&index));
        let end =
            (0..self.argv.len()).rfind(|index| found(*index).is_none()).map_or(0, |last| last + 1);
        let (mut tokens, mut has_framework_flag) = (Vec::with_capacity(end), false);
        for (index, token) in self.argv[..end].iter().enumerate() {
            match found(index) {
                Some(found) if !found.ends_values => continue,
                Some(_) => has_framework_flag = true,
                None => {}
            }
            tokens.push(token.as_os_str());
        }
        (tokens, has_framework_flag)
    }

    fn parse_with_framework_flags(&self, base: Option<&Path>) -> Result<Box<dyn Cli>, Unparsed> {
        let (mut command, (mut tokens, _)) = (self.shown(self.program), self.tokens());
        let matches = command
            .try_get_matches_from_mut(&tokens)
            .and_then(|matches| self.unabbreviated(&command, self.on_route(matches)?));
        let mut refusal = match matches.and_then(|matches| self.cli(matches)) {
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
        let is_group =
            tree::levels(&command, &self.scan.route).last().is_some_and(Command::has_subcommands);
        Err(match refusal.kind() {
            ErrorKind::DisplayHelp => Unparsed::Help(refusal),
            ErrorKind::DisplayVersion => self.version(refusal),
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
            _ => Unparsed::Refused(Usage::new(refusal, self.help_command(base))),
        })
    }

    fn version(&self, text: clap::Error) -> Unparsed {
        Unparsed::Version { text, as_json: self.options().0.format == Some(Format::Json) }
    }

    /// The command tree of `program` with those of the framework's flags that this line may use.
    fn shown(&self, program: &Program) -> Command {
        let mut command = with_framework_flags(program, Some(&self.taken_names));
        if !self.facts.fields.is_empty() {
            tree::build_route(&mut command, &self.scan.route);
        }
        self.relax(&mut command);
        command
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

    /// Refuses a framework flag that only clap recognised, as it would have no effect.
    fn unabbreviated(
        &self,
        command: &Command,
        matches: ArgMatches,
    ) -> Result<ArgMatches, clap::Error> {
        for (level, matched) in
            tree::levels(command, &self.scan.route).zip(tree::matched_levels(&matches))
        {
            for arg in level.get_arguments() {
                let is_ours = |flag| {
                    self.scan.found.iter().any(|found| found.flag == flag && found.ends_values)
                };
                if tree::framework_flag(arg).is_some_and(|flag| !is_ours(flag))
                    && tree::is_typed(matched, arg)
                {
                    let message =
                        format!("{} cannot be abbreviated: write it in full\n", tree::label(arg));
                    return Err(clap::Error::raw(ErrorKind::UnknownArgument, message));
                }
            }
        }
        Ok(matches)
    }

    fn cli(&self, mut matches: ArgMatches) -> Result<Box<dyn Cli>, clap::Error> {
        match (self.program.builtin(&self.scan.route), &self.program.origin) {
            (Some(builtin), _) => (builtin.parse)(self, &matches),
            (None, Origin::Derived { parse, .. }) => parse(&mut matches),
            (None, _) => Err(clap::Error::new(ErrorKind::InvalidSubcommand)),
        }
    }
}

impl CommandLine<'_> {
    /// Lifts the requirements that do not apply to this line, and unsets empty variables.
    fn relax(&self, root: &mut Command) {
        if self.facts.is_builtin {
            tree::edit(root, |root| root.subcommand_negates_reqs(true));
        }
        // `--cwd` stands in for an `#[agent(cwd)]` flag. The field gets the base afterwards.
        let stands_in = |arg: &Arg| self.facts.is_base(arg) && self.cwd_flags().next().is_some();
        let is_unset = |arg: &Arg| {
            arg.get_env().and_then(env::var_os).is_some_and(|value| value.is_empty())
                && (self.facts.fields.iter().any(|field| arg.get_id() == field.id)
                    || arg.get_value_parser().type_id() == TypeId::of::<PathBuf>())
        };
        let relaxed = |arg: Arg| match (stands_in(&arg) && arg.is_required_set(), is_unset(&arg)) {
            (true, _) => arg.env(Reset).required(false).default_value("."),
            (_, true) => arg.env(Reset),
            _ => arg,
        };
        let (mut level, mut route) = (Some(root), self.scan.route.iter());
        while let Some(command) = level {
            if command.get_arguments().any(|arg| stands_in(arg) || is_unset(arg)) {
                tree::edit(command, |command| command.mut_args(relaxed));
            }
            level = route.next().and_then(|name| command.find_subcommand_mut(name));
        }
    }
}
