//! Telling whether the directory flag works, is ignored, or is not supported at all.

use super::flag_trial::FlagTrial;
use super::reference::ReferenceRuns;
use crate::check::dirs::LaunchFrom;
use crate::check::output::ReportedCwd;
use crate::check::run_record::RunRecord;
use crate::check::runner::{CheckRunner, FlagInRun};
use crate::check::subprocess::RunExit;
use crate::error::Error;

/// Each `without_flag` is a run from the decoy.
pub(crate) enum FlagEffect {
    /// The flag has an effect, or at least nothing shows that it has none.
    Works,
    /// The program accepts the flag, but does the same as without it.
    Ignored { without_flag: Box<RunRecord> },
    /// The program refuses the flag or takes it for something else, so it is judged without it.
    Unsupported { evidence: String, without_flag: Box<RunRecord> },
}

pub(super) fn determine(
    runner: &mut CheckRunner,
    baseline: &ReferenceRuns,
    trial: &FlagTrial,
) -> Result<FlagEffect, Error> {
    if let Some(evidence) = &trial.unsupported_because {
        let without_flag = Box::new(runner.run(LaunchFrom::Decoy, FlagInRun::Omitted)?);
        return Ok(FlagEffect::Unsupported { evidence: evidence.clone(), without_flag });
    }
    // After a timeout, more runs from the decoy would only take as long again.
    if proves_flag_works(trial) || trial.from_decoy.run.exit == RunExit::TimedOut {
        return Ok(FlagEffect::Works);
    }
    compare_with_and_without_flag(runner, baseline, trial)
}

/// The right result from the decoy is no proof by itself: the command may use no directory.
fn proves_flag_works(trial: &FlagTrial) -> bool {
    if !trial.from_decoy.is_same() {
        return false;
    }
    match trial.from_decoy.run.output.reported_cwd {
        ReportedCwd::Project => true,
        ReportedCwd::Wrong(_) => false,
        ReportedCwd::Absent => !trial.accepts_missing_dir,
    }
}

fn compare_with_and_without_flag(
    runner: &mut CheckRunner,
    baseline: &ReferenceRuns,
    trial: &FlagTrial,
) -> Result<FlagEffect, Error> {
    let from = LaunchFrom::Decoy;
    let runs = vec![runner.run(from, FlagInRun::Omitted)?, runner.run(from, FlagInRun::Omitted)?];
    let mut reference = ReferenceRuns { from, flag: FlagInRun::Omitted, runs };
    let with_flag = reference.compare_run(runner, from, FlagInRun::NamesProject(trial.position))?;
    if !with_flag.is_same() {
        return Ok(FlagEffect::Works);
    }

    // The comparison leaves out `meta.cwd`, which may be all that the flag changes.
    let trial_run = &trial.from_decoy.run;
    let without_flag = reference.runs.swap_remove(0);
    let reports_project = |run: &RunRecord| run.output.reported_cwd == ReportedCwd::Project;
    if reports_project(trial_run) != reports_project(&without_flag) {
        return Ok(FlagEffect::Works);
    }

    // A program that fails on the decoy's files before its work begins shows nothing about the
    // flag, unless it fails in the same way when the flag names a missing directory.
    let failed_in_decoy = trial_run.exit != baseline.exit();
    let missing_dir_fails_alike =
        trial.with_missing_dir.output.failure_reason() == trial_run.output.failure_reason();
    if failed_in_decoy && !missing_dir_fails_alike {
        return Ok(FlagEffect::Works);
    }
    Ok(FlagEffect::Ignored { without_flag: Box::new(without_flag) })
}
