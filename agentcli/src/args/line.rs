//! One command line, divided between the framework and the author.
//!
//! This file has the data, and simple questions about what the caller typed. [`read`](super::read)
//! makes the data.

use super::flags::{AgentFlag, Options};
use super::program::{CommandDeclarations, Program};
use super::scan::{self, Scan};
use super::tree;
use crate::command::RouteFacts;
use crate::command::rooted::EnvValue;
use crate::error::Error;
use crate::paths::Explanation;
use crate::text::Wording;
use clap::{Arg, ArgMatches, Command};
use std::cell::OnceCell;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

/// A line that has been scanned, but that clap has not parsed yet.
///
/// An argument is identified by clap's `id` and by a `depth`: the number of subcommands that lead
/// to the argument's command.
pub(crate) struct CommandLine<'a> {
    pub(crate) program: &'a Program,
    /// The words, starting with the program's name.
    pub(crate) argv: &'a [OsString],
    /// Whether messages name flags, or the arguments of an MCP tool.
    pub(super) wording: Wording,
    /// The root of clap's tree. Only the levels on the route have been built.
    pub(crate) command: Command,
    pub(super) scan: Scan<'a>,
    /// What is declared about the command that the line names.
    pub(crate) facts: RouteFacts,
    /// The values of the framework's flags, as far as they are valid.
    pub(crate) options: Options,
    /// The first mistake in the framework's part of the line. It is kept rather than returned,
    /// because the valid flags still decide how the mistake is reported.
    pub(crate) flag_error: Option<Error>,
    /// A cache for [`base`](super::base), which sometimes has to ask clap.
    pub(super) grammar_matches: OnceCell<Option<ArgMatches>>,
}

impl CommandLine<'_> {
    /// The dotted name of the command, if the line names a command.
    pub(crate) fn command_name(&self) -> Option<String> {
        let name = if !self.scan.route.is_empty() {
            self.scan.route.join(".")
        } else if self.facts.run_facts.is_some() {
            self.command.get_name().to_owned()
        } else {
            return None;
        };
        if name.is_empty() { None } else { Some(name) }
    }

    /// The root, then each subcommand on the route that clap knows.
    pub(super) fn levels(&self) -> impl Iterator<Item = &Command> {
        tree::levels(&self.command, &self.scan.route)
    }

    /// The last command on the route.
    pub(crate) fn innermost(&self) -> &Command {
        self.levels().last().unwrap_or(&self.command)
    }

    /// What an adopted tool's author declared about the command, if anything.
    pub(crate) fn declarations(&self) -> Option<&CommandDeclarations> {
        self.program.declarations(&self.scan.route)
    }

    pub(crate) fn has_framework_flag(&self) -> bool {
        !self.scan.flags.is_empty()
    }

    pub(crate) fn asks_for_schema(&self) -> bool {
        self.scan.has_flag(AgentFlag::Schema)
    }

    /// The line without any of the framework's flags.
    pub(super) fn without_framework_flags(&self) -> Vec<OsString> {
        let kept = (0..self.argv.len()).filter(|index| self.scan.flag_at(*index).is_none());
        kept.map(|index| self.argv[index].clone()).collect()
    }

    pub(super) fn arg(&self, depth: usize, id: &str) -> Option<&Arg> {
        tree::arg(self.levels().nth(depth)?, id)
    }

    /// What the caller calls `arg`.
    pub(super) fn name_of(&self, arg: &Arg) -> String {
        match arg.get_long() {
            Some(long) => self.wording.flag_name(long),
            None => tree::label(arg),
        }
    }

    /// How a message refers to an argument, including any variable that its value came from.
    pub(crate) fn label(&self, depth: usize, id: &str) -> String {
        let Some(arg) = self.arg(depth, id) else { return id.to_owned() };
        let name = self.name_of(arg);
        match self.variable(depth, id) {
            Some(variable) => format!("{name} (from {})", variable.name.display()),
            None => name,
        }
    }

    /// The environment variable that an argument gets its value from, if no value was typed.
    pub(crate) fn variable(&self, depth: usize, id: &str) -> Option<EnvValue> {
        let arg = self.arg(depth, id)?;
        let name = arg.get_env()?;
        let value = env::var_os(name)?;
        if value.is_empty() || self.scan.has_value_for(depth, id) {
            return None;
        }
        Some(EnvValue { name: name.to_owned(), value, delimiter: arg.get_value_delimiter() })
    }

    /// The values that an argument's parser will get: those that were typed, or else those of its
    /// variable, or else its defaults.
    pub(crate) fn raw_values(&self, depth: usize, id: &str) -> Vec<OsString> {
        let Some(arg) = self.arg(depth, id) else { return Vec::new() };
        let given = match self.variable(depth, id) {
            Some(variable) => vec![variable.value],
            None => self.scan.values_of(depth, id).map(OsString::from).collect(),
        };
        tree::values_for_parser(arg, given)
    }

    /// Each value on the line, with the author's argument that it is for.
    pub(crate) fn typed_values(&self) -> impl Iterator<Item = (&Arg, &OsStr)> {
        self.scan.values.iter().filter_map(|typed| Some((self.arg_of(typed)?, typed.value)))
    }

    fn arg_of(&self, typed: &scan::TypedValue<'_>) -> Option<&Arg> {
        let id = typed.id.as_str();
        match typed.depth {
            Some(depth) => self.arg(depth, id),
            None => self.levels().find_map(|level| tree::arg(level, id)),
        }
    }

    /// Whether `value` was typed for any of the author's arguments.
    pub(crate) fn was_typed(&self, value: &Path) -> bool {
        self.scan.values.iter().any(|typed| typed.value == value.as_os_str())
    }

    /// Whether `id` is an option of the author's that is called `--output`.
    pub(crate) fn is_output_option(&self, id: &str) -> bool {
        self.scan.taken_names.iter().any(|taken| taken.name == "output" && taken.id == id)
    }
}

/// Says why the framework's flag `--name` has no effect where it stands.
pub(super) fn explain_misplaced(line: &CommandLine<'_>, name: &str) -> Explanation {
    let is_accepted = AgentFlag::from_name(name)
        .is_some_and(|(flag, _)| flag.is_accepted(line.program, &line.facts));
    if is_accepted || line.scan.is_taken(name) {
        let message = format!("--{name} would be read as a value where it stands");
        return Explanation::new(message, format!("Put --{name} before the values"));
    }
    Explanation::new(
        format!("unexpected argument '--{name}': this command does not have that flag"),
        format!("Leave out --{name} only if you mean the command to run"),
    )
}
