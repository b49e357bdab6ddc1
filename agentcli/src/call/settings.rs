//! A resolved call: everything that is decided before the author's code runs.

use super::{Audience, Mode};
use crate::output::{Budget, Cap, Format, ListForm};
use crate::paths::{Base, as_os_string};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The command line, the MCP server and `App::call` each fill in what they know. `run::resolve` then
/// works out the rest from the arguments. That happens once: a worker is sent the result.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) mode: Mode,
    pub(crate) goal: Goal,
    /// The text that the caller gave, which need not be a real token.
    pub(crate) preview_token: Option<String>,
    pub(crate) audience: Audience,
    pub(crate) format: Format,
    /// The format that a flag named.
    pub(crate) asked_format: Option<Format>,
    /// The command prints for itself, and returns no data.
    pub(crate) is_raw: bool,
    /// The command's dotted name, such as `remote.add`.
    pub(crate) command: Option<String>,
    pub(crate) danger: Danger,
    pub(crate) base: Option<Base>,
    #[serde(with = "as_os_string::optional")]
    pub(crate) project_root: Option<PathBuf>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) heartbeat: Option<Duration>,
    /// For an MCP call, the default cap in place of the program's own.
    pub(crate) server_cap: Option<Cap>,
    pub(crate) budget: Budget,
    pub(crate) list: ListRequest,
}

impl Settings {
    /// Where a call on the command line starts from: text for a person, and JSON for anyone else.
    pub(crate) fn for_command_line() -> Self {
        let audience = Audience::detect();
        let format = if audience.reads_stdout { Format::Text } else { Format::Json };
        Self { audience, format, ..Self::default() }
    }

    pub(crate) fn base_path(&self) -> Option<&Path> {
        self.base.as_ref().map(|base| base.path.as_path())
    }

    /// Whether a result goes to stdout with nothing cutting it, laying it out or reading it.
    pub(crate) fn writes_data_unchanged(&self) -> bool {
        matches!(self.mode, Mode::Direct | Mode::Relayed)
            && self.format == Format::Json
            && self.budget.answer_bytes().is_none()
    }

    pub(crate) fn may_change_things(&self) -> bool {
        self.danger != Danger::Safe && (self.goal.expects_to_run() || self.goal == Goal::Ask)
    }
}

/// How far a call goes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Goal {
    Validate,
    Preview,
    /// The call is destructive and not confirmed, so it is refused with its preview.
    Refuse,
    /// As `Refuse`, but a person sees the preview, and may let the command run.
    Ask,
    /// The call is confirmed with a token, and runs if its preview still has that token.
    RunIfUnchanged,
    #[default]
    Run,
}

impl Goal {
    /// Whether the caller expects the command to run without a question.
    pub(crate) fn expects_to_run(self) -> bool {
        matches!(self, Self::Run | Self::RunIfUnchanged)
    }
}

/// What the caller asks of a list.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ListRequest {
    pub(crate) form: ListForm,
    pub(crate) cursor: Option<String>,
    /// The keys to keep; all if there are none.
    pub(crate) fields: Vec<String>,
}

/// How much a command can change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
