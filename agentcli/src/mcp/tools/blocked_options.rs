//! The options of an adopted command that no call of one of its tools could use.
//!
//! Such an option conflicts with the switch that the tool always passes, overrides it, or needs an
//! option that the tool never passes. clap does not tell all those rules, so its grammar is tried.

use crate::args::tree;
use crate::mcp::tools::long_options::{self as stand_in, Recast};
use crate::mcp::tools::param::Use;
use crate::mcp::tools::{Field, Level, Tool};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgMatches, Command};
use std::ffi::OsString;

impl Tool {
    /// `grammar` is the program's tree, without its value parsers.
    pub(crate) fn withdraw_unusable_options(&mut self, grammar: &Command) {
        let route: Vec<_> = self.levels.iter().skip(1).map(|level| level.name.to_owned()).collect();
        for (level, built) in self.levels.iter_mut().zip(tree::levels(grammar, &route)) {
            let trial = Trial::new(level, built);
            let is_unusable = |field: &Field| field.param.is_some() && trial.rules_out(field);
            let unusable: Vec<_> = level.fields.iter().map(is_unusable).collect();
            for (field, is_unusable) in level.fields.iter_mut().zip(unusable) {
                if is_unusable {
                    field.param = None;
                }
            }
        }
    }
}

struct Trial<'a> {
    level: &'a Level,
    command: Command,
}

impl<'a> Trial<'a> {
    fn new(level: &'a Level, built: &Command) -> Self {
        let recast = |field: &Field| Recast {
            id: field.own.get_id().to_string(),
            name: field.name.into(),
            ignores_variable: true,
            has_values: false,
        };
        let options = level.fields.iter().map(recast).collect();
        let command = stand_in::Level { name: level.name.into(), options }.command(built);
        Self { level, command: command.arg_required_else_help(false) }
    }

    fn rules_out(&self, option: &Field) -> bool {
        let switch = self.level.fields.iter().find(|field| field.is_always_given);
        let mut line = vec![self.level.name.into()];
        if let Some(switch) = switch {
            self.add(switch, &mut line);
        }
        let missed_anyway = self.withheld_but_needed(&line);
        self.add(option, &mut line);
        if self.refusal_of(&line).is_some_and(|it| it.kind() == ErrorKind::ArgumentConflict) {
            return true;
        }
        if self.withheld_but_needed(&line) > missed_anyway {
            return true;
        }
        let Some(switch) = switch else { return false };
        let is_overridden = |matches: ArgMatches| !tree::is_typed(&matches, &switch.own);
        self.command
            .clone()
            .ignore_errors(true)
            .try_get_matches_from(&line)
            .is_ok_and(is_overridden)
    }

    fn add(&self, field: &Field, line: &mut Vec<OsString>) {
        let Some(option) = tree::arg(&self.command, field.own.get_id().as_str()) else { return };
        let count = option.get_num_args().unwrap_or_default();
        let used = match count.max_values() {
            0 => Use::Times(1),
            _ => Use::Values(vec!["0".to_owned(); count.min_values().max(1)]),
        };
        stand_in::write(option, &used, line);
    }

    fn refusal_of(&self, line: &[OsString]) -> Option<clap::Error> {
        self.command.clone().try_get_matches_from(line).err()
    }

    /// How many options clap misses on `line` that the tool never passes.
    fn withheld_but_needed(&self, line: &[OsString]) -> usize {
        let Some(refusal) = self.refusal_of(line) else { return 0 };
        let Some(ContextValue::Strings(missing)) = refusal.get(ContextKind::InvalidArg) else {
            return 0;
        };
        let is_missing = |field: &&Field| {
            let flag = format!("--{}", field.name);
            missing.iter().any(|shown| shown.split(' ').next() == Some(&flag))
        };
        self.level.fields.iter().filter(|field| field.param.is_none()).filter(is_missing).count()
    }
}
