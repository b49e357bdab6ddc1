//! The first runs, inside the project, which show what the right result is.

use super::reference::ReferenceRuns;
use crate::check::dirs::LaunchFrom;
use crate::check::run_record::RunRecord;
use crate::check::runner::{CheckRunner, FlagInRun};
use crate::check::subprocess::RunExit;
use crate::error::{Error, Exit};

/// Runs the command twice inside the project. Fails unless it works both times, since a command
/// that fails everywhere would compare as equal without having done anything.
pub(super) fn establish(
    runner: &mut CheckRunner,
    flag_positions: &[usize],
) -> Result<ReferenceRuns, Error> {
    let (flag, first) = first_working_run(runner, flag_positions)?;
    let second = runner.run(LaunchFrom::Project, flag)?;
    if second.exit != first.exit {
        let message = format!("the command worked once, and then {}", second.summary());
        return Err(Error::new(Exit::GeneralError, "PROGRAM_FAILED", message)
            .with_suggestion("Choose a command that can be repeated"));
    }
    Ok(ReferenceRuns { from: LaunchFrom::Project, flag, runs: vec![first, second] })
}

/// The flag is left out, unless the program cannot do without it.
fn first_working_run(
    runner: &mut CheckRunner,
    flag_positions: &[usize],
) -> Result<(FlagInRun, RunRecord), Error> {
    let expected_exit = runner.options.expected_exit;

    let without_flag = runner.run(LaunchFrom::Project, FlagInRun::Omitted)?;
    if without_flag.exit.has_code(expected_exit) {
        return Ok((FlagInRun::Omitted, without_flag));
    }
    if without_flag.exit == RunExit::TimedOut {
        return Err(timeout_error(runner, &without_flag));
    }

    for &position in flag_positions {
        let flag = FlagInRun::NamesProject(position);
        let run = runner.run(LaunchFrom::Project, flag)?;
        if run.exit.has_code(expected_exit) {
            return Ok((flag, run));
        }
    }
    Err(program_failed_error(runner, &without_flag))
}

fn timeout_error(runner: &CheckRunner, run: &RunRecord) -> Error {
    let message = format!("`{}` did not finish within {:?}", run.command, runner.options.timeout);
    Error::new(Exit::Timeout, "TIMEOUT", message)
        .with_suggestion("Choose a quicker command, or allow longer with `Check::timeout`")
}

fn program_failed_error(runner: &CheckRunner, run: &RunRecord) -> Error {
    let mut advice = vec![String::from("Choose a command that works inside the project")];
    if let Some(code) = run.exit.code() {
        advice.push(format!("if this is normal, set `Check::expect_exit` to {code}"));
    }
    if let Some(root) = runner.workspace.uncopied_repository() {
        let root = root.display();
        advice.push(format!("if it needs the repository at {root}, check that directory"));
    }
    if let Some(note) = runner.workspace.note_on_omitted_paths() {
        advice.push(format!(
            "{note}, so if it needs that and changes nothing, use `Check::in_place`"
        ));
    }
    let message = format!("there is nothing to score, since {}", run.summary());
    Error::new(Exit::GeneralError, "PROGRAM_FAILED", message).with_suggestion(advice.join("; "))
}
