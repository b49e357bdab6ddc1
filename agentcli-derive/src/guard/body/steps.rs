//! Recognises the steps of a timeline: reads of stdin, and what is done with an `App`.

use super::{Action, Origin, Scanner, Step, Target, Value};
use crate::guard::{
    index::{Function, Id},
    source::Token,
};

impl Scanner<'_, '_> {
    pub(super) fn step(&mut self, action: Action, at: usize) {
        self.body.timeline.steps.push(Step { action, at });
    }

    pub(super) fn own_call_step(&mut self, function: Id<Function>, arguments: &[Value], at: usize) {
        if arguments.iter().any(Value::is_stdin) && self.package.takes_a_reader(function) {
            self.step(Action::ReadStdin, at);
        }
        self.step(Action::Call(Target::Function(function)), at);
    }

    /// A function of another crate, by its full path.
    pub(super) fn foreign_call_step(&mut self, function: &str, arguments: &[Value], at: usize) {
        match function {
            "agentcli::App::run" => self.step(Action::RunApp, at),
            "agentcli::App::in_process" => self.body.sets_in_process = true,
            _ => self.hand_over(function.rsplit("::").next().unwrap_or_default(), arguments, at),
        }
    }

    pub(super) fn foreign_method_step(
        &mut self,
        receiver: &Value,
        name: &Token,
        arguments: &[Value],
    ) {
        match (name.text, arguments) {
            ("run", []) if receiver.types.app => self.step(Action::RunApp, name.at),
            ("in_process", []) => self.body.sets_in_process = true,
            (method, _) if receiver.is_stdin() && reads_its_receiver(method) => {
                self.step(Action::ReadStdin, name.at);
            }
            _ => self.hand_over(name.text, arguments, name.at),
        }
    }

    /// Gives arguments to a function or a method of another crate.
    fn hand_over(&mut self, name: &str, arguments: &[Value], at: usize) {
        for argument in arguments {
            match argument.origin {
                Origin::Stdin if reads_its_argument(name) => self.step(Action::ReadStdin, at),
                Origin::Closure(start) if calls_its_argument(name) => self.call_closure(start),
                _ => {}
            }
        }
    }

    fn call_closure(&mut self, start: usize) {
        let mut closures = self.body.timeline.closures.iter_mut();
        if let Some(closure) = closures.find(|closure| closure.range.start == start) {
            closure.is_called_here = true;
        }
    }
}

fn reads_its_receiver(method: &str) -> bool {
    method.starts_with("read_")
        || matches!(method, "bytes" | "fill_buf" | "lines" | "read" | "skip_until" | "split")
}

/// As `read_to_string` and `from_reader` do. Others, such as `isatty`, only ask about it.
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
