//! Everything that is known about a call before the author's code runs.

use super::{Budget, Call};
use crate::caller::Caller;
use crate::paths::Base;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// A way in fills in what it knows, and the pipeline resolves the rest from the line.
#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) caller: Caller,
    pub(crate) audience: Audience,
    pub(crate) role: Role,
    pub(crate) destination: Destination,
    pub(crate) format: Format,
    /// The server that the call runs in. When that stops, so does the call.
    pub(crate) server: Option<Arc<Call>>,
    /// The dotted name.
    pub(crate) command: Option<String>,
    pub(crate) danger: Danger,
    pub(crate) base: Option<Base>,
    pub(crate) project: Project,
    pub(crate) timeout: Option<Duration>,
    pub(crate) heartbeat: Option<Duration>,
    pub(crate) budget: Budget,
}

impl Settings {
    /// Whether a result goes to stdout with nothing cutting it, laying it out or reading it.
    pub(crate) fn writes_data_as_it_is(&self) -> bool {
        (self.caller, self.destination, self.format)
            == (Caller::Shell, Destination::Stdout, Format::Json)
            && self.budget.cap.is_none()
    }
}

#[derive(Default)]
pub(crate) struct Project {
    pub(crate) root: Option<PathBuf>,
    /// What marks a root.
    pub(crate) markers: &'static [&'static str],
}

/// What a person who is there can do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Audience {
    pub(crate) can_answer: bool,
    pub(crate) sees_bar: bool,
}

/// What this process does for a call.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Direct,
    /// It starts a worker, and runs none of the author's code, not even a value parser.
    Supervisor,
    Worker,
}

/// Where the answer goes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Destination {
    #[default]
    Stdout,
    /// The call starts a server, so stdout is the protocol's even if that fails.
    Stderr,
    /// The supervisor keeps the time, captures what this worker prints, and writes the answer.
    Supervisor,
}

/// How much a command can change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[doc(hidden)]
pub enum Danger {
    Safe,
    #[default]
    Mutating,
    Destructive,
}

impl Danger {
    /// As the author declares it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Mutating => "mutating",
            Self::Destructive => "destructive",
        }
    }
}

/// The form of the answer.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Json,
    Text,
    /// Text, with usage errors in clap's own words: a raw command still looks like plain clap.
    Plain,
}
