//! Where a call runs, and who answers it.

use crate::text::Wording;
use serde::{Deserialize, Serialize};

/// A call on the command line starts as `Direct`, and `run::resolve` may then choose another mode.
/// A supervisor and its worker see the same mode.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mode {
    /// The launched process runs the command, and answers on its stdout.
    #[default]
    Direct,
    /// A worker runs it with the caller's own streams, and answers on them.
    Relayed,
    /// A worker runs it, and the supervisor answers with what it printed.
    Captured,
    /// The launched process serves MCP. Its stdout is the protocol's, even if it fails to start.
    Server,
    /// A worker runs it for such a server, which answers.
    ToolCall,
    /// `App::call` runs it, and returns the answer as a value.
    Library,
}

impl Mode {
    /// Whether the caller wrote the process's command line, and so reads its stdout.
    pub(crate) fn is_command_line(self) -> bool {
        !matches!(self, Self::ToolCall | Self::Library)
    }

    /// Whether what the command prints goes straight to the caller.
    pub(crate) fn prints_to_caller(self) -> bool {
        matches!(self, Self::Direct | Self::Relayed | Self::Server)
    }

    /// Whether the supervisor keeps the time, and writes the answer that its worker hands over.
    pub(crate) fn supervisor_answers(self) -> bool {
        matches!(self, Self::Captured | Self::ToolCall)
    }

    pub(crate) fn wording(self) -> Wording {
        if self == Self::ToolCall { Wording::Mcp } else { Wording::CommandLine }
    }
}
