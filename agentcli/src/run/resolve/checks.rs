//! The rules by which a call is refused from its words and settings alone.
//!
//! Each rule is a function, which [`check`] calls. The rules hold for the command line, for MCP
//! and for `App::call`. When you write one, mind that:
//!
//! - The refusal waits until clap has parsed the line, so that `--help` still works. No `setup`
//!   and no hook runs, but the author's value parsers do.
//! - An adopted tool that is asked for no envelope ignores these rules, and runs as it always did.
//! - The built-in commands are checked too, and `mcp` is not `safe`. See `line.facts.is_builtin()`.
//! - "No person is there" is `!settings.audience.can_be_asked`.

use crate::args::CommandLine;
use crate::call::{Danger, Goal, Settings};
use crate::error::Error;
use crate::output::Format;
use crate::run::confirm::advice;

/// The first rule that is broken gives the error.
pub(super) fn check(line: &CommandLine<'_>, settings: &Settings) -> Result<(), Error> {
    line.check_cwd_applies()?;
    check_required_cwd(line, settings)?;
    if would_destroy_from_command_line(line, settings) {
        check_adopted_call_is_confirmed(line, settings)?;
        check_agent_puts_command_first(line, settings)?;
        check_agent_knows_directory(line, settings)?;
    }
    Ok(())
}

/// `#[agent(require_cwd)]` lets only a person leave the directory out.
fn check_required_cwd(line: &CommandLine<'_>, settings: &Settings) -> Result<(), Error> {
    let must_name_base = line.facts.requires_cwd && !settings.audience.can_be_asked;
    if must_name_base && !line.names_base() {
        return Err(Error::cwd_required());
    }
    Ok(())
}

fn would_destroy_from_command_line(line: &CommandLine<'_>, settings: &Settings) -> bool {
    if settings.danger != Danger::Destructive {
        return false;
    }
    if !settings.goal.expects_to_run() || !settings.mode.is_command_line() {
        return false;
    }
    // Without an envelope, an adopted tool's line means what it would without the framework.
    if line.program.adopted().is_some() {
        return settings.format == Format::Json && !line.asks_for_help();
    }
    true
}

/// An adopted tool has no preview to be refused with, so it is refused here.
fn check_adopted_call_is_confirmed(
    line: &CommandLine<'_>,
    settings: &Settings,
) -> Result<(), Error> {
    if line.program.adopted().is_some() && !line.options.confirmed {
        return Err(advice::adopted_confirmation_required(line, settings.base_path()));
    }
    Ok(())
}

/// A host's permission rules match the start of a line, so a flag there would get round them.
fn check_agent_puts_command_first(
    line: &CommandLine<'_>,
    settings: &Settings,
) -> Result<(), Error> {
    if settings.audience.is_known_agent {
        line.check_command_comes_first(settings.base_path())?;
    }
    Ok(())
}

/// A token shows that the agent has seen which directory this is. Without one it must name it.
fn check_agent_knows_directory(line: &CommandLine<'_>, settings: &Settings) -> Result<(), Error> {
    let has_token = settings.goal == Goal::RunIfUnchanged;
    if !settings.audience.is_known_agent || has_token {
        return Ok(());
    }
    if line.program.takes_cwd(&line.facts) && !line.names_base() {
        return Err(Error::cwd_required());
    }
    Ok(())
}
