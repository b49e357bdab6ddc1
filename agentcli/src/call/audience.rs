//! Who is calling, and whether a person is there.

use crate::hosts;
use serde::{Deserialize, Serialize};
use std::env;
use std::io::{self, IsTerminal};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "each stream may or may not be a terminal")]
pub(crate) struct Audience {
    /// A person reads stdout.
    pub(crate) reads_stdout: bool,
    /// That person can answer a question on stdin. This is false once JSON is asked for, and for
    /// the commands of an adopted tool.
    pub(crate) can_be_asked: bool,
    /// A person would see a progress bar on stderr.
    pub(crate) sees_bar: bool,
    pub(crate) is_known_agent: bool,
}

impl Audience {
    /// What this process's streams and environment show.
    pub(crate) fn detect() -> Self {
        if hosts::is_agent_calling() {
            return Self { is_known_agent: true, ..Self::default() };
        }
        if hosts::is_ci() {
            return Self::default();
        }
        let reads_stdout = io::stdout().is_terminal();
        Self {
            reads_stdout,
            can_be_asked: reads_stdout && io::stdin().is_terminal(),
            sees_bar: io::stderr().is_terminal() && terminal_can_redraw(),
            is_known_agent: false,
        }
    }
}

fn terminal_can_redraw() -> bool {
    match env::var_os("TERM") {
        Some(term) => term != "dumb",
        // The consoles of Windows do not set the variable.
        None => cfg!(windows),
    }
}
