//! The options of `mcp`: their definitions, reading them, and writing them again for a host.

use crate::args::BuiltinLine;
use crate::hosts::Host;
use crate::mcp::setup::SetupFor;
use crate::mcp::tool_call::CallLimits;
use crate::mcp::tools::ToolPolicy;
use clap::builder::ValueParser;
use clap::{Arg, ArgAction, Command, ValueHint};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

pub(super) const COMMAND_NAME: &str = "mcp";

pub(super) const ALLOW: &str = "--allow";
const ALLOW_WORKTREES: &str = "--allow-worktrees";
const ONLY: &str = "--only";
const READ_ONLY: &str = "--read-only";
pub(super) const WRITABLE: &str = "--writable";
const REQUIRE_CWD: &str = "--require-cwd";
const SETUP: &str = "--setup";

pub(super) const DEFINITIONS: &[fn() -> Arg] =
    &[allow, allow_worktrees, only, read_only, writable, require_cwd, setup];

/// How the operator wants the server to behave.
pub(super) struct ServerOptions {
    pub(super) allowed: Vec<PathBuf>,
    pub(super) allows_worktrees: bool,
    pub(super) writable: Vec<PathBuf>,
    pub(super) tool_policy: ToolPolicy,
    pub(super) limits: CallLimits,
}

impl ServerOptions {
    pub(super) fn read(line: &BuiltinLine<'_>) -> Self {
        let values = |option: Arg| line.values(option);
        let is_given = |switch: Arg| !values(switch).is_empty();
        let paths = |option: Arg| values(option).into_iter().map(PathBuf::from).collect();
        let trimmed = |name: OsString| name.to_string_lossy().trim().to_owned();

        Self {
            allowed: paths(allow()),
            allows_worktrees: is_given(allow_worktrees()),
            writable: paths(writable()),
            tool_policy: ToolPolicy {
                only: values(only()).into_iter().map(trimmed).collect(),
                is_read_only: is_given(read_only()),
                server_has_cwd: line.names_base,
                requires_cwd: is_given(require_cwd()),
            },
            limits: CallLimits {
                timeout: line.options.timeout,
                max_output: line.options.max_output,
            },
        }
    }

    /// The words that give a server these same options, from any directory. `base` is the base of
    /// this server.
    pub(super) fn to_words(&self, base: &Path) -> Vec<OsString> {
        let mut words = Vec::new();
        if self.tool_policy.server_has_cwd {
            words.push(joined("--cwd", base.as_ref()));
        }
        words.extend(self.allowed.iter().map(|dir| joined(ALLOW, dir.as_ref())));
        words.extend(self.writable.iter().map(|dir| joined(WRITABLE, dir.as_ref())));
        words.extend(self.tool_policy.only.iter().map(|name| joined(ONLY, name.as_ref())));

        if self.allows_worktrees {
            words.push(ALLOW_WORKTREES.into());
        }
        if self.tool_policy.is_read_only {
            words.push(READ_ONLY.into());
        }
        if self.tool_policy.requires_cwd {
            words.push(REQUIRE_CWD.into());
        }
        if let Some(timeout) = self.limits.timeout {
            words.push(format!("--timeout={}s", timeout.as_secs_f64()).into());
        }
        if let Some(bytes) = self.limits.max_output {
            words.push(format!("--max-output={bytes}").into());
        }
        words
    }
}

/// The value of `--setup`, if the line has that option.
pub(super) fn read_setup(line: &BuiltinLine<'_>) -> Result<Option<SetupFor>, clap::Error> {
    let Some(name) = line.values(setup()).pop() else { return Ok(None) };

    // A supervisor's tree has no value parsers, so clap may not have checked the name yet.
    let words = [COMMAND_NAME.into(), joined(SETUP, &name)];
    Command::new(COMMAND_NAME).arg(setup()).try_get_matches_from(words)?;

    match Host::named(&name) {
        Some(host) => Ok(Some(SetupFor::Host(host))),
        None => Ok(Some(SetupFor::AllClients)),
    }
}

/// The one word `--option=value`.
fn joined(option: &str, value: &OsStr) -> OsString {
    [option.as_ref(), value].join(OsStr::new("="))
}

fn allow() -> Arg {
    directories(
        ALLOW,
        "Refuse calls whose directory or path arguments are outside DIR; may be repeated",
    )
}

fn allow_worktrees() -> Arg {
    switch(ALLOW_WORKTREES, "Allow each --allow directory in its repository's other checkouts too")
}

fn only() -> Arg {
    option(ONLY, "Offer only these tools, or those in these groups")
        .action(ArgAction::Append)
        .value_name("NAME")
        .value_delimiter(',')
}

fn read_only() -> Arg {
    switch(READ_ONLY, "Offer only the commands that are declared safe, and keep them from writing")
}

fn writable() -> Arg {
    directories(
        WRITABLE,
        "Let even a call that is kept from writing use DIR, such as a cache; may be repeated",
    )
}

fn require_cwd() -> Arg {
    switch(
        REQUIRE_CWD,
        "Do not let the server's --cwd stand in for a call's own, and need one for every change",
    )
}

fn setup() -> Arg {
    option(SETUP, "Print the command that registers this server with HOST, and serve nothing")
        .action(ArgAction::Set)
        .value_name("HOST")
        .num_args(0..=1)
        .value_parser([&Host::ALL.map(Host::program)[..], &["all"]].concat())
        .default_missing_value("all")
}

fn option(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(&name["--".len()..]).help(help)
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    option(name, help).action(ArgAction::SetTrue)
}

fn directories(name: &'static str, help: &'static str) -> Arg {
    option(name, help)
        .action(ArgAction::Append)
        .value_name("DIR")
        .value_parser(ValueParser::os_string())
        .value_hint(ValueHint::DirPath)
}
