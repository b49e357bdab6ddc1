//! Which runs to make. Each further run answers a question that the earlier ones left open.

use super::output;
use super::runner::{FlagTarget, MetaCwd, Run, Runner};
use super::subprocess::End;
use super::trace::Trace;
use super::workspace::Launch;
use crate::error::{Error, Exit};
use std::slice;

pub(super) struct Observed {
    /// Two runs or more inside the project. What differs among them is volatile.
    pub(super) inside: Vec<Run>,
    pub(super) from_decoy: Compared,
    pub(super) with_missing: Run,
    pub(super) missing_accepted: bool,
    pub(super) flag: FlagEffect,
    /// Only if the flag works.
    pub(super) from_empty: Option<Compared>,
    /// Or why there is none.
    pub(super) traced: Result<(Run, Trace), String>,
}

pub(super) struct Compared {
    pub(super) run: Run,
    pub(super) differences: Vec<String>,
}

pub(super) enum FlagEffect {
    Works,
    /// It is refused or taken for something else, so the program has to be watched without it.
    Unknown {
        evidence: String,
        without: Box<Run>,
    },
    /// The result is that of this run without it.
    Ignored(Box<Run>),
}

/// The flag in one place.
struct Attempt {
    place: usize,
    from_decoy: Compared,
    with_missing: Run,
    missing_accepted: bool,
    /// What shows that the program does not take the flag as its directory there.
    not_taken: Option<String>,
}

/// Repeated runs of one command from one directory, to hold others against.
struct Reference {
    launch: Launch,
    flag: FlagTarget,
    runs: Vec<Run>,
}

pub(super) fn conduct(runner: &mut Runner) -> Result<Observed, Error> {
    let mut places = runner.line.places();
    if runner.check.in_place {
        // In a wrong place the directory is an operand, and there is no copy to take the damage.
        places.truncate(1);
    }
    let mut inside = baseline(runner, &places)?;
    if let FlagTarget::Project(place) = inside.flag {
        places = vec![place];
    }

    let expected = Some(runner.check.expected_exit);
    let rank = |attempt: &Attempt| {
        let Compared { run, differences } = &attempt.from_decoy;
        [
            attempt.not_taken.is_none(),
            run.end.code() == expected,
            differences.is_empty(),
            !attempt.missing_accepted,
        ]
    };
    let mut best = attempt(runner, &mut inside, places[0])?;
    for &place in &places[1..] {
        if rank(&best) == [true; 4] {
            break;
        }
        let next = attempt(runner, &mut inside, place)?;
        if rank(&next) > rank(&best) {
            best = next;
        }
    }

    let flag = flag_effect(runner, &inside, &mut best)?;
    let from_empty = match flag {
        FlagEffect::Works => {
            Some(inside.compare(runner, Launch::Empty, FlagTarget::Project(best.place))?)
        }
        _ => None,
    };
    let traced = match flag {
        FlagEffect::Unknown { .. } => runner.trace(FlagTarget::Absent)?,
        _ => runner.trace(FlagTarget::Project(best.place))?,
    };
    let Attempt { from_decoy, with_missing, missing_accepted, .. } = best;
    let inside = inside.runs;
    Ok(Observed { inside, from_decoy, with_missing, missing_accepted, flag, from_empty, traced })
}

/// The runs inside the project: without the flag, unless the program cannot do without it.
fn baseline(runner: &mut Runner, places: &[usize]) -> Result<Reference, Error> {
    let expected = Some(runner.check.expected_exit);
    let (mut flag, mut first) =
        (FlagTarget::Absent, runner.run(Launch::Project, FlagTarget::Absent)?);
    for &place in places {
        if first.end.code() == expected || first.end == End::TimedOut {
            break;
        }
        let run = runner.run(Launch::Project, FlagTarget::Project(place))?;
        if run.end.code() == expected {
            (flag, first) = (FlagTarget::Project(place), run);
        }
    }
    if first.end.code() != expected {
        return Err(nothing_to_score(runner, &first));
    }
    let second = runner.run(Launch::Project, flag)?;
    if second.end != first.end {
        let message = format!("the command worked once, and then {}", second.summary());
        return Err(Error::new(Exit::GeneralError, "PROGRAM_FAILED", message)
            .with_suggestion("Choose a command that can be repeated"));
    }
    Ok(Reference { launch: Launch::Project, flag, runs: vec![first, second] })
}

/// A command that fails everywhere would compare as equal without having done anything.
fn nothing_to_score(runner: &Runner, run: &Run) -> Error {
    if run.end == End::TimedOut {
        let limit = runner.check.timeout;
        let message = format!("`{}` did not finish within {limit:?}", run.command);
        return Error::new(Exit::Timeout, "TIMEOUT", message)
            .with_suggestion("Choose a quicker command, or allow longer with `Check::timeout`");
    }
    let mut advice = vec![String::from("Choose a command that works inside the project")];
    advice.extend(
        run.end.code().map(|code| format!("if this is normal, set `Check::expect_exit` to {code}")),
    );
    advice.extend(runner.stage.repository_left_behind().map(|root| {
        format!("if it needs the repository at {}, check that directory", root.display())
    }));
    advice.extend(runner.stage.note_on_omitted().map(|note| {
        format!("{note}, so if it needs that and changes nothing, use `Check::in_place`")
    }));
    let message = format!("there is nothing to score, since {}", run.summary());
    Error::new(Exit::GeneralError, "PROGRAM_FAILED", message).with_suggestion(advice.join("; "))
}

fn attempt(runner: &mut Runner, inside: &mut Reference, place: usize) -> Result<Attempt, Error> {
    let from_decoy = inside.compare(runner, Launch::Decoy, FlagTarget::Project(place))?;
    let with_missing = runner.run(Launch::Decoy, FlagTarget::Missing(place))?;
    // Where failing is normal, failing just as usual is no refusal.
    let missing_accepted = with_missing.end.code() == Some(0)
        || with_missing.created_missing
        || output::differences(&inside.runs, &with_missing).is_empty();
    let mut not_taken = None;
    if !from_decoy.differences.is_empty() {
        let Compared { run, differences } =
            inside.compare(runner, Launch::Project, FlagTarget::Project(place))?;
        let is_operand =
            !differences.is_empty() && missing_accepted && !matches!(run.meta_cwd, MetaCwd::Right);
        not_taken = (run.end != inside.runs[0].end || is_operand).then(|| run.summary());
    }
    if not_taken.is_none() && !missing_accepted {
        not_taken = taken_as_operand(runner, &from_decoy.run, &with_missing, place)?;
    }
    Ok(Attempt { place, from_decoy, with_missing, missing_accepted, not_taken })
}

/// `ls -C DIR` looks like a directory flag, until `ls DIR -C` does the same.
fn taken_as_operand(
    runner: &mut Runner,
    with_project: &Run,
    with_missing: &Run,
    place: usize,
) -> Result<Option<String>, Error> {
    let check = runner.check;
    let is_open = matches!(with_project.meta_cwd, MetaCwd::Absent)
        && with_project.end.code() == Some(check.expected_exit);
    if !is_open || check.in_place || check.flag.ends_with('=') {
        return Ok(None);
    }
    let apart = runner.run(Launch::Decoy, FlagTarget::ProjectApart(place))?;
    // A program that passes over both words would pass over a missing directory too.
    let is_operand = output::differences(slice::from_ref(with_project), &apart).is_empty()
        && runner.run(Launch::Decoy, FlagTarget::MissingApart(place))?.end == with_missing.end;
    Ok(is_operand
        .then(|| format!("`{}` did the same as `{}`", with_project.command, apart.command)))
}

fn flag_effect(
    runner: &mut Runner,
    inside: &Reference,
    attempt: &mut Attempt,
) -> Result<FlagEffect, Error> {
    if let Some(evidence) = attempt.not_taken.take() {
        let without = Box::new(runner.run(Launch::Decoy, FlagTarget::Absent)?);
        return Ok(FlagEffect::Unknown { evidence, without });
    }
    let Compared { run, differences } = &attempt.from_decoy;
    let says_project = matches!(run.meta_cwd, MetaCwd::Right);
    let says_elsewhere = matches!(run.meta_cwd, MetaCwd::Wrong(_));
    let shows_effect =
        differences.is_empty() && !says_elsewhere && (says_project || !attempt.missing_accepted);
    if shows_effect || run.end == End::TimedOut {
        return Ok(FlagEffect::Works);
    }

    let (launch, flag) = (Launch::Decoy, FlagTarget::Absent);
    let runs = vec![runner.run(launch, flag)?, runner.run(launch, flag)?];
    let mut without = Reference { launch, flag, runs };
    let with = without.compare(runner, launch, FlagTarget::Project(attempt.place))?;
    let without = without.runs.swap_remove(0);
    // A program that stumbles over the decoy before its work begins shows nothing about the flag,
    // unless it stumbles in the same way when the directory is missing.
    let is_telling = run.end == inside.runs[0].end
        || attempt.with_missing.output.complaint() == run.output.complaint();
    let is_same =
        with.differences.is_empty() && says_project == matches!(without.meta_cwd, MetaCwd::Right);
    Ok(if is_same && is_telling {
        FlagEffect::Ignored(Box::new(without))
    } else {
        FlagEffect::Works
    })
}

impl Reference {
    /// Makes a run, and keeps only the differences that survive repeating both sides.
    fn compare(
        &mut self,
        runner: &mut Runner,
        launch: Launch,
        flag: FlagTarget,
    ) -> Result<Compared, Error> {
        let run = runner.run(launch, flag)?;
        let mut differences = output::differences(&self.runs, &run);
        if differences.is_empty() || run.end != self.runs[0].end {
            return Ok(Compared { run, differences });
        }
        // A clock that ticked since the reference runs has also ticked for this one.
        self.runs.push(runner.run(self.launch, self.flag)?);
        differences = output::differences(&self.runs, &run);
        if !differences.is_empty() {
            let again = runner.run(launch, flag)?;
            if output::differences(&self.runs, &again).is_empty() {
                return Ok(Compared { run: again, differences: Vec::new() });
            }
        }
        Ok(Compared { run, differences })
    }
}
