//! A line with `--schema`, which describes its command instead of running it.

use super::{AgentFlag, CommandLine, Unparsed, Usage};
use crate::call::{Danger, Mode};
use crate::command::Runner;
use clap::error::ErrorKind;
use std::mem;
use std::path::Path;

impl CommandLine<'_> {
    pub(crate) fn asks_for_schema(&self) -> bool {
        self.scan.found.iter().any(|found| found.flag == AgentFlag::Schema)
    }

    /// Forgets all that only matters to a run, so that the flag can be added to any line.
    pub(super) fn describe_instead(&mut self) {
        use AgentFlag::{Cwd, Json, MaxOutput, Output, Schema};
        self.scan.found.retain(|found| match found.flag {
            Output => found.value.is_none_or(|format| format != "jsonl"),
            flag => matches!(flag, Cwd | Json | MaxOutput | Schema),
        });
        self.scan.secret_files.clear();
        let facts = mem::take(&mut self.facts);
        self.facts = facts.into_builtin(Danger::Safe, Runner::plain(false), Mode::Direct);
    }

    /// The subcommands that the line names. A misspelt one is refused, as otherwise its parent
    /// would be described in its place.
    pub(crate) fn described_route(&self, base: Option<&Path>) -> Result<&[String], Unparsed> {
        match self.verdict_of_grammar(&self.without_framework_flags()) {
            Some(refusal) if refusal.kind() == ErrorKind::InvalidSubcommand => {
                Err(Unparsed::Refused(Usage::new(
                    self.without_secrets(refusal),
                    self.help_command(base),
                )))
            }
            // `cargo x` is the whole program.
            _ if self.scan.route.len() < self.program.first_word() => Ok(&[]),
            _ => Ok(&self.scan.route),
        }
    }
}
