//! One command line, divided between the framework and the author.

use super::Program;
use super::flags::{AgentFlag, Options};
use super::scan::{Found, Scan, scan};
use super::tree::{self, TakenName};
use crate::call::{Danger, Format, Warning};
use crate::command::RouteFacts;
use crate::command::rooted::Variable;
use crate::error::Error;
use crate::paths::BaseArgument;
use clap::{Arg, ArgMatches, Command};
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub(crate) struct CommandLine<'a> {
    pub(crate) program: &'a Program,
    pub(crate) argv: &'a [OsString],
    /// Built along the route.
    pub(crate) command: Command,
    /// Its `found` holds only the flags that are the framework's on this route.
    pub(super) scan: Scan<'a>,
    pub(super) taken_names: Vec<TakenName>,
    pub(crate) facts: RouteFacts,
    /// Set when the line had to be parsed to learn the base.
    pub(super) matches: Option<ArgMatches>,
    /// A word that clap gets though nobody typed it, and before which one.
    pub(super) added_word: Option<(usize, OsString)>,
}

impl<'a> CommandLine<'a> {
    /// `argv` starts with the program's name.
    pub(crate) fn read(program: &'a Program, argv: &'a [OsString]) -> Self {
        let mut command = program.command();
        let mut scan = scan(program, &mut command, argv);
        let facts = program.facts(&scan.route);
        let taken_names = tree::taken_names(&command, &scan.route, &facts);
        scan.found.retain(|found| {
            let applies = match found.flag {
                // Where it does not apply it is still taken, to be refused in plain words.
                AgentFlag::Cwd => program.takes_cwd(&facts) || !found.could_be_value,
                // `tool install --skill` does not ask for the skill to be installed.
                AgentFlag::Skill => found.is_leading,
                AgentFlag::Stream => true,
                AgentFlag::Cursor => facts.is_list(),
                // Such a command's trailing arguments have always had this word.
                AgentFlag::DryRun if facts.danger() != Danger::Destructive => {
                    facts.has_preview() && !(found.could_be_value && found.could_be_trailing)
                }
                flag => flag.suits(&facts),
            };
            let is_always_ours = found.is_leading && program.adopted().is_some();
            let is_ours = applies
                && (is_always_ours || !taken_names.iter().any(|taken| taken.name == found.name));
            if !is_ours && found.could_be_value && !found.could_be_trailing {
                scan.swallowed =
                    scan.swallowed.or(AgentFlag::safety_flag_in(&argv[found.tokens.start]));
            }
            is_ours
        });
        let mut line = Self {
            program,
            argv,
            command,
            scan,
            taken_names,
            facts,
            matches: None,
            added_word: None,
        };

        if line.asks_for_schema() {
            line.describe_instead();
        } else if line.facts.base_fields().next().is_some() && line.scan.secret_files.is_empty() {
            // Only clap knows for certain what the author's own flag comes to.
            line.matches = line.own_matches().and_then(Result::ok);
        }
        line
    }

    /// The dotted name of the command, if the line names one.
    pub(crate) fn command_name(&self) -> Option<String> {
        match self.scan.route.as_slice() {
            [] => self.facts.runner.map(|_| self.command.get_name().to_owned()),
            route => Some(route.join(".")),
        }
        .filter(|name| !name.is_empty())
    }

    /// The framework's options, as far as they are valid, and the first fault in them.
    pub(crate) fn options(&self) -> (Options, Option<Error>) {
        let mut options = Options::default();
        let mut fault = self
            .reserved_name()
            .or_else(|| self.swallowed_flag())
            .filter(|_| self.program.adopted().is_none());
        for found in &self.scan.found {
            if let Err(error) = options.set(found.flag, found.name, found.value) {
                fault.get_or_insert(error);
            }
        }
        if options.stream && !self.facts.is_list() {
            fault.get_or_insert_with(Error::no_stream);
        }
        if self.scan.passes_on_cwd && self.program.takes_cwd(&self.facts) && !self.names_base() {
            let message = "--cwd was passed on as one of the command's own arguments, so it did not \
                set the directory; to do that, put it first";
            options.warnings.push(Warning::new("CWD_NOT_APPLIED", message));
        }
        options.format = options.format.or(self.asks_for_schema().then_some(Format::Json));
        (options, fault)
    }

    /// Whoever writes `--dry-run` does not want a real run with that word as its argument.
    fn swallowed_flag(&self) -> Option<Error> {
        let name = self.scan.swallowed?;
        let exists = AgentFlag::named(name).is_some_and(|(flag, _)| flag.suits(&self.facts))
            || self.taken_names.iter().any(|taken| taken.name == name);
        Some(if exists {
            Error::argument(
                format!("--{name} would be read as a value where it stands"),
                format!("Put --{name} before the values"),
            )
        } else {
            Error::argument(
                format!("unexpected argument '--{name}': this command does not have that flag"),
                format!("Leave out --{name} only if you mean the command to run"),
            )
        })
    }

    /// A clash that the derive could not see, because the flag comes from another type.
    fn reserved_name(&self) -> Option<Error> {
        let (name, fix) =
            self.taken_names.iter().find_map(|&TakenName { name, .. }| match AgentFlag::named(
                name,
            )?
            .0
            {
                AgentFlag::Cwd if name == "cwd" => {
                    Some((name, "mark the field `#[agent(cwd)]`, or rename the flag"))
                }
                flag if flag.is_for_destructive() && self.facts.danger() == Danger::Destructive => {
                    Some((name, "remove the flag: a destructive command gets it from agentcli"))
                }
                _ => None,
            })?;
        let error =
            Error::general(format!("this program defines --{name}, which agentcli reserves"));
        Some(error.with_suggestion(format!("This is for the program's author: {fix}")))
    }

    pub(super) fn cwd_flags(&self) -> impl Iterator<Item = &Found<'a>> {
        self.scan.found.iter().filter(|found| found.flag == AgentFlag::Cwd)
    }

    /// Whether `--cwd` was given without its value, so that the base is unknown.
    pub(crate) fn lacks_base(&self) -> bool {
        self.cwd_flags().any(|found| found.value.is_none())
    }

    /// Whether the caller chose the base, on the line or through the variable of the author's flag.
    pub(crate) fn names_base(&self) -> bool {
        self.base_arguments().iter().any(|argument| argument.typed)
            || self.facts.base_fields().any(|field| self.variable(field.depth, field.id).is_some())
    }

    /// Every place where the base was named. The author's own flag falls back to its `env` and its
    /// default only when nothing was typed.
    pub(crate) fn base_arguments(&self) -> Vec<BaseArgument> {
        let mut base_arguments = Vec::new();
        for value in self.cwd_flags().filter_map(|found| found.value) {
            base_arguments.push(BaseArgument {
                flag: "--cwd".into(),
                value: Path::new(value).into(),
                typed: true,
            });
        }
        let mut fallback = None;
        for field in self.facts.base_fields() {
            let Some(arg) = self.arg(field.depth, field.id) else { continue };
            let named = |value, typed| BaseArgument { flag: tree::label(arg), value, typed };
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

    /// How a message refers to the argument `id`, `depth` subcommands down.
    pub(crate) fn label(&self, depth: usize, id: &str) -> String {
        let label = self.arg(depth, id).map_or_else(|| id.to_owned(), tree::label);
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
        self.taken_names.iter().any(|taken| taken.name == "output" && taken.id == id)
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
