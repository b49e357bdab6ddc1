//! One command line, divided between the framework and the author.

pub(super) mod misread;

use super::scan::{Found, Scan, scan};
use super::tree::{self, TakenName};
use super::{AgentFlag, Options, Program};
use crate::call::Danger;
use crate::command::RouteFacts;
use crate::command::rooted::Variable;
use crate::error::Error;
use crate::output::Format;
use crate::text::Wording;
use clap::{Arg, ArgMatches, Command};
use clap_lex::OsStrExt as _;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::{env, mem};

pub(crate) struct CommandLine<'a> {
    pub(crate) program: &'a Program,
    pub(crate) argv: &'a [OsString],
    pub(super) wording: Wording,
    /// Built along the route.
    pub(crate) command: Command,
    pub(super) scan: Scan<'a>,
    pub(crate) facts: RouteFacts,
    /// As far as they are valid.
    pub(crate) options: Options,
    /// The first fault in the framework's part of the line.
    pub(crate) fault: Option<Error>,
    /// Set when the line had to be parsed to learn the base.
    pub(super) grammar_matches: Option<ArgMatches>,
    /// A word that clap gets though nobody typed it, and before which one.
    pub(super) added_word: Option<(usize, OsString)>,
}

impl<'a> CommandLine<'a> {
    /// `argv` starts with the program's name.
    pub(crate) fn read(program: &'a Program, argv: &'a [OsString]) -> Self {
        Self::with_options(program, argv, Wording::CommandLine, Options::default())
    }

    /// For a caller that gives its `options` apart from the words.
    pub(crate) fn with_options(
        program: &'a Program,
        argv: &'a [OsString],
        wording: Wording,
        options: Options,
    ) -> Self {
        let mut line = Self { wording, options, ..Self::scanned(program, argv) };
        line.heed_switches();
        if line.asks_for_schema() {
            line.describe_instead();
        }
        line.read_flags();
        line
    }

    /// Only says whose each word is, and looks for no fault.
    pub(super) fn scanned(program: &'a Program, argv: &'a [OsString]) -> Self {
        let mut command = program.command();
        let mut scan = scan(program, &mut command, argv);
        let facts = program.facts(&scan.route);
        scan.give_back(program, &facts, &command);
        Self {
            program,
            argv,
            wording: Wording::CommandLine,
            command,
            scan,
            facts,
            options: Options::default(),
            fault: None,
            grammar_matches: None,
            added_word: None,
        }
    }

    /// Has clap's tree built again. It holds the values of its variables, which may have changed.
    pub(crate) fn rebuild(&mut self) {
        let fresh = Self::with_options(self.program, self.argv, self.wording, Options::default());
        *self = Self { options: mem::take(&mut self.options), ..fresh };
    }

    fn read_flags(&mut self) {
        if self.program.adopted().is_none() {
            self.fault = self.reserved_name();
        }
        for Found { flag, name, value, .. } in &self.scan.found {
            if let Err(error) = self.options.set(*flag, &self.wording.name(name), *value) {
                self.fault.get_or_insert(error);
            }
        }
        if self.options.streams && !self.facts.is_list() {
            self.fault.get_or_insert_with(Error::streaming_not_supported);
        }
        if self.asks_for_schema() {
            self.options.format.get_or_insert(Format::Json);
        } else if self.fault.is_none() {
            self.fault = self.misread_flag();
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

    /// The last command on the route.
    pub(crate) fn innermost(&self) -> &Command {
        tree::levels(&self.command, &self.scan.route).last().unwrap_or(&self.command)
    }

    pub(super) fn arg(&self, depth: usize, id: &str) -> Option<&Arg> {
        tree::arg(tree::levels(&self.command, &self.scan.route).nth(depth)?, id)
    }

    pub(super) fn name_of(&self, arg: &Arg) -> String {
        arg.get_long().map_or_else(|| tree::label(arg), |long| self.wording.name(long))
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

    /// What the argument comes to before any parser: what was typed, or else its variable, or else
    /// its default.
    pub(crate) fn raw_values(&self, depth: usize, id: &str) -> Vec<OsString> {
        let Some(arg) = self.arg(depth, id) else { return Vec::new() };
        let typed = self.scan.given.iter().filter(|given| given.is_for(depth, id));
        let mut values: Vec<OsString> = typed.map(|given| given.value.into()).collect();
        values.extend(self.variable(depth, id).map(|variable| variable.value));
        if values.is_empty() {
            values.extend(arg.get_default_values().iter().map(OsString::from));
        }
        let Some(delimiter) = arg.get_value_delimiter().map(String::from) else { return values };
        values.iter().flat_map(|value| value.split(&delimiter)).map(OsString::from).collect()
    }

    /// Each value on the line, with the author's argument that it is for.
    pub(crate) fn typed_values(&self) -> impl Iterator<Item = (&Arg, &OsStr)> {
        self.scan.given.iter().filter_map(|given| {
            let mut levels = tree::levels(&self.command, &self.scan.route);
            let arg = match given.depth {
                Some(depth) => self.arg(depth, given.id.as_str()),
                None => levels.find_map(|level| tree::arg(level, given.id.as_str())),
            };
            Some((arg?, given.value))
        })
    }

    pub(crate) fn was_typed(&self, value: &Path) -> bool {
        self.scan.given.iter().any(|given| given.value == value.as_os_str())
    }

    /// Whether the argument `id` is the author's own `--output`.
    pub(crate) fn is_output(&self, id: &str) -> bool {
        self.scan.taken_names.iter().any(|taken| taken.name == "output" && taken.id == id)
    }
}
