//! One command line, divided between the framework and the author.

use super::decorate::{claims, with_framework_flags};
use super::flags::{Flag, Options};
use super::quote::shell_words;
use super::scan::{Found, Scan, scan};
use super::{Usage, tree};
use crate::dispatch::Cli;
use crate::paths::{self, Spelling};
use crate::shape::{Danger, Shape};
use crate::{App, Error};
use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, Command};
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub(crate) struct Line<'a> {
    app: &'a App,
    argv: &'a [OsString],
    /// Built along the route.
    command: Command,
    /// Its `found` holds only the flags that are the framework's on this route.
    scan: Scan<'a>,
    /// The framework's names that the author has taken, each with the id of the argument.
    claimed: Vec<(&'static str, clap::Id)>,
    pub(crate) shape: Shape,
}

/// Why a line gave no command to run.
pub(crate) enum Unparsed {
    Help(clap::Error),
    Version(clap::Error),
    Refused(Usage),
}

impl<'a> Line<'a> {
    /// `argv` starts with the program's name.
    pub(crate) fn read(app: &'a App, argv: &'a [OsString]) -> Self {
        let mut command = app.command();
        let mut scan = scan(&mut command, argv);
        let shape = app.shape(&scan.route);
        let claimed: Vec<_> = claims(&command, &scan.route, &shape)
            .map(|claim| (claim.name, claim.arg.get_id().clone()))
            .collect();
        scan.found.retain(|found| {
            let applies = match found.flag {
                // Where it does not apply it is still taken, to be refused in plain words.
                Flag::Cwd => app.takes_cwd(&shape) || !found.could_be_value,
                flag => !flag.is_for_destructive() || shape.danger() == Danger::Destructive,
            };
            applies && !claimed.iter().any(|(name, _)| *name == found.name)
        });
        Self { app, argv, command, scan, claimed, shape }
    }

    /// The dotted name of the command, if the line names one.
    pub(crate) fn command_name(&self) -> Option<String> {
        if self.scan.route.is_empty() {
            self.shape.runner.map(|_| self.command.get_name().to_owned())
        } else {
            Some(self.scan.route.join("."))
        }
        .filter(|name| !name.is_empty())
    }

    /// The framework's options, as far as they are valid, and the first fault in them.
    pub(crate) fn options(&self) -> (Options, Option<Error>) {
        let mut options = Options::default();
        let mut fault = self.reserved_name();
        for found in &self.scan.found {
            if let Err(error) = options.set(found.flag, found.name, found.value) {
                fault.get_or_insert(error);
            }
        }
        (options, fault)
    }

    /// A clash that the derive could not see, because the flag comes from another type.
    fn reserved_name(&self) -> Option<Error> {
        let (name, fix) =
            self.claimed.iter().find_map(|&(name, _)| match Flag::named(name)?.0 {
                Flag::Cwd if name == "cwd" => {
                    Some((name, "mark the field `#[agent(cwd)]`, or rename the flag"))
                }
                flag if flag.is_for_destructive() && self.shape.danger() == Danger::Destructive => {
                    Some((name, "remove the flag: a destructive command gets it from agentcli"))
                }
                _ => None,
            })?;
        let error =
            Error::general(format!("this program defines --{name}, which agentcli reserves"));
        Some(error.with_suggestion(format!("This is for the program's author: {fix}")))
    }

    fn cwd_flags(&self) -> impl Iterator<Item = &Found<'a>> {
        self.scan.found.iter().filter(|found| found.flag == Flag::Cwd)
    }

    /// Whether `--cwd` was given without its value, so that the base is unknown.
    pub(crate) fn lacks_base(&self) -> bool {
        self.cwd_flags().any(|found| found.value.is_none())
    }

    /// Every place where the base was named. The author's own flag falls back to its `env` and its
    /// default only when nothing was typed.
    pub(crate) fn spellings(&self) -> Vec<Spelling<'_>> {
        let spell =
            |flag, value, typed| Spelling { flag, value: Path::new::<OsStr>(value).into(), typed };
        let mut spellings: Vec<_> = self
            .cwd_flags()
            .filter_map(|found| Some(spell("--cwd".into(), found.value?, true)))
            .collect();
        let own = || {
            self.shape
                .base_fields()
                .filter_map(|field| Some((field, self.arg(field.depth, field.id)?)))
        };
        for (field, arg) in own() {
            let given = self.scan.given.iter().filter(|given| given.id == field.id);
            let given = given.filter(|given| given.depth.is_none_or(|depth| depth == field.depth));
            spellings.extend(given.map(|given| spell(tree::label(arg).into(), given.value, true)));
        }
        if spellings.is_empty() {
            spellings.extend(own().find_map(|(_, arg)| {
                let default = || arg.get_default_values().first().map(OsString::from);
                let value =
                    PathBuf::from(arg.get_env().and_then(env::var_os).or_else(default)?).into();
                Some(Spelling { flag: tree::label(arg).into(), value, typed: false })
            }));
        }
        spellings
    }

    fn arg(&self, depth: usize, id: &str) -> Option<&Arg> {
        tree::arg(tree::levels(&self.command, &self.scan.route).nth(depth)?, id)
    }

    /// How a message refers to the argument `id`, `depth` subcommands down.
    pub(crate) fn label(&self, depth: usize, id: &str) -> String {
        self.arg(depth, id).map_or_else(|| id.to_owned(), tree::label)
    }

    pub(crate) fn was_typed(&self, value: &Path) -> bool {
        self.scan.given.iter().any(|given| given.value == value.as_os_str())
    }

    /// The id of the author's own `--output`.
    pub(crate) fn output_id(&self) -> Option<&str> {
        self.claimed.iter().find(|(name, _)| *name == "output").map(|(_, id)| id.as_str())
    }

    /// Refuses a `--cwd` that this command would ignore.
    pub(crate) fn check_cwd_applies(&self) -> Result<(), Error> {
        match self.cwd_flags().next() {
            Some(Found { name, .. }) if !self.app.takes_cwd(&self.shape) => {
                let message =
                    format!("unexpected argument '--{name}': this command takes no directory");
                Err(Error::argument(message, format!("Leave out --{name}")))
            }
            _ => Ok(()),
        }
    }

    /// Has clap parse the author's part of the line.
    pub(crate) fn parse(&mut self, base: Option<&Path>) -> Result<Box<dyn Cli>, Unparsed> {
        let given_cwd = self.cwd_flags().next().is_some();
        let last = self.tokens(|_| false).last().map_or(0, |(index, _)| index);
        // clap must see a flag that stands between a list of values and a later token.
        let separates = |found: &Found<'_>| found.ends_values && found.tokens.start < last;
        if !self.scan.found.iter().any(separates) {
            relax(&mut self.command, &self.scan.route, &self.shape, given_cwd);
            let tokens = kept(self.argv, &self.scan.found, |_| false).map(|(_, token)| token);
            let matches = self.command.try_get_matches_from_mut(tokens);
            match matches.and_then(|matches| self.cli(matches)) {
                Ok(cli) => return Ok(cli),
                Err(shown) if shown.kind() == ErrorKind::DisplayVersion => {
                    return Err(Unparsed::Version(shown));
                }
                // Help and refusals should know the framework's flags too.
                Err(_) => {}
            }
        }
        let withheld: Vec<&str> = self.claimed.iter().map(|(name, _)| *name).collect();
        let shown = |app: &App| {
            let mut command = with_framework_flags(app, &withheld);
            relax(&mut command, &self.scan.route, &self.shape, given_cwd);
            command
        };
        let mut command = shown(self.app);
        let tokens = || self.tokens(separates).map(|(_, token)| token.as_os_str());
        let matches = command.try_get_matches_from_mut(tokens());
        let mut refusal = match matches.and_then(|matches| self.cli(matches)) {
            Ok(cli) => return Ok(cli),
            Err(refusal) => refusal,
        };
        // Built-in commands would make clap take a stray value for a subcommand.
        if self.scan.route.is_empty()
            && refusal.kind() != ErrorKind::DisplayHelp
            && let Some(app) = self.app.as_single_command()
        {
            command = shown(&app);
            refusal = command.try_get_matches_from_mut(tokens()).err().unwrap_or(refusal);
        }
        let is_group =
            tree::levels(&command, &self.scan.route).last().is_some_and(Command::has_subcommands);
        Err(match refusal.kind() {
            ErrorKind::DisplayHelp => Unparsed::Help(refusal),
            ErrorKind::DisplayVersion => Unparsed::Version(refusal),
            ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
                if is_group && !self.shape.is_raw() =>
            {
                // The same text, but marked as help, so that clap colours it for stdout.
                let asked =
                    command.try_get_matches_from_mut(tokens().chain([OsStr::new("-h")])).err();
                Unparsed::Help(
                    asked.filter(|help| help.kind() == ErrorKind::DisplayHelp).unwrap_or(refusal),
                )
            }
            _ => Unparsed::Refused(Usage { refusal, help_command: self.help_command(base) }),
        })
    }

    fn cli(&self, mut matches: ArgMatches) -> Result<Box<dyn Cli>, clap::Error> {
        let Some(builtin) = self.shape.builtin else { return (self.app.parse)(&mut matches) };
        let is_base = |id: &str| self.shape.base_fields().any(|field| field.id == id);
        let values = builtin.values(&self.command, &matches, is_base)?;
        Ok((builtin.start)(self.app, values, &self.options().0))
    }

    fn tokens(
        &self,
        keep: impl Fn(&Found<'_>) -> bool,
    ) -> impl Iterator<Item = (usize, &'a OsString)> {
        kept(self.argv, &self.scan.found, keep)
    }

    fn help_command(&self, base: Option<&Path>) -> String {
        let cwd =
            base.filter(|_| self.cwd_flags().next().is_some() && self.app.takes_cwd(&self.shape));
        let mut words = vec![self.program()];
        let route = self.scan.route.iter().skip(usize::from(self.command.is_multicall_set()));
        words.extend(route.map(OsString::from));
        words.extend(cwd.into_iter().flat_map(|base| ["--cwd".into(), base.into()]));
        words.push("--help".into());
        shell_words(words)
    }

    /// The same call with `--confirm-destructive`, in a form that works from any directory.
    pub(crate) fn confirm_command(&self, base: &Path) -> String {
        let mut words = vec![self.program()];
        if self.app.takes_cwd(&self.shape) {
            words.extend(["--cwd".into(), base.into()]);
        }
        words.push("--confirm-destructive".into());
        let mut tokens = self.argv.iter().enumerate().skip(1);
        while let Some((index, token)) = tokens.next() {
            match self.cwd_flags().find(|found| found.tokens.start == index) {
                Some(found) => {
                    if found.ends_values {
                        words.extend(["--cwd".into(), base.into()]);
                    }
                    tokens.by_ref().take(found.tokens.len() - 1).for_each(drop);
                }
                None => words.push(token.clone()),
            }
        }
        shell_words(words)
    }

    fn program(&self) -> OsString {
        match (self.argv.first().map(Path::new), &self.app.launch) {
            (Some(path), Some(launch)) if path.components().count() > 1 => {
                paths::attach(launch, path).into()
            }
            (Some(name), _) => name.into(),
            (None, _) => self.command.get_name().into(),
        }
    }
}

/// The tokens of `argv` with their indices, less the `found` flags that `keep` does not want.
fn kept<'a>(
    argv: &'a [OsString],
    found: &[Found<'_>],
    keep: impl Fn(&Found<'_>) -> bool,
) -> impl Iterator<Item = (usize, &'a OsString)> {
    let removed =
        move |index| found.iter().any(|found| found.tokens.contains(&index) && !keep(found));
    argv.iter().enumerate().filter(move |(index, _)| !removed(*index))
}

/// Lifts the requirements that do not apply to this line.
fn relax(root: &mut Command, route: &[String], shape: &Shape, given_cwd: bool) {
    if shape.builtin.is_some() {
        tree::edit(root, |root| root.subcommand_negates_reqs(true));
    } else if given_cwd {
        satisfy_own_flag(root, route, shape);
    }
}

/// Lets `--cwd` stand in for a required `#[agent(cwd)]` flag. The field gets the base afterwards.
fn satisfy_own_flag(root: &mut Command, route: &[String], shape: &Shape) {
    for field in shape.base_fields() {
        let mut level = &mut *root;
        tree::build_level(level);
        for name in &route[..field.depth] {
            let Some(below) = level.find_subcommand_mut(name) else { return };
            level = below;
            tree::build_level(level);
        }
        let relax = |arg: Arg| {
            if arg.get_id() == field.id && arg.is_required_set() {
                arg.required(false).default_value(".")
            } else {
                arg
            }
        };
        tree::edit(level, |level| level.mut_args(relax));
    }
}
