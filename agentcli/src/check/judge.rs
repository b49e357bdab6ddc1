//! Turning the results of the experiment into a verdict on each aspect.

use super::cli_framework::CliFramework;
use super::compare;
use super::excerpt::excerpt;
use super::experiment::{ComparedRun, ExperimentResults, FlagEffect};
use super::fault::{Aspect, Fault};
use super::output::{ProgramOutput, ReportedCwd};
use super::report::{AspectVerdict, Finding, Report};
use super::run_record::RunRecord;
use super::runner::{CheckRunner, TraceOutcome};
use super::subprocess::RunExit;
use super::trace::TraceEvidence;
use std::cell::LazyCell;

// Reasons why an aspect is not checked.
const FLAG_DOES_NOT_WORK: &str = "the directory flag does not work";
const WORKS_ONLY_INSIDE: &str = "the command works only inside the project";
const OUTPUT_TOO_LONG: &str = "the output is too long to examine in full";
const OUTPUT_ALL_VOLATILE: &str = "all of the output changes from run to run";

pub(super) fn report(
    results: &ExperimentResults,
    runner: &CheckRunner,
    notes: Vec<String>,
) -> Report {
    let judge = AspectJudge { results, flag: runner.options.flag.name() };
    let mut verdicts = vec![
        (Aspect::Flag, judge.flag()),
        (Aspect::SameResult, judge.same_result()),
        (Aspect::AbsolutePaths, judge.absolute_paths()),
        (Aspect::MetaCwd, judge.meta_cwd()),
        (Aspect::MissingDirectory, judge.missing_directory()),
        (Aspect::LaunchWrites, judge.launch_writes()),
        (Aspect::LaunchReads, judge.launch_reads()),
        (Aspect::Chdir, judge.chdir()),
    ];

    // Detection reads the whole executable, so it waits until there is a finding.
    let from_decoy = &results.from_decoy.run;
    let framework = LazyCell::new(|| {
        CliFramework::detect(runner.program_file().as_deref(), &from_decoy.output)
    });
    for (_, verdict) in &mut verdicts {
        if let AspectVerdict::Failed(finding) = verdict
            && let Some(fix) = framework.shorter_fix(finding.fault())
        {
            finding.set_fix(fix);
        }
    }

    let output_shows_directory = judge.baseline().output.shows_directory();
    Report::new(verdicts, output_shows_directory, from_decoy.command.clone(), notes)
}

/// Has a method for each [`Aspect`], named after it.
struct AspectJudge<'a> {
    results: &'a ExperimentResults,
    /// The name of the directory flag, for messages.
    flag: &'a str,
}

impl AspectJudge<'_> {
    fn flag(&self) -> AspectVerdict {
        let flag = self.flag;
        match &self.results.flag_effect {
            FlagEffect::Works => {
                if self.runs_elsewhere().any(|compared| self.completed(&compared.run)) {
                    AspectVerdict::Passed
                } else {
                    not_checked(WORKS_ONLY_INSIDE)
                }
            }
            FlagEffect::Unsupported { evidence, .. } => {
                let message = format!("the program does not take {flag} as its directory");
                failed(Fault::FlagMissing, message, vec![evidence.clone()])
            }
            FlagEffect::Ignored { without_flag } => {
                let ComparedRun { run, differences } = &self.results.from_decoy;
                let mut evidence = vec![run.describe_same_result(without_flag)];
                evidence.extend_from_slice(differences);
                let message = format!("{flag} is accepted, but has no effect on the result");
                failed(Fault::FlagIgnored, message, evidence)
            }
        }
    }

    fn same_result(&self) -> AspectVerdict {
        if !self.flag_works() {
            return not_checked(FLAG_DOES_NOT_WORK);
        }
        if let Some(compared) = self.runs_elsewhere().find(|compared| !compared.is_same()) {
            let mut evidence = vec![format!("compared with `{}`", compared.run.command)];
            evidence.extend_from_slice(&compared.differences);
            let message =
                format!("the result depends on the launch directory, despite {}", self.flag);
            return failed(Fault::ResultDiffers, message, evidence);
        }
        if compare::is_output_all_volatile(&self.results.baseline) {
            return not_checked(OUTPUT_ALL_VOLATILE);
        }
        self.passed_unless_truncated()
    }

    fn absolute_paths(&self) -> AspectVerdict {
        for run in self.completed_runs() {
            if !run.relative_paths.is_empty() {
                let message = "the output has relative paths, which go stale in another directory";
                return failed(Fault::RelativePath, message, run.relative_paths.clone());
            }
        }
        self.passed_unless_truncated()
    }

    fn meta_cwd(&self) -> AspectVerdict {
        for run in self.completed_runs() {
            if let ReportedCwd::Wrong(cwd) = &run.output.reported_cwd {
                let message = "meta.cwd is not the absolute path of the project";
                let evidence = format!("`{}` reported {cwd}", run.command);
                return failed(Fault::MetaCwdWrong, message, vec![evidence]);
            }
        }
        for run in self.completed_runs() {
            if run.output.reported_cwd == ReportedCwd::Absent && !run.output.is_truncated {
                let message = "the output does not say which directory was used";
                let printed = describe_output_without_cwd(&run.output);
                let evidence = format!("`{}` printed {printed}", run.command);
                return failed(Fault::MetaCwdMissing, message, vec![evidence]);
            }
        }
        self.passed_unless_truncated()
    }

    fn missing_directory(&self) -> AspectVerdict {
        if !self.flag_works() {
            return not_checked(FLAG_DOES_NOT_WORK);
        }
        let run = &self.results.with_missing_dir;
        if self.results.accepts_missing_dir {
            let mut evidence = vec![format!("`{}` {}", run.command, run.exit)];
            if run.created_missing_dir {
                evidence.push(String::from("it created the directory"));
            }
            let message = format!("{} accepts a directory that does not exist", self.flag);
            return failed(Fault::MissingDirAccepted, message, evidence);
        }
        if run.exit == RunExit::TimedOut {
            return not_checked(run.summary());
        }
        AspectVerdict::Passed
    }

    fn launch_writes(&self) -> AspectVerdict {
        let message = "the program writes into the directory it was launched from";
        let runs: Vec<&RunRecord> = match &self.results.flag_effect {
            FlagEffect::Unsupported { without_flag, .. } => vec![without_flag],
            FlagEffect::Works | FlagEffect::Ignored { .. } => {
                self.runs_elsewhere().map(|compared| &compared.run).collect()
            }
        };

        for run in runs.iter().copied().chain([&self.results.with_missing_dir]) {
            if !run.launch_area_changes.is_empty() {
                return failed(Fault::WritesLaunchDir, message, run.launch_area_changes.clone());
            }
        }
        // Only a trace shows a file that is gone again by the end of the run.
        if let TraceOutcome::Traced { evidence, .. } = &self.results.trace
            && !evidence.writes.is_empty()
        {
            return failed(Fault::WritesLaunchDir, message, evidence.writes.clone());
        }
        if !runs.iter().any(|run| self.completed(run)) {
            return not_checked(WORKS_ONLY_INSIDE);
        }
        AspectVerdict::Passed
    }

    fn launch_reads(&self) -> AspectVerdict {
        let message = "the program looks for files in the directory it was launched from";
        self.verdict_from_trace(Fault::ReadsLaunchDir, message, |evidence| &evidence.reads)
    }

    fn chdir(&self) -> AspectVerdict {
        let message = "the program changes its own working directory";
        self.verdict_from_trace(Fault::Chdir, message, |evidence| &evidence.chdirs)
    }

    /// Finds `fault` if the lines that `select` takes from the trace are not empty.
    fn verdict_from_trace(
        &self,
        fault: Fault,
        message: &str,
        select: fn(&TraceEvidence) -> &[String],
    ) -> AspectVerdict {
        let (run, lines) = match &self.results.trace {
            TraceOutcome::Traced { run, evidence } => (run, select(evidence)),
            TraceOutcome::Unavailable(reason) => return not_checked(reason),
        };
        if !lines.is_empty() {
            return failed(fault, message, lines.to_vec());
        }
        // The trace of a run that broke off shows only a part of what the program does.
        if !self.completed(run) {
            return not_checked(format!("under strace, {}", run.summary()));
        }
        AspectVerdict::Passed
    }

    /// The verdict on an aspect of the output in which no fault was found.
    fn passed_unless_truncated(&self) -> AspectVerdict {
        if self.completed_runs().iter().any(|run| run.output.is_truncated) {
            return not_checked(OUTPUT_TOO_LONG);
        }
        AspectVerdict::Passed
    }

    fn flag_works(&self) -> bool {
        matches!(self.results.flag_effect, FlagEffect::Works)
    }

    /// The first run inside the project.
    fn baseline(&self) -> &RunRecord {
        &self.results.baseline[0]
    }

    /// The runs from outside the project in which the flag names the project.
    fn runs_elsewhere(&self) -> impl Iterator<Item = &ComparedRun> {
        [&self.results.from_decoy].into_iter().chain(&self.results.from_empty)
    }

    /// Whether `run` ended as the command does inside the project.
    fn completed(&self, run: &RunRecord) -> bool {
        run.exit == self.baseline().exit
    }

    /// The runs in which the command did its work, and whose output is therefore judged.
    fn completed_runs(&self) -> Vec<&RunRecord> {
        let mut runs = vec![self.baseline()];
        if !matches!(self.results.flag_effect, FlagEffect::Unsupported { .. }) {
            let elsewhere = self.runs_elsewhere().map(|compared| &compared.run);
            runs.extend(elsewhere.filter(|run| self.completed(run)));
        }
        runs
    }
}

fn describe_output_without_cwd(output: &ProgramOutput) -> String {
    if !output.documents.is_empty() {
        return String::from("JSON without meta.cwd");
    }
    match output.stdout.lines().find(|line| !line.trim().is_empty()) {
        Some(line) => format!("text, not JSON: {}", excerpt(line)),
        None => String::from("nothing on stdout"),
    }
}

fn failed(fault: Fault, message: impl Into<String>, evidence: Vec<String>) -> AspectVerdict {
    AspectVerdict::Failed(Finding::new(fault, message.into(), evidence))
}

fn not_checked(reason: impl Into<String>) -> AspectVerdict {
    AspectVerdict::NotChecked(reason.into())
}
