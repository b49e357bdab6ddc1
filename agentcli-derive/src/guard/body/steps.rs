//! Recognises the steps of a timeline: reads of stdin, and what is done with an `App`.

use super::Scanner;
use super::reachable::Reachable;
use super::timeline::{StepAction, TimelineStep};
use super::value::{ExprValue, Tracked};
use crate::guard::index::{Function, Id};
use crate::guard::source::Token;

impl Scanner<'_, '_> {
    pub(super) fn add_step(&mut self, action: StepAction, offset: usize) {
        self.facts.timeline.steps.push(TimelineStep { action, offset });
    }

    /// Adds the steps for a call of one of the package's functions.
    pub(super) fn add_local_call_steps(
        &mut self,
        function: Id<Function>,
        arguments: &[ExprValue],
        offset: usize,
    ) {
        if arguments.iter().any(ExprValue::is_stdin) && self.package.takes_a_reader(function) {
            self.add_step(StepAction::ReadStdin, offset);
        }
        self.add_step(StepAction::Call(Reachable::Function(function)), offset);
    }

    /// Adds the steps for a call of a foreign function, which is given by its full path.
    pub(super) fn add_foreign_call_steps(
        &mut self,
        function: &str,
        arguments: &[ExprValue],
        offset: usize,
    ) {
        match function {
            "agentcli::App::run" => self.add_step(StepAction::RunApp, offset),
            "agentcli::App::in_process" => self.facts.sets_in_process = true,
            _ => {
                let name = function.rsplit_once("::").map_or(function, |(_, name)| name);
                self.add_argument_steps(name, arguments, offset);
            }
        }
    }

    pub(super) fn add_foreign_method_steps(
        &mut self,
        receiver: &ExprValue,
        name: &Token,
        arguments: &[ExprValue],
    ) {
        match (name.text, arguments) {
            ("run", []) if receiver.types.has_app => self.add_step(StepAction::RunApp, name.start),
            ("in_process", []) => self.facts.sets_in_process = true,
            (method, _) if receiver.is_stdin() && reads_its_receiver(method) => {
                self.add_step(StepAction::ReadStdin, name.start);
            }
            (method, _) => self.add_argument_steps(method, arguments, name.start),
        }
    }

    /// Guesses from the name of a foreign function or method what it does with its arguments.
    fn add_argument_steps(&mut self, name: &str, arguments: &[ExprValue], call_offset: usize) {
        for argument in arguments {
            match argument.tracked {
                Tracked::Stdin if reads_its_argument(name) => {
                    self.add_step(StepAction::ReadStdin, call_offset);
                }
                Tracked::Closure { offset } if calls_its_argument(name) => {
                    self.mark_closure_as_called(offset);
                }
                _ => {}
            }
        }
    }

    fn mark_closure_as_called(&mut self, offset: usize) {
        let closures = &mut self.facts.timeline.closures;
        if let Some(closure) = closures.iter_mut().find(|closure| closure.range.start == offset) {
            closure.is_called_here = true;
        }
    }
}

fn reads_its_receiver(method: &str) -> bool {
    method.starts_with("read_")
        || matches!(method, "bytes" | "fill_buf" | "lines" | "read" | "skip_until" | "split")
}

/// `read_to_string` and `from_reader` read their argument, while `isatty` only asks about it.
fn reads_its_argument(name: &str) -> bool {
    name.split('_').any(|word| matches!(word, "copy" | "read" | "reader"))
}

fn calls_its_argument(name: &str) -> bool {
    matches!(
        name,
        "and_then"
            | "for_each"
            | "map"
            | "map_or"
            | "map_or_else"
            | "or_else"
            | "scope"
            | "spawn"
            | "spawn_blocking"
            | "then"
            | "unwrap_or_else"
    )
}
