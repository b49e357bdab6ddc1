//! From what was observed to findings, and to what can be called passed.

use super::cli_framework::Toolkit;
use super::excerpt::excerpt;
use super::experiment::{Compared, FlagEffect, Observed};
use super::output;
use super::report::{Aspect, Fault, Finding, Report, Verdict};
use super::runner::{MetaCwd, Run, Runner};
use super::subprocess::End;
use super::trace::Trace;
use std::cell::LazyCell;

const FLAG_FAILS: &str = "the directory flag does not work";
const ONLY_INSIDE: &str = "the command works only inside the project";
const TOO_LONG: &str = "the output is too long to examine in full";

pub(super) fn report(observed: &Observed, runner: &Runner, notes: Vec<String>) -> Report {
    let flag = runner.check.flag.trim_end_matches('=');
    let mut verdicts = vec![
        (Aspect::Flag, observed.flag(flag)),
        (Aspect::SameResult, observed.same_result(flag)),
        (Aspect::AbsolutePaths, observed.absolute_paths()),
        (Aspect::MetaCwd, observed.meta_cwd()),
        (Aspect::MissingDirectory, observed.missing_directory(flag)),
        (Aspect::LaunchWrites, observed.launch_writes()),
        (Aspect::LaunchReads, observed.launch_reads()),
        (Aspect::Chdir, observed.chdir()),
    ];
    let toolkit =
        LazyCell::new(|| Toolkit::of(runner.program().as_deref(), &observed.from_decoy.run));
    for (_, verdict) in &mut verdicts {
        if let Verdict::Failed(finding) = verdict {
            finding.prefer_fix(toolkit.fix(finding.fault()));
        }
    }
    let inside = observed.inside();
    let says_where = !matches!(inside.meta_cwd, MetaCwd::Absent) || inside.output.names_project();
    Report::new(verdicts, says_where, observed.from_decoy.run.command.clone(), notes)
}

impl Observed {
    fn inside(&self) -> &Run {
        &self.inside[0]
    }

    fn elsewhere(&self) -> impl Iterator<Item = &Compared> {
        [&self.from_decoy].into_iter().chain(&self.from_empty)
    }

    /// The runs in which the command did its work.
    fn completed(&self) -> impl Iterator<Item = &Run> {
        let takes_flag = !matches!(self.flag, FlagEffect::Unknown { .. });
        let elsewhere = self.elsewhere().map(|compared| &compared.run);
        let elsewhere = elsewhere.filter(move |run| takes_flag && run.end == self.inside().end);
        [self.inside()].into_iter().chain(elsewhere)
    }

    fn flag_works(&self) -> bool {
        matches!(self.flag, FlagEffect::Works)
    }

    fn unless_cut(&self) -> Verdict {
        if self.completed().any(|run| run.output.is_cut) {
            return Verdict::NotChecked(TOO_LONG.to_owned());
        }
        Verdict::Passed
    }

    fn flag(&self, flag: &str) -> Verdict {
        let Compared { run, differences } = &self.from_decoy;
        match &self.flag {
            FlagEffect::Works if self.completed().count() == 1 => {
                Verdict::NotChecked(ONLY_INSIDE.to_owned())
            }
            FlagEffect::Works => Verdict::Passed,
            FlagEffect::Unknown { evidence, .. } => found(
                Fault::FlagMissing,
                format!("the program does not take {flag} as its directory"),
                [evidence.clone()],
            ),
            FlagEffect::Ignored(without) => {
                let same = format!("`{}` did the same as `{}`", run.command, without.command);
                let message = format!("{flag} is accepted, but has no effect on the result");
                found(Fault::FlagIgnored, message, [same].into_iter().chain(differences.clone()))
            }
        }
    }

    fn same_result(&self, flag: &str) -> Verdict {
        if !self.flag_works() {
            return Verdict::NotChecked(FLAG_FAILS.to_owned());
        }
        if let Some(compared) = self.elsewhere().find(|compared| !compared.differences.is_empty()) {
            let run = format!("compared with `{}`", compared.run.command);
            let evidence = compared.differences.iter().cloned();
            let message = format!("the result depends on the launch directory, despite {flag}");
            return found(Fault::ResultDiffers, message, [run].into_iter().chain(evidence));
        }
        if output::is_all_volatile(&self.inside) {
            return Verdict::NotChecked(String::from("all of the output changes from run to run"));
        }
        self.unless_cut()
    }

    fn absolute_paths(&self) -> Verdict {
        match self.completed().find(|run| !run.relative_paths.is_empty()) {
            Some(run) => found(
                Fault::RelativePath,
                String::from("the output has relative paths, which go stale in another directory"),
                run.relative_paths.iter().cloned(),
            ),
            None => self.unless_cut(),
        }
    }

    fn meta_cwd(&self) -> Verdict {
        let wrong = self.completed().find_map(|run| match &run.meta_cwd {
            MetaCwd::Wrong(cwd) => Some(format!("`{}` reported {cwd}", run.command)),
            _ => None,
        });
        if let Some(evidence) = wrong {
            let message = String::from("meta.cwd is not the absolute path of the project");
            return found(Fault::MetaCwdWrong, message, [evidence]);
        }
        let is_silent = |run: &&Run| matches!(run.meta_cwd, MetaCwd::Absent) && !run.output.is_cut;
        let Some(run) = self.completed().find(is_silent) else { return self.unless_cut() };
        let printed = match run.output.stdout.lines().find(|line| !line.trim().is_empty()) {
            _ if !run.output.documents.is_empty() => String::from("JSON without meta.cwd"),
            Some(line) => format!("text, not JSON: {}", excerpt(line)),
            None => String::from("nothing on stdout"),
        };
        let message = String::from("the output does not say which directory was used");
        found(Fault::MetaCwdMissing, message, [format!("`{}` printed {printed}", run.command)])
    }

    fn missing_directory(&self, flag: &str) -> Verdict {
        let run = &self.with_missing;
        if !self.flag_works() {
            Verdict::NotChecked(FLAG_FAILS.to_owned())
        } else if self.missing_accepted {
            let created = run.created_missing.then(|| String::from("it created the directory"));
            let message = format!("{flag} accepts a directory that does not exist");
            let ended = format!("`{}` {}", run.command, run.end);
            found(Fault::MissingDirAccepted, message, [ended].into_iter().chain(created))
        } else if run.end == End::TimedOut {
            Verdict::NotChecked(run.summary())
        } else {
            Verdict::Passed
        }
    }

    fn launch_writes(&self) -> Verdict {
        let runs: Vec<&Run> = match &self.flag {
            FlagEffect::Unknown { without, .. } => vec![without],
            _ => self.elsewhere().map(|compared| &compared.run).collect(),
        };
        let mut all = runs.iter().copied().chain([&self.with_missing]);
        let message = String::from("the program writes into the directory it was launched from");
        if let Some(run) = all.find(|run| !run.launch_changes.is_empty()) {
            return found(Fault::WritesLaunchDir, message, run.launch_changes.iter().cloned());
        }
        match &self.traced {
            // Only a trace shows a file that is gone again by the end.
            Ok((_, trace)) if !trace.writes.is_empty() => {
                found(Fault::WritesLaunchDir, message, trace.writes.iter().cloned())
            }
            _ if runs.iter().all(|run| run.end != self.inside().end) => {
                Verdict::NotChecked(ONLY_INSIDE.to_owned())
            }
            _ => Verdict::Passed,
        }
    }

    fn launch_reads(&self) -> Verdict {
        let message = "the program looks for files in the directory it was launched from";
        self.traced(Fault::ReadsLaunchDir, message, |trace| &trace.reads)
    }

    fn chdir(&self) -> Verdict {
        let message = "the program changes its own working directory";
        self.traced(Fault::Chdir, message, |trace| &trace.chdirs)
    }

    fn traced(&self, fault: Fault, message: &str, events: fn(&Trace) -> &Vec<String>) -> Verdict {
        match &self.traced {
            Err(reason) => Verdict::NotChecked(reason.clone()),
            Ok((_, trace)) if !events(trace).is_empty() => {
                found(fault, message.to_owned(), events(trace).iter().cloned())
            }
            // The trace of a run that broke off shows only a part of what the program does.
            Ok((run, _)) if run.end != self.inside().end => {
                Verdict::NotChecked(format!("under strace, {}", run.summary()))
            }
            Ok(_) => Verdict::Passed,
        }
    }
}

fn found(fault: Fault, message: String, evidence: impl IntoIterator<Item = String>) -> Verdict {
    Verdict::Failed(Finding::new(fault, message, evidence))
}
