//! What we know of each agent host as a client of the server.

use crate::hosts::Host;

impl Host {
    pub(super) fn of_client(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| host.client_name() == name)
    }

    fn client_name(self) -> &'static str {
        match self {
            Self::Claude => "claude-code",
            Self::Codex => "codex-mcp-client",
            Self::Gemini => "gemini-cli-mcp-client",
            Self::Opencode => "opencode",
            Self::Copilot => "copilot-cli",
        }
    }

    /// Whether it refuses `"3"` by itself, where the schema says `integer`.
    pub(super) fn refuses_quoted_numbers(self) -> bool {
        self == Self::Gemini
    }

    /// How many bytes of a result and of a failure it shows the model whole, less a margin.
    /// Codex can show two copies of any answer, and Gemini of a failure.
    pub(super) fn bytes_shown(self) -> [usize; 2] {
        match self {
            Self::Claude => [45_000, 9_000],
            Self::Codex => [13_000, 13_000],
            Self::Gemini => [36_000, 16_000],
            Self::Opencode => [48_000, 48_000],
            Self::Copilot => [18_000, 18_000],
        }
    }
}
