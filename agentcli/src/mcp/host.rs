//! The agent hosts that we know by name.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Host {
    Claude,
    Codex,
    Gemini,
    Opencode,
    Copilot,
}

pub(super) struct Row {
    pub(super) host: Host,
    /// The name of its program, and the one that it gives as a client.
    pub(super) program: &'static str,
    client: &'static str,
    /// How many bytes of a result and of a failure it shows the model whole, less a margin.
    pub(super) shows: [usize; 2],
}

/// In the order of the variants. Codex can show two copies of any answer, and Gemini of a failure.
pub(super) static HOSTS: [Row; 5] = [
    Row { host: Host::Claude, program: "claude", client: "claude-code", shows: [45_000, 9_000] },
    Row { host: Host::Codex, program: "codex", client: "codex-mcp-client", shows: [13_000; 2] },
    Row {
        host: Host::Gemini,
        program: "gemini",
        client: "gemini-cli-mcp-client",
        shows: [36_000, 16_000],
    },
    Row { host: Host::Opencode, program: "opencode", client: "opencode", shows: [48_000; 2] },
    Row { host: Host::Copilot, program: "copilot", client: "copilot-cli", shows: [18_000; 2] },
];

impl Host {
    pub(super) fn of_client(name: &str) -> Option<Self> {
        HOSTS.iter().find(|row| row.client == name).map(|row| row.host)
    }

    pub(super) fn row(self) -> &'static Row {
        &HOSTS[self as usize]
    }
}
