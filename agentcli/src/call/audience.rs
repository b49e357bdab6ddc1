//! Whether anybody is there.

use crate::call::{Audience, Settings};
use crate::output::Format;
use crate::sys;
use std::env;
use std::io::{self, IsTerminal};

/// Set by CI, and by agents' harnesses, some of which do give a command a terminal. `CLAUDECODE`
/// and `CURSOR_TRACE_ID` are not here, because editors set them in people's terminals too.
pub(crate) const AGENT_VARIABLES: [&str; 11] = [
    "CI",
    "AI_AGENT",
    "ANTIGRAVITY_AGENT",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLINE_ACTIVE",
    "CODEX_THREAD_ID",
    "COPILOT_CLI",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "OPENCODE",
    "ROO_ACTIVE",
];

/// What follows from this process's streams and environment.
pub(crate) fn usual_settings() -> Settings {
    let (shows_stdout, shows_stderr) = (io::stdout().is_terminal(), io::stderr().is_terminal());
    let is_known_agent = is_known_agent();
    let may_be_person = (shows_stdout || shows_stderr) && !is_known_agent && !is_set("CI");
    let for_people = may_be_person && shows_stdout;
    Settings {
        format: if for_people { Format::Text } else { Format::Json },
        audience: Audience {
            can_be_asked: for_people && io::stdin().is_terminal(),
            sees_bar: may_be_person
                && shows_stderr
                && env::var_os("TERM").map_or(cfg!(windows), |term| term != "dumb"),
            is_known_agent,
        },
        ..Settings::default()
    }
}

pub(crate) fn is_known_agent() -> bool {
    AGENT_VARIABLES.into_iter().any(|name| match name {
        // That is a script.
        "CI" => false,
        // opencode sets both in the terminal that it opens for a person.
        "OPENCODE" => is_set(name) && !is_set("OPENCODE_TERMINAL"),
        _ => is_set(name),
    })
}

/// opencode drops whatever it has not read of a long output when the process ends.
pub(crate) fn reader_needs_time() -> bool {
    is_set("OPENCODE")
}

/// A `.env` file that `main` has loaded says nothing of who is calling.
fn is_set(name: &str) -> bool {
    sys::launch_variable(name)
        .is_some_and(|value| !matches!(value.to_str(), Some("" | "0" | "false")))
}
