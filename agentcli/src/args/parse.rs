//! Having clap parse the author's part of a line.

use super::decorate::with_framework_flags;
use super::{CommandLine, Origin, Program, Usage, tree};
use crate::call::Format;
use crate::command::{Cli, RouteFacts};
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command};
use std::ffi::OsStr;
use std::mem;
use std::path::Path;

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
        if self.program.is_supervisor {
            self.command = tree::without_parsers(mem::take(&mut self.command));
        }
        let given_cwd = self.cwd_flags().next().is_some();
        relax(&mut self.command, &self.scan.route, &self.facts, given_cwd);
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
            _ => Unparsed::Refused(Usage { refusal, help_command: self.help_command(base) }),
        })
    }

    fn version(&self, text: clap::Error) -> Unparsed {
        Unparsed::Version { text, as_json: self.options().0.format == Some(Format::Json) }
    }

    /// The command tree of `program` with those of the framework's flags that this line may use.
    fn shown(&self, program: &Program) -> Command {
        let mut command = with_framework_flags(program, Some(&self.taken_names));
        relax(&mut command, &self.scan.route, &self.facts, self.cwd_flags().next().is_some());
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

/// Lifts the requirements that do not apply to this line.
fn relax(root: &mut Command, route: &[String], facts: &RouteFacts, given_cwd: bool) {
    if facts.is_builtin {
        return tree::edit(root, |root| root.subcommand_negates_reqs(true));
    }
    // `--cwd` stands in for a required `#[agent(cwd)]` flag. The field gets the base afterwards.
    for field in facts.base_fields().filter(|_| given_cwd) {
        let mut level = &mut *root;
        tree::build_level(level);
        for name in &route[..field.depth] {
            let Some(below) = level.find_subcommand_mut(name) else { return };
            level = below;
            tree::build_level(level);
        }
        let satisfy = |arg: Arg| {
            if arg.get_id() == field.id && arg.is_required_set() {
                arg.required(false).default_value(".")
            } else {
                arg
            }
        };
        tree::edit(level, |level| level.mut_args(satisfy));
    }
}
