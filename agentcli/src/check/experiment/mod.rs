//! Which runs to make. Each further run answers a question that the earlier ones left open.
//!
//! `baseline` finds the right result, `flag_trial` finds the flag's position, and `flag_effect`
//! tells whether the flag does anything. They compare their runs by way of `reference`.

mod baseline;
mod flag_effect;
mod flag_trial;
mod reference;

pub(super) use flag_effect::FlagEffect;
pub(super) use reference::ComparedRun;

use super::dirs::LaunchFrom;
use super::run_record::RunRecord;
use super::runner::{CheckRunner, FlagInRun, TraceOutcome};
use crate::error::Error;

/// The runs from which the program is judged.
pub(super) struct ExperimentResults {
    /// Two or more runs inside the project. What differs among them is volatile.
    pub(super) baseline: Vec<RunRecord>,
    /// The run from the decoy, with the flag naming the project.
    pub(super) from_decoy: ComparedRun,
    /// The same from an empty directory. It is made only if the flag works.
    pub(super) from_empty: Option<ComparedRun>,
    /// The run from the decoy, with the flag naming a directory that does not exist.
    pub(super) with_missing_dir: RunRecord,
    pub(super) accepts_missing_dir: bool,
    pub(super) flag_effect: FlagEffect,
    pub(super) trace: TraceOutcome,
}

pub(super) fn conduct(runner: &mut CheckRunner) -> Result<ExperimentResults, Error> {
    let mut positions = runner.command.flag_positions();
    if runner.options.in_place {
        // In a wrong position the directory is an operand, and there is no copy to take the damage.
        positions.truncate(1);
    }

    let mut baseline = baseline::establish(runner, &positions)?;
    if let FlagInRun::NamesProject(position) = baseline.flag {
        // The program requires the flag, so the baseline has already found its position.
        positions = vec![position];
    }

    let trial = flag_trial::best_trial(runner, &mut baseline, &positions)?;
    let flag_effect = flag_effect::determine(runner, &baseline, &trial)?;
    let with_flag = FlagInRun::NamesProject(trial.position);

    let from_empty = match flag_effect {
        FlagEffect::Works => Some(baseline.compare_run(runner, LaunchFrom::Empty, with_flag)?),
        FlagEffect::Ignored { .. } | FlagEffect::Unsupported { .. } => None,
    };
    let trace = match flag_effect {
        FlagEffect::Works | FlagEffect::Ignored { .. } => runner.trace(with_flag)?,
        FlagEffect::Unsupported { .. } => runner.trace(FlagInRun::Omitted)?,
    };

    Ok(ExperimentResults {
        baseline: baseline.runs,
        from_decoy: trial.from_decoy,
        from_empty,
        with_missing_dir: trial.with_missing_dir,
        accepts_missing_dir: trial.accepts_missing_dir,
        flag_effect,
        trace,
    })
}
