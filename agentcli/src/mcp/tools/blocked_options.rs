//! Finding the options of an adopted command that no call of a given tool could use.
//!
//! An option is blocked if it conflicts with the switch that the tool always passes, overrides that
//! switch, or requires an option that the tool never passes. clap does not expose all these rules,
//! so they are found by parsing sample lines.

use super::long_options::{self, LongOption, LongOptionCommand};
use super::param::ArgInput;
use super::{RouteArg, RouteCommand, Tool};
use crate::args::tree;
use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use std::ffi::OsString;

/// Removes the parameter of each blocked option. `grammar` is the program's tree without its value
/// parsers.
pub(super) fn remove_params(tool: &mut Tool, grammar: &Command) {
    let route: Vec<_> = tool.commands[1..].iter().map(|command| command.name.to_owned()).collect();
    for (command, authors) in tool.commands.iter_mut().zip(tree::levels(grammar, &route)) {
        let blocked = OptionTester::new(command, authors).blocked_names();
        for arg in &mut command.args {
            if blocked.contains(&arg.name) {
                arg.param = None;
            }
        }
    }
}

/// Tries the options of one command, one at a time.
struct OptionTester<'a> {
    command: &'a RouteCommand,
    /// The command with each of its args as a long option.
    parser: Command,
}

impl<'a> OptionTester<'a> {
    fn new(command: &'a RouteCommand, authors: &Command) -> Self {
        let long_option = |arg: &RouteArg| LongOption {
            id: arg.definition.get_id().to_string(),
            name: arg.name.into(),
            ignores_variable: true,
            has_values: false,
        };
        let options = command.args.iter().map(long_option).collect();
        let parser = LongOptionCommand { name: command.name.into(), options }.rewrite(authors);
        Self { command, parser: parser.arg_required_else_help(false) }
    }

    fn blocked_names(&self) -> Vec<&'static str> {
        let offered = self.command.args.iter().filter(|arg| arg.param.is_some());
        offered.filter(|option| self.is_blocked(option)).map(|option| option.name).collect()
    }

    fn is_blocked(&self, option: &RouteArg) -> bool {
        let switch = self.command.args.iter().find(|arg| arg.is_always_passed);
        let mut line = vec![self.command.name.into()];
        if let Some(switch) = switch {
            self.push_sample(switch, &mut line);
        }
        let missing_without_option = self.count_missing_withheld_args(&line);

        self.push_sample(option, &mut line);
        if self.parse_error(&line).is_some_and(|error| error.kind() == ErrorKind::ArgumentConflict)
        {
            return true;
        }
        if self.count_missing_withheld_args(&line) > missing_without_option {
            return true;
        }
        switch.is_some_and(|switch| self.is_overridden(switch, &line))
    }

    /// Appends one occurrence of `arg`, with dummy values if it takes any.
    fn push_sample(&self, arg: &RouteArg, line: &mut Vec<OsString>) {
        let Some(option) = tree::arg(&self.parser, arg.definition.get_id().as_str()) else {
            return;
        };
        let num_args = option.get_num_args().unwrap_or_default();
        let input = match num_args.max_values() {
            0 => ArgInput::Occurrences(1),
            _ => ArgInput::Values(vec!["0".to_owned(); num_args.min_values().max(1)]),
        };
        long_options::push_words(option, &input, line);
    }

    fn parse_error(&self, line: &[OsString]) -> Option<clap::Error> {
        self.parser.clone().try_get_matches_from(line).err()
    }

    /// How many args clap finds missing from `line` that the tool has no parameter for.
    fn count_missing_withheld_args(&self, line: &[OsString]) -> usize {
        let Some(error) = self.parse_error(line) else { return 0 };
        let Some(ContextValue::Strings(missing)) = error.get(ContextKind::InvalidArg) else {
            return 0;
        };
        // clap names a missing arg only by its usage, such as `--name <VALUE>`.
        let is_missing = |arg: &&RouteArg| {
            let flag = format!("--{}", arg.name);
            missing.iter().any(|usage| usage.split(' ').next() == Some(&flag))
        };
        self.command.args.iter().filter(|arg| arg.param.is_none()).filter(is_missing).count()
    }

    /// Whether clap drops `switch` from `line`, in favour of a later option.
    fn is_overridden(&self, switch: &RouteArg, line: &[OsString]) -> bool {
        let parsed = self.parser.clone().ignore_errors(true).try_get_matches_from(line);
        parsed.is_ok_and(|matches| !tree::is_typed(&matches, &switch.definition))
    }
}
