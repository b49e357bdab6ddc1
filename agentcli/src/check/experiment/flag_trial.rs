//! Trying the directory flag at each possible position, to find where it works best.

use super::reference::{ComparedRun, ReferenceRuns};
use crate::check::compare;
use crate::check::dirs::LaunchFrom;
use crate::check::output::ReportedCwd;
use crate::check::run_record::RunRecord;
use crate::check::runner::{CheckRunner, FlagInRun};
use crate::error::Error;
use std::slice;

/// The runs from the decoy with the flag at one position.
pub(super) struct FlagTrial {
    pub(super) position: usize,
    /// The run in which the flag names the project, compared with the baseline.
    pub(super) from_decoy: ComparedRun,
    pub(super) with_missing_dir: RunRecord,
    pub(super) accepts_missing_dir: bool,
    /// A line of evidence, if the program does not take the flag as its directory at this position.
    pub(super) unsupported_because: Option<String>,
}

/// Tries the `positions` in order, until one is flawless. There must be at least one.
pub(super) fn best_trial(
    runner: &mut CheckRunner,
    baseline: &mut ReferenceRuns,
    positions: &[usize],
) -> Result<FlagTrial, Error> {
    let expected_exit = runner.options.expected_exit;
    let mut best = FlagTrial::run(runner, baseline, positions[0])?;
    for &position in &positions[1..] {
        let is_flawless = !best.rank(expected_exit).contains(&false);
        if is_flawless {
            break;
        }
        let trial = FlagTrial::run(runner, baseline, position)?;
        if trial.rank(expected_exit) > best.rank(expected_exit) {
            best = trial;
        }
    }
    Ok(best)
}

impl FlagTrial {
    fn run(
        runner: &mut CheckRunner,
        baseline: &mut ReferenceRuns,
        position: usize,
    ) -> Result<Self, Error> {
        let from_decoy =
            baseline.compare_run(runner, LaunchFrom::Decoy, FlagInRun::NamesProject(position))?;
        let with_missing_dir = runner.run(LaunchFrom::Decoy, FlagInRun::NamesMissing(position))?;
        let accepts_missing_dir = accepted_missing_dir(&with_missing_dir, baseline);

        let mut trial = Self {
            position,
            from_decoy,
            with_missing_dir,
            accepts_missing_dir,
            unsupported_because: None,
        };
        trial.unsupported_because = match trial.test_inside_project(runner, baseline)? {
            Some(evidence) => Some(evidence),
            None => trial.test_swapped_order(runner)?,
        };
        Ok(trial)
    }

    /// What went right, the most important first, so that a better trial compares as greater.
    fn rank(&self, expected_exit: i32) -> [bool; 4] {
        let supports_flag = self.unsupported_because.is_none();
        let exits_as_expected = self.from_decoy.run.exit.has_code(expected_exit);
        let has_same_result = self.from_decoy.is_same();
        let refuses_missing_dir = !self.accepts_missing_dir;
        [supports_flag, exits_as_expected, has_same_result, refuses_missing_dir]
    }

    /// Returns evidence if the flag upsets the program even inside the project, where a directory
    /// flag would change nothing.
    fn test_inside_project(
        &self,
        runner: &mut CheckRunner,
        baseline: &mut ReferenceRuns,
    ) -> Result<Option<String>, Error> {
        if self.from_decoy.is_same() {
            return Ok(None);
        }
        let flag = FlagInRun::NamesProject(self.position);
        let inside = baseline.compare_run(runner, LaunchFrom::Project, flag)?;

        let refuses_flag = inside.run.exit != baseline.exit();
        // A program such as `echo` accepts any words. Its result changes, but it uses no directory.
        let shows_directory_is_used =
            !self.accepts_missing_dir || inside.run.output.reported_cwd == ReportedCwd::Project;
        let takes_flag_as_operand = !inside.is_same() && !shows_directory_is_used;
        if refuses_flag || takes_flag_as_operand {
            return Ok(Some(inside.run.summary()));
        }
        Ok(None)
    }

    /// Returns evidence if the directory is an operand rather than the flag's value. `ls -C DIR`
    /// looks like a directory flag, until `ls DIR -C` does the same.
    fn test_swapped_order(&self, runner: &mut CheckRunner) -> Result<Option<String>, Error> {
        let options = runner.options;
        if options.in_place || options.flag.is_joined_to_value() {
            return Ok(None);
        }
        let usual = &self.from_decoy.run;
        let seems_to_work = usual.exit.has_code(options.expected_exit) && !self.accepts_missing_dir;
        // With a `meta.cwd`, the program itself says which directory it used.
        if !seems_to_work || usual.output.reported_cwd != ReportedCwd::Absent {
            return Ok(None);
        }

        let swapped = runner.run(LaunchFrom::Decoy, FlagInRun::AfterProject(self.position))?;
        if !compare::differences(slice::from_ref(usual), &swapped).is_empty() {
            return Ok(None);
        }
        // A program that only passes over both words would pass over a missing directory too.
        let swapped_missing =
            runner.run(LaunchFrom::Decoy, FlagInRun::AfterMissing(self.position))?;
        if swapped_missing.exit != self.with_missing_dir.exit {
            return Ok(None);
        }
        Ok(Some(usual.describe_same_result(&swapped)))
    }
}

/// Whether the program carried on in `run`, although the flag named a missing directory.
fn accepted_missing_dir(run: &RunRecord, baseline: &ReferenceRuns) -> bool {
    if run.exit.has_code(0) || run.created_missing_dir {
        return true;
    }
    // If the command normally fails, as a linter may, then failing just as usual is no refusal.
    baseline.has_same_result_as(run)
}
