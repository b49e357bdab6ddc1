//! Comparing a run with reference runs, and repeating both to rule out a chance difference.

use crate::check::compare;
use crate::check::dirs::LaunchFrom;
use crate::check::run_record::RunRecord;
use crate::check::runner::{CheckRunner, FlagInRun};
use crate::check::subprocess::RunExit;
use crate::error::Error;

/// Repeated runs of one command from one directory, with which other runs are compared.
pub(super) struct ReferenceRuns {
    pub(super) from: LaunchFrom,
    pub(super) flag: FlagInRun,
    /// There are at least two.
    pub(super) runs: Vec<RunRecord>,
}

pub(crate) struct ComparedRun {
    pub(crate) run: RunRecord,
    /// A line of evidence for each way in which the run differs from the reference runs.
    pub(crate) differences: Vec<String>,
}

impl ComparedRun {
    pub(crate) fn is_same(&self) -> bool {
        self.differences.is_empty()
    }
}

impl ReferenceRuns {
    /// How the first of the runs ended.
    pub(super) fn exit(&self) -> RunExit {
        self.runs[0].exit
    }

    pub(super) fn has_same_result_as(&self, run: &RunRecord) -> bool {
        compare::differences(&self.runs, run).is_empty()
    }

    /// Makes a run, and keeps only the differences that survive repeating both sides.
    pub(super) fn compare_run(
        &mut self,
        runner: &mut CheckRunner,
        from: LaunchFrom,
        flag: FlagInRun,
    ) -> Result<ComparedRun, Error> {
        let first_try = self.compare(runner.run(from, flag)?);
        if first_try.is_same() || first_try.run.exit != self.exit() {
            return Ok(first_try);
        }

        // If a clock has ticked meanwhile, a new reference run shows its value to be volatile.
        self.runs.push(runner.run(self.from, self.flag)?);
        let first_try = self.compare(first_try.run);
        if first_try.is_same() {
            return Ok(first_try);
        }

        let second_try = self.compare(runner.run(from, flag)?);
        Ok(if second_try.is_same() { second_try } else { first_try })
    }

    fn compare(&self, run: RunRecord) -> ComparedRun {
        ComparedRun { differences: compare::differences(&self.runs, &run), run }
    }
}
