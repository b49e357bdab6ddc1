//! Whether a call's input can be read twice, as it must be to preview a command and then run it.

use crate::command::path_rules::PathRules;
use crate::sys;
use std::path::Path;

const STDIN_PATHS: [&str; 3] = ["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"];
const DESCRIPTOR_DIRS: [&str; 2] = ["/dev/fd", "/proc/self/fd"];

/// What the path arguments read from. A later variant is harder to read twice, and the hardest of
/// the arguments counts for the call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum InputKind {
    Files,
    Stdin,
    /// A named pipe, or a pipe that the shell has made, as for `<(..)`.
    Pipe,
}

impl InputKind {
    /// What the path `given` reads from, in a field that has `rules`.
    pub(super) fn classify(given: &Path, absolute: &Path, rules: PathRules) -> Self {
        if STDIN_PATHS.iter().any(|stdin| given.starts_with(stdin)) {
            return Self::Stdin;
        }
        if DESCRIPTOR_DIRS.iter().any(|dir| given.starts_with(dir)) {
            return Self::Pipe;
        }
        // This test costs a system call, so it is made only for a field that is known to be input.
        if rules.stdin && sys::is_pipe(absolute) {
            return Self::Pipe;
        }
        Self::Files
    }
}
