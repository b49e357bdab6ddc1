//! Everything that is known about a call before the author's code runs.

use super::Call;
use crate::paths::Base;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is an independent fact")]
pub(crate) struct Settings {
    /// The dotted name.
    pub(crate) command: Option<String>,
    pub(crate) base: Option<Base>,
    pub(crate) project_root: Option<PathBuf>,
    /// What marks a project root.
    pub(crate) markers: &'static [&'static str],
    pub(crate) danger: Danger,
    pub(crate) is_list: bool,
    pub(crate) asker: Asker,
    pub(crate) format: Format,
    pub(crate) timeout: Option<Duration>,
    pub(crate) max_output: Option<usize>,
    pub(crate) heartbeat: Option<Duration>,
    /// A person is watching stderr.
    pub(crate) has_bar: bool,
    /// Whether a person is there to answer a prompt.
    pub(crate) interactive: bool,
    /// This is a worker whose supervisor keeps the time, captures its output and writes its answer.
    pub(crate) is_captured: bool,
    /// The call starts a server, so stdout is the protocol's even if that fails.
    #[cfg_attr(not(feature = "mcp"), allow(dead_code))]
    pub(crate) serves: bool,
    /// The server that the call runs in. When that stops, so does the call.
    pub(crate) server: Option<Arc<Call>>,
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

/// How the call was written, and so how advice is worded.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Asker {
    /// As the process's command line.
    #[default]
    Shell,
    /// As the arguments of `App::call`.
    InProcess,
    /// As the arguments of an MCP tool.
    McpClient,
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
