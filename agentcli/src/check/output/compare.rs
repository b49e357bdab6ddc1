//! How a run differs from several reference runs, beyond how those differ from each other.

use super::Facts;
use super::patterns::Fact;
use crate::check::excerpt::excerpt;
use crate::check::runner::Run;
use crate::check::workspace::{DECOY, EMPTY, PROJECT};

/// Each is a line of evidence.
pub(in crate::check) fn differences(references: &[Run], run: &Run) -> Vec<String> {
    let usual = &references[0];
    if references.iter().all(|reference| reference.end != run.end) {
        let (inside, elsewhere) = (usual.end, run.ending());
        return vec![format!("inside the project it {inside}; from elsewhere it {elsewhere}")];
    }
    let changes: Vec<_> = references.iter().map(|run| &run.project_changes).collect();
    // A file that lands in the launch directory instead is a finding of its own.
    let mut found = between(&changes, &run.project_changes, &run.displaced_changes);
    if usual.output.stdout != run.output.stdout || usual.output.text != run.output.text {
        let printed: Vec<_> = references.iter().map(Run::facts).collect();
        found.extend(between(&printed, run.facts(), &Facts::default()));
    }
    found
}

/// Whether there is output, but none of it is steady enough to compare.
pub(in crate::check) fn is_all_volatile(references: &[Run]) -> bool {
    let (first, rest) = (&references[0], &references[1..]);
    if rest.iter().all(|run| run.output.stdout == first.output.stdout) {
        return false;
    }
    let is_steady = |place| rest.iter().all(|run| run.facts().0.contains_key(place));
    !first.facts().0.is_empty() && !first.facts().0.keys().any(is_steady)
}

fn between(references: &[&Facts], actual: &Facts, excused: &Facts) -> Vec<String> {
    let at = |place: &str| -> Vec<&Fact> {
        references.iter().filter_map(|facts| facts.0.get(place)).collect()
    };
    let mut places = references.iter().flat_map(|facts| facts.0.keys());
    let places_are_steady = places.all(|place| at(place).len() == references.len());

    let mut found = Vec::new();
    for (place, expected) in &references[0].0 {
        let all = at(place);
        match actual.0.get(place) {
            _ if all.len() < references.len() || excused.0.contains_key(place) => {}
            None => found.push(format!("only inside the project: {}", excerpt(&expected.example))),
            Some(fact) => found.extend(changed(place, &all, fact)),
        }
    }
    for (_, fact) in actual.0.iter().filter(|(place, _)| at(place).is_empty()) {
        // As in make's "Entering directory": the program only acknowledges the flag.
        let is_echo = fact.example.split(PROJECT).skip(1).any(|after| !after.starts_with('/'));
        let is_new_leak = names_launch_dir(&fact.example)
            && !references[0].0.values().any(|fact| names_launch_dir(&fact.example));
        if is_new_leak || places_are_steady && !is_echo {
            found.push(format!("only from elsewhere: {}", excerpt(&fact.example)));
        }
    }
    found
}

fn changed(place: &str, references: &[&Fact], actual: &Fact) -> Option<String> {
    let expected = references[0];
    let mut columns = expected.columns.iter().zip(&actual.columns).enumerate();
    let is_steady = |column| {
        references.iter().all(|other| other.columns.get(column) == expected.columns.get(column))
    };
    // Even a volatile value should not lead into the launch directory.
    let leaks = |values: &[String]| values.iter().any(|value| names_launch_dir(value));
    let (_, (inside, elsewhere)) = columns.find(|(column, (inside, elsewhere))| {
        inside != elsewhere && (is_steady(*column) || leaks(elsewhere) && !leaks(inside))
    })?;
    let only = |these: &[String], those: &[String]| match these
        .iter()
        .find(|value| those.binary_search(value).is_err())
    {
        Some(value) => excerpt(value),
        None => format!("{} in all", these.len()),
    };
    let (inside, elsewhere) = (only(inside, elsewhere), only(elsewhere, inside));
    Some(format!("{}: {inside} inside the project, {elsewhere} from elsewhere", excerpt(place)))
}

fn names_launch_dir(text: &str) -> bool {
    text.contains(DECOY) || text.contains(EMPTY)
}
