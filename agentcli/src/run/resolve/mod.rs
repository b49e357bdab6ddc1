//! From the words of a call to its settings: the form of its answer, its limits, its base, and
//! where it runs.

mod base;
mod budget;
mod checks;
mod mode;

use super::list;
use crate::args::CommandLine;
use crate::call::{Danger, Goal, Mode, Settings};
use crate::command::rooted::PathPolicy;
use crate::error::Error;
use crate::output::{Format, ListForm, Warning};

/// Whether a resolved call may run its command.
pub(super) enum Admission {
    Admitted,
    /// The command is refused with this error, but the line can still get its `--help`.
    HelpOnly(Error),
}

/// Fills in `settings` as far as it can even when it fails, so that the error is answered in the
/// right form and says where it happened.
pub(super) fn resolve(
    line: &CommandLine<'_>,
    settings: &mut Settings,
    warnings: &mut Vec<Warning>,
    policy: Option<PathPolicy<'_>>,
) -> Result<Admission, Error> {
    settings.danger = line.facts.danger();
    settings.goal = goal(line, settings.mode);
    settings.preview_token.clone_from(&line.options.preview_token);
    settings.asked_format = line.options.format;
    settings.is_raw = is_raw(line, settings);
    if settings.mode.is_command_line() {
        resolve_command_line(line, settings);
    }
    settings.list = list::request(&line.options, settings.format);
    resolve_times(line, settings);

    // The budget is needed even to answer that the base is bad, so no error is returned before it.
    let admission = base::resolve(line, settings, warnings, policy);
    let budget = budget::resolve(line, settings);
    if let Ok(budget) = budget {
        settings.budget = budget;
    }

    // A bad base is reported first, then a bad flag, then a cap that is too small.
    let admission = admission?;
    if let Some(fault) = &line.flag_error {
        return Err(fault.clone());
    }
    budget?;

    if let Admission::HelpOnly(_) = admission {
        return Ok(admission);
    }
    if let Err(refusal) = checks::check(line, settings) {
        return Ok(Admission::HelpOnly(refusal));
    }
    if settings.mode == Mode::Direct {
        settings.mode = mode::choose(line, settings)?;
    }
    Ok(Admission::Admitted)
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
    if line.facts.danger() != Danger::Destructive {
        return Goal::Run;
    }
    // An adopted tool has no preview. So `checks` refuses it before it starts, or else it runs.
    if line.program.adopted().is_some() {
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
    // A built-in command that prints a document can return it as data instead.
    let prints_document = line.facts.is_builtin() && !line.facts.is_server();
    if wants_json && prints_document {
        return false;
    }
    line.facts.is_raw()
}

/// Decides the format of the answer, and what a person sees and is asked meanwhile.
fn resolve_command_line(line: &CommandLine<'_>, settings: &mut Settings) {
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
    let audience = &mut settings.audience;
    let streams = facts.is_list() && list::form(&line.options, settings.format) != ListForm::Page;
    let may_feed_pager = streams && !audience.reads_stdout;
    if settings.is_raw || may_feed_pager {
        audience.sees_bar = false;
    }

    if settings.format == Format::Json {
        audience.can_be_asked = false;
    }
    let has_question = line.program.prompts || facts.requires_person;
    if settings.goal == Goal::Refuse && has_question && audience.can_be_asked {
        settings.goal = Goal::Ask;
    }
}

/// For both, a duration of 0 stands for none.
fn resolve_times(line: &CommandLine<'_>, settings: &mut Settings) {
    settings.heartbeat = line.options.heartbeat.filter(|interval| !interval.is_zero());
    // A server's `--timeout` is for its calls, and not for the server.
    if !line.facts.is_server() {
        let timeout = line.options.timeout.or(line.facts.timeout);
        settings.timeout = timeout.filter(|limit| !limit.is_zero());
    }
}
