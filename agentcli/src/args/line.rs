//! One command line, divided between the framework and the author.

use super::scan::{Found, Scan, scan};
use super::tree::{self, TakenName};
use super::{AgentFlag, Options, Program};
use crate::call::{Danger, Format, Warning};
use crate::caller::Caller;
use crate::command::RouteFacts;
use crate::command::rooted::Variable;
use crate::error::Error;
use crate::paths::{BaseArgument, Refusal};
use clap::{Arg, ArgMatches, Command};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub(crate) struct CommandLine<'a> {
    pub(crate) program: &'a Program,
    pub(crate) argv: &'a [OsString],
    pub(super) caller: Caller,
    /// Built along the route.
    pub(crate) command: Command,
    pub(super) scan: Scan<'a>,
    pub(crate) facts: RouteFacts,
    /// As far as they are valid.
    pub(crate) options: Options,
    /// The first fault in the framework's part of the line.
    pub(crate) fault: Option<Error>,
    /// Set when the line had to be parsed to learn the base.
    pub(super) matches: Option<ArgMatches>,
    /// A word that clap gets though nobody typed it, and before which one.
    pub(super) added_word: Option<(usize, OsString)>,
}

impl<'a> CommandLine<'a> {
    /// `argv` starts with the program's name.
    pub(crate) fn read(program: &'a Program, argv: &'a [OsString]) -> Self {
        Self::with_options(program, argv, Caller::Shell, Options::default())
    }

    /// For a `caller` that gives its `options` apart from the words.
    pub(crate) fn with_options(
        program: &'a Program,
        argv: &'a [OsString],
        caller: Caller,
        options: Options,
    ) -> Self {
        let mut command = program.command();
        let mut scan = scan(program, &mut command, argv);
        let facts = program.facts(&scan.route);
        scan.give_back(program, &facts, &command);
        let (fault, matches, added_word) = (None, None, None);
        let mut line = Self {
            program,
            argv,
            caller,
            command,
            scan,
            facts,
            options,
            fault,
            matches,
            added_word,
        };
        line.heed_safe_switches();
        if line.asks_for_schema() {
            line.describe_instead();
        }
        line.read_flags();
        let has_own_flag = line.facts.base_fields().next().is_some();
        if has_own_flag && line.scan.secret_files.is_empty() && !line.asks_for_schema() {
            // Only clap knows for certain what the author's own flag comes to.
            line.matches = line.own_matches().and_then(Result::ok);
        }
        if line.scan.passes_on_cwd && program.takes_cwd(&line.facts) && !line.names_base() {
            let message = "--cwd was passed on as one of the command's own arguments, so it did not \
                set the directory; to do that, put it first";
            line.options.warnings.push(Warning::new("CWD_NOT_APPLIED", message));
        }
        line
    }

    fn read_flags(&mut self) {
        if self.program.adopted().is_none() {
            // Whoever writes `--dry-run` does not want a real run with that word as its argument.
            let swallowed = || Some(Error::refused(self.misplaced(self.scan.swallowed?)));
            self.fault = self.reserved_name().or_else(swallowed);
        }
        for Found { flag, name, value, .. } in &self.scan.found {
            if let Err(error) = self.options.set(*flag, &self.caller.name(name), *value) {
                self.fault.get_or_insert(error);
            }
        }
        if self.options.stream.is_some() && !self.facts.is_list() {
            self.fault.get_or_insert_with(Error::no_stream);
        }
        if self.asks_for_schema() {
            self.options.format.get_or_insert(Format::Json);
        }
    }

    /// The dotted name of the command, if the line names one.
    pub(crate) fn command_name(&self) -> Option<String> {
        match self.scan.route.as_slice() {
            [] => self.facts.runner.map(|_| self.command.get_name().to_owned()),
            route => Some(route.join(".")),
        }
        .filter(|name| !name.is_empty())
    }

    /// Why `--name`, which is one of the framework's, has no effect where it stands.
    pub(super) fn misplaced(&self, name: &str) -> Refusal {
        let command = tree::levels(&self.command, &self.scan.route).last().unwrap_or(&self.command);
        let suits = |(flag, _): (AgentFlag, _)| flag.suits(self.program, &self.facts, command);
        if AgentFlag::named(name).is_some_and(suits)
            || self.scan.taken_names.iter().any(|taken| taken.name == name)
        {
            let message = format!("--{name} would be read as a value where it stands");
            return Refusal::new(message, format!("Put --{name} before the values"));
        }
        Refusal::new(
            format!("unexpected argument '--{name}': this command does not have that flag"),
            format!("Leave out --{name} only if you mean the command to run"),
        )
    }

    /// A clash that the derive could not see, because the flag comes from another type.
    fn reserved_name(&self) -> Option<Error> {
        let clash = |&TakenName { name, .. }: &TakenName| match AgentFlag::named(name)?.0 {
            AgentFlag::Cwd if name == "cwd" => {
                Some((name, "mark the field `#[agent(cwd)]`, or rename the flag"))
            }
            flag if flag.is_for_destructive() && self.facts.danger() == Danger::Destructive => {
                Some((name, "remove the flag: a destructive command gets it from agentcli"))
            }
            _ => None,
        };
        let (name, fix) = self.scan.taken_names.iter().find_map(clash)?;
        let error =
            Error::general(format!("this program defines --{name}, which agentcli reserves"));
        Some(error.with_suggestion(format!("This is for the program's author: {fix}")))
    }

    pub(super) fn cwd_flags(&self) -> impl Iterator<Item = &Found<'a>> {
        self.scan.found.iter().filter(|found| found.flag == AgentFlag::Cwd)
    }

    /// Whether the caller chose the base, on the line or through the variable of the author's flag.
    pub(crate) fn names_base(&self) -> bool {
        self.base_arguments().iter().any(|argument| argument.typed)
            || self.facts.base_fields().any(|field| self.variable(field.depth, field.id).is_some())
    }

    /// Every place where the base was named. The author's own flag falls back to its `env` and its
    /// default only when nothing was typed.
    pub(crate) fn base_arguments(&self) -> Vec<BaseArgument> {
        let named = |dir: &PathBuf| BaseArgument {
            flag: self.caller.name("cwd"),
            value: dir.clone(),
            typed: true,
        };
        let mut base_arguments: Vec<_> = self.options.dirs.iter().map(named).collect();
        let mut fallback = None;
        for field in self.facts.base_fields() {
            let Some(arg) = self.arg(field.depth, field.id) else { continue };
            let named = |value, typed| BaseArgument { flag: self.name_of(arg), value, typed };
            let parsed =
                self.matches.as_ref().and_then(|all| tree::matched_levels(all).nth(field.depth));
            // clap keeps only the last use of a global option, so the scan has the others.
            for given in self.scan.given.iter().filter(|_| parsed.is_none() || !arg.is_positional())
            {
                if given.is_for(field.depth, field.id) {
                    base_arguments.push(named(Path::new(given.value).into(), true));
                }
            }
            let value = match parsed {
                Some(parsed) => {
                    parsed.get_raw(field.id).and_then(Iterator::last).map(OsString::from)
                }
                None => arg
                    .get_env()
                    .and_then(env::var_os)
                    .filter(|value| !value.is_empty())
                    .or_else(|| arg.get_default_values().first().map(OsString::from)),
            };
            let Some(value) = value.map(PathBuf::from) else { continue };
            if parsed.is_some_and(|parsed| tree::is_typed(parsed, arg)) {
                base_arguments.push(named(value, true));
            } else {
                fallback.get_or_insert(named(value, false));
            }
        }
        if base_arguments.is_empty() {
            base_arguments.extend(fallback);
        }
        base_arguments
    }

    pub(super) fn arg(&self, depth: usize, id: &str) -> Option<&Arg> {
        tree::arg(tree::levels(&self.command, &self.scan.route).nth(depth)?, id)
    }

    fn name_of(&self, arg: &Arg) -> String {
        arg.get_long().map_or_else(|| tree::label(arg), |long| self.caller.name(long))
    }

    /// How a message refers to the argument `id`, `depth` subcommands down.
    pub(crate) fn label(&self, depth: usize, id: &str) -> String {
        let label = self.arg(depth, id).map_or_else(|| id.to_owned(), |arg| self.name_of(arg));
        match self.variable(depth, id) {
            Some(Variable { name, .. }) => format!("{label} (from {})", name.display()),
            None => label,
        }
    }

    /// The variable that the argument has its value from, if it does.
    pub(crate) fn variable(&self, depth: usize, id: &str) -> Option<Variable> {
        let arg = self.arg(depth, id)?;
        let name = arg.get_env()?;
        let value = env::var_os(name).filter(|value| !value.is_empty())?;
        let is_typed = self.scan.given.iter().any(|given| given.is_for(depth, id));
        (!is_typed).then(|| Variable {
            name: name.to_owned(),
            value,
            delimiter: arg.get_value_delimiter(),
        })
    }

    pub(crate) fn was_typed(&self, value: &Path) -> bool {
        self.scan.given.iter().any(|given| given.value == value.as_os_str())
    }

    /// Whether the argument `id` is the author's own `--output`.
    pub(crate) fn is_output(&self, id: &str) -> bool {
        self.scan.taken_names.iter().any(|taken| taken.name == "output" && taken.id == id)
    }

    /// Refuses a `--cwd` that this command would ignore.
    pub(crate) fn check_cwd_applies(&self) -> Result<(), Error> {
        match self.cwd_flags().next() {
            Some(Found { name, .. }) if !self.program.takes_cwd(&self.facts) => {
                let message =
                    format!("unexpected argument '--{name}': this command takes no directory");
                Err(Error::argument(message, format!("Leave out --{name}")))
            }
            _ => Ok(()),
        }
    }
}
