//! From the words of a call to its settings: the form of its answer, its limits, its base, and
//! where it runs.

mod base;
mod budget;

use super::confirm::advice;
use super::list;
use crate::args::{CommandLine, ProgramKind, Workers};
use crate::call::{Danger, Goal, Mode, Settings};
use crate::command::rooted::Admit;
use crate::error::Error;
use crate::output::Format;
use crate::output::ListForm;
use crate::paths;

/// Fills in `settings` as far as it can even when it fails, so that the error is answered in the
/// right form and says where it happened.
///
/// A refusal that is no reason to withhold `--help` is returned as a value.
pub(super) fn resolve(
    line: &mut CommandLine<'_>,
    settings: &mut Settings,
    admit: Option<Admit<'_>>,
) -> Result<Option<Error>, Error> {
    settings.danger = line.facts.danger();
    settings.goal = goal(line, settings.mode);
    settings.preview_token.clone_from(&line.options.preview_token);
    settings.asked_format = line.options.format;
    settings.is_raw = is_raw(line, settings);
    if settings.mode.is_command_line() {
        settle_form(line, settings);
    }
    settings.list = list::request(&line.options, settings.format);
    settle_times(line, settings);

    let located = base::settle(line, settings, admit);
    let budgeted = budget::resolve(line, settings).map(|budget| settings.budget = budget);
    let no_base = located?;
    if let Some(fault) = line.fault.take() {
        return Err(fault);
    }
    budgeted?;

    let refusal = no_base.or_else(|| check_call(line, settings).err());
    if settings.mode == Mode::Direct && refusal.is_none() {
        settings.mode = choose_mode(line, settings)?;
    }
    Ok(refusal)
}

/// How far the call goes, if no person is asked.
fn goal(line: &CommandLine<'_>, mode: Mode) -> Goal {
    let options = &line.options;
    if options.validate_only {
        return Goal::Validate;
    }
    if options.dry_run {
        return Goal::Preview;
    }
    // An adopted tool has no preview, so it is refused before it starts, or else runs.
    if line.facts.danger() != Danger::Destructive || line.program.adopted().is_some() {
        return Goal::Run;
    }
    if line.facts.requires_person || !options.confirmed {
        return Goal::Refuse;
    }
    match (&options.preview_token, mode) {
        (Some(_), _) => Goal::RunIfUnchanged,
        // No script calls a tool, and a model can set a boolean without having seen anything.
        (None, Mode::ToolCall) => Goal::Refuse,
        (None, _) => Goal::Run,
    }
}

fn is_raw(line: &CommandLine<'_>, settings: &Settings) -> bool {
    let wants_json = settings.asked_format == Some(Format::Json) || settings.mode == Mode::Library;
    // A built-in command that prints a document can return it instead.
    if wants_json && line.facts.is_builtin() && !line.facts.is_server() {
        return false;
    }
    line.facts.is_raw()
}

/// Who gets the answer, in what format, and what a person sees meanwhile.
fn settle_form(line: &CommandLine<'_>, settings: &mut Settings) {
    let facts = &line.facts;
    if facts.is_server() && settings.goal != Goal::Validate {
        settings.mode = Mode::Server;
    }

    let runs_raw = settings.is_raw && settings.goal == Goal::Run;
    if let Some(format) = settings.asked_format {
        settings.format = format;
    } else if runs_raw || line.program.text_by_default {
        settings.format = Format::Text;
    }

    // A bar would garble what a raw command prints, and the items that a pager shows.
    let streams = facts.is_list() && list::form(&line.options, settings.format) != ListForm::Page;
    settings.audience.sees_bar &= !settings.is_raw && (settings.audience.reads_stdout || !streams);
    settings.audience.can_be_asked &= settings.format != Format::Json;
    let can_ask = settings.audience.can_be_asked && (line.program.prompts || facts.requires_person);
    if settings.goal == Goal::Refuse && can_ask {
        settings.goal = Goal::Ask;
    }
}

fn settle_times(line: &CommandLine<'_>, settings: &mut Settings) {
    settings.heartbeat = line.options.heartbeat.filter(|every| !every.is_zero());
    // A server's limit is for its calls.
    let timeout = line.options.timeout.or(line.facts.timeout);
    settings.timeout = timeout.filter(|limit| !limit.is_zero() && !line.facts.is_server());
}

fn check_call(line: &CommandLine<'_>, settings: &Settings) -> Result<(), Error> {
    line.check_cwd_applies()?;
    let must_name = line.facts.requires_cwd && !settings.audience.can_be_asked;
    if must_name && !line.names_base() {
        return Err(Error::cwd_required());
    }
    advice::check_line(line, settings)
}

/// Where a call on the command line runs.
fn choose_mode(line: &CommandLine<'_>, settings: &Settings) -> Result<Mode, Error> {
    if line.facts.is_builtin() {
        // What it describes may depend on the directory, but an adopted tool's flags stay here.
        let is_derived = matches!(line.program.kind, ProgramKind::Derived { .. });
        let may_move = is_derived && line.program.workers != Workers::Never;
        return Ok(if may_move && is_elsewhere(settings) { Mode::Relayed } else { Mode::Direct });
    }
    let must_capture = settings.is_raw
        && settings.goal.expects_to_run()
        && settings.asked_format == Some(Format::Json);
    match line.program.workers {
        Workers::Never if must_capture => Err(Error::argument(
            "this command prints its own output, and this program cannot put that in JSON",
            "Leave out the flag that asks for JSON, and read what it prints",
        )),
        Workers::Never => Ok(Mode::Direct),
        _ if must_capture => Ok(Mode::Captured),
        Workers::Always => Ok(Mode::Relayed),
        Workers::WhenNeeded if needs_worker(line, settings) => Ok(Mode::Relayed),
        Workers::WhenNeeded => Ok(Mode::Direct),
    }
}

fn needs_worker(line: &CommandLine<'_>, settings: &Settings) -> bool {
    if is_elsewhere(settings) {
        return true;
    }
    if line.program.holds_read_only(settings) {
        return true;
    }
    // `setup` runs before any thread, so only another process can keep the time meanwhile.
    settings.timeout.is_some() && !line.program.setups.is_empty()
}

fn is_elsewhere(settings: &Settings) -> bool {
    settings.base.as_ref().is_some_and(|base| !paths::is_own_directory(&base.path))
}
