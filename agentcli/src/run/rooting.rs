//! Making the paths among a call's arguments absolute.

use crate::args::CommandLine;
use crate::call::Call;
use crate::command::rooted::{FieldFault, InputKind, PathPolicy, PathSource};
use crate::command::{ParsedCommand, Rooter};
use crate::error::Error;
use std::path::{Path, PathBuf};

pub(super) struct ArgumentRooter<'a> {
    pub(super) line: &'a CommandLine<'a>,
    pub(super) policy: Option<PathPolicy<'a>>,
    pub(super) call: &'a Call,
    pub(super) base: &'a Path,
}

/// What rooting has found out about the arguments.
pub(super) struct RootedArguments {
    /// One error for all the paths that are refused.
    pub(super) refusal: Option<Error>,
    /// A `#[rooted(stdout)]` field was given `-`.
    pub(super) wants_stdout: bool,
    pub(super) input: InputKind,
}

impl ArgumentRooter<'_> {
    pub(super) fn root(&self, cli: &mut dyn ParsedCommand) -> RootedArguments {
        self.with_rooter(|rooter| {
            cli.root_paths(rooter);
            RootedArguments {
                refusal: self.refusal_of(&rooter.faults),
                wants_stdout: rooter.wants_stdout,
                input: rooter.input,
            }
        })
    }

    fn refusal_of(&self, faults: &[FieldFault]) -> Option<Error> {
        if faults.is_empty() {
            return None;
        }
        let label = |fault: &FieldFault| {
            self.line.label(fault.depth, fault.field_ids.first().unwrap_or(&"argument"))
        };
        Some(FieldFault::report(faults, label, Error::refused))
    }

    /// The files that the `#[rooted(stdout)]` fields name, less those that rooting will refuse.
    pub(super) fn output_files(&self) -> Vec<PathBuf> {
        let warnings_before = self.call.notes().warnings.len();
        let mut files = Vec::new();
        for field in &self.line.facts.output_fields {
            for value in self.line.raw_values(field.depth, field.id) {
                let mut path = PathBuf::from(value);
                let is_file = self.with_rooter(|rooter| {
                    rooter.root_field(&mut path, field.id, field.rules);
                    rooter.faults.is_empty() && !rooter.wants_stdout
                });
                if is_file {
                    files.push(path);
                }
            }
        }
        // The worker roots them again, and gives the same warnings.
        self.call.notes().warnings.truncate(warnings_before);
        files
    }

    fn with_rooter<T>(&self, work: impl FnOnce(&mut Rooter<'_>) -> T) -> T {
        let line = self.line;
        let source = PathSource::Arguments {
            launch_dir: line.program.launch_dir.as_deref(),
            markers: line.facts.markers,
            was_typed: &|value| line.was_typed(value),
            is_output: &|id| line.is_output_option(id),
            policy: self.policy,
            env_value: &|depth, id| line.variable(depth, id),
        };
        work(&mut Rooter::new(self.call, self.base, source))
    }
}
