//! The agent hosts that the framework knows, and what it knows of each.
//!
//! # Adding a host
//!
//! 1. Add a variant to [`Host`], and its facts to [`Host::row`].
//! 2. In `mcp/setup.rs`, write the command that registers a server with it, and say whether it
//!    passes its environment on to that server.
//! 3. In `describe/skill/permissions/host_support.rs`, say where its permission rules go, or that it
//!    has none. If it has some, write their syntax in `formats.rs` beside that.
//! 4. Have `.ci/hosts` install it, and add it to `tests/hosts/`, which checks the row against it.
//! 5. The docs and the black-box tests have their own lists. `git grep -i copilot docs tests` finds them.
//!
//! After step 1, a build with all features insists on steps 2 and 3. An agent that only needs to
//! be told from a person takes just a line in [`OTHER_AGENT_VARIABLES`].

use crate::sys;
use std::ffi::OsStr;

with_list_of_variants! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) enum Host {
        Claude,
        Codex,
        Gemini,
        Opencode,
        Copilot,
    }
}

pub(crate) struct HostRow {
    /// The name of the host's program, which is also how a command line names the host.
    pub(crate) program: &'static str,
    /// A variable that the host sets for the commands that its model runs.
    variable: &'static str,
    /// What the host calls itself as an MCP client.
    client_name: &'static str,
    /// How many bytes of an MCP answer the host shows the model whole, less a margin of about a tenth.
    pub(crate) answer_bytes: usize,
    /// The same limit for an answer that is a failure.
    pub(crate) failure_bytes: usize,
    /// The host itself refuses `"3"` where a tool's schema says `integer`.
    pub(crate) refuses_quoted_numbers: bool,
}

/// The variables of agents that have no row, since they are known by nothing else.
///
/// `CLAUDECODE` and `CURSOR_TRACE_ID` do not count, as editors set them in people's terminals too.
const OTHER_AGENT_VARIABLES: &[&str] =
    &["AI_AGENT", "ANTIGRAVITY_AGENT", "CLINE_ACTIVE", "CURSOR_AGENT", "ROO_ACTIVE"];

impl Host {
    pub(crate) fn row(self) -> &'static HostRow {
        match self {
            Self::Claude => &HostRow {
                program: "claude",
                variable: "CLAUDE_CODE_CHILD_SESSION",
                client_name: "claude-code",
                answer_bytes: 45_000,
                failure_bytes: 9_000,
                refuses_quoted_numbers: false,
            },
            Self::Codex => &HostRow {
                program: "codex",
                variable: "CODEX_THREAD_ID",
                client_name: "codex-mcp-client",
                // Codex can show two copies of any answer.
                answer_bytes: 13_000,
                failure_bytes: 13_000,
                refuses_quoted_numbers: false,
            },
            Self::Gemini => &HostRow {
                program: "gemini",
                variable: "GEMINI_CLI",
                client_name: "gemini-cli-mcp-client",
                answer_bytes: 36_000,
                // Gemini can show two copies of a failure.
                failure_bytes: 16_000,
                refuses_quoted_numbers: true,
            },
            Self::Opencode => &HostRow {
                program: "opencode",
                variable: "OPENCODE",
                client_name: "opencode",
                answer_bytes: 48_000,
                failure_bytes: 48_000,
                refuses_quoted_numbers: false,
            },
            Self::Copilot => &HostRow {
                program: "copilot",
                variable: "COPILOT_CLI",
                client_name: "copilot-cli",
                answer_bytes: 18_000,
                failure_bytes: 18_000,
                refuses_quoted_numbers: false,
            },
        }
    }

    pub(crate) fn program(self) -> &'static str {
        self.row().program
    }

    /// The host that a command line calls `name`.
    pub(crate) fn named(name: &OsStr) -> Option<Self> {
        Self::ALL.into_iter().find(|host| name == host.program())
    }

    /// The host that calls itself `name` as an MCP client.
    pub(crate) fn with_client_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|host| host.row().client_name == name)
    }

    /// Whether this host's model has launched the process.
    fn is_caller(self) -> bool {
        // opencode sets its variable in the terminal that it opens for a person too.
        if self == Self::Opencode && is_set("OPENCODE_TERMINAL") {
            return false;
        }
        is_set(self.row().variable)
    }
}

/// Whether any known agent has launched the process. Some of them give a command a terminal.
pub(crate) fn is_agent_calling() -> bool {
    Host::ALL.into_iter().any(Host::is_caller)
        || OTHER_AGENT_VARIABLES.iter().any(|name| is_set(name))
}

/// A CI job is no person, but it is a script and not an agent.
pub(crate) fn is_ci() -> bool {
    is_set("CI")
}

/// opencode drops whatever it has not read of a long output when the process ends.
pub(crate) fn caller_drops_unread_output() -> bool {
    is_set(Host::Opencode.row().variable)
}

/// Every variable that shows that the caller is no person.
pub(crate) fn caller_variables() -> Vec<&'static str> {
    [&Host::ALL.map(|host| host.row().variable), OTHER_AGENT_VARIABLES, &["CI"]].concat()
}

/// Asks the launch environment, since a `.env` file that `main` has loaded says nothing of the caller.
fn is_set(name: &str) -> bool {
    let Some(value) = sys::launch_variable(name) else { return false };
    !matches!(value.to_str(), Some("" | "0" | "false"))
}
