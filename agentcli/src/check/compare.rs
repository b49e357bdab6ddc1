//! How a run differs from several reference runs, beyond how those differ from each other.
//!
//! What is the same in all reference runs is called stable here, and the rest is volatile.

use super::dirs::{DECOY_PLACEHOLDER, EMPTY_PLACEHOLDER, PROJECT_PLACEHOLDER};
use super::excerpt::excerpt;
use super::output::{PatternMatches, PatternTable};
use super::run_record::RunRecord;

/// A line of evidence for each way in which `run` differs from `references`, which is not empty.
pub(super) fn differences(references: &[RunRecord], run: &RunRecord) -> Vec<String> {
    let first = &references[0];
    if references.iter().all(|reference| reference.exit != run.exit) {
        return vec![format!(
            "inside the project it {}; from elsewhere it {}",
            first.exit,
            run.exit_with_reason()
        )];
    }

    // A file that lands in the launch directory instead of the project is a finding of its own.
    let changes = ReferenceTables(references.iter().map(|run| &run.project_changes).collect());
    let mut evidence = changes.differences(&run.project_changes, &run.launch_dir_changes);

    if !first.output.has_same_text_as(&run.output) {
        let outputs = ReferenceTables(references.iter().map(RunRecord::output_patterns).collect());
        evidence.extend(outputs.differences(run.output_patterns(), &PatternTable::default()));
    }
    evidence
}

/// Whether the `references` have output, but none of it is stable enough to compare.
pub(super) fn is_output_all_volatile(references: &[RunRecord]) -> bool {
    let first = &references[0];
    if references.iter().all(|run| run.output.stdout == first.output.stdout) {
        return false;
    }
    let outputs = ReferenceTables(references.iter().map(RunRecord::output_patterns).collect());
    let first_table = first.output_patterns();
    !first_table.is_empty() && !first_table.patterns().any(|pattern| outputs.all_have(pattern))
}

/// One table from each reference run. There is at least one.
struct ReferenceTables<'a>(Vec<&'a PatternTable>);

impl ReferenceTables<'_> {
    /// The patterns in `excused` may be absent from `actual`, or have other values there.
    fn differences(&self, actual: &PatternTable, excused: &PatternTable) -> Vec<String> {
        let mut evidence = self.missing_or_changed(actual, excused);
        evidence.extend(self.added(actual));
        evidence
    }

    fn missing_or_changed(&self, actual: &PatternTable, excused: &PatternTable) -> Vec<String> {
        let mut evidence = Vec::new();
        for (pattern, expected) in self.0[0].iter() {
            if !self.all_have(pattern) || excused.contains(pattern) {
                continue;
            }
            let Some(matches) = actual.get(pattern) else {
                evidence.push(format!("only inside the project: {}", excerpt(&expected.example)));
                continue;
            };
            if let Some(change) = self.changed_value(pattern, expected, matches) {
                evidence.push(change);
            }
        }
        evidence
    }

    /// Describes the first column of `pattern` whose values differ, unless it is merely volatile.
    fn changed_value(
        &self,
        pattern: &str,
        expected: &PatternMatches,
        actual: &PatternMatches,
    ) -> Option<String> {
        let columns = expected.columns.iter().zip(&actual.columns);
        for (column, (inside, elsewhere)) in columns.enumerate() {
            if inside == elsewhere {
                continue;
            }
            let is_stable = self.all_have_values(pattern, column, inside);
            // Even a volatile value should not lead into the launch directory.
            let leaks_launch_dir = elsewhere.iter().any(|value| names_launch_dir(value))
                && !inside.iter().any(|value| names_launch_dir(value));
            if is_stable || leaks_launch_dir {
                return Some(format!(
                    "{}: {} inside the project, {} from elsewhere",
                    excerpt(pattern),
                    distinguishing_value(inside, elsewhere),
                    distinguishing_value(elsewhere, inside)
                ));
            }
        }
        None
    }

    fn added(&self, actual: &PatternTable) -> Vec<String> {
        // If the references do not agree on their patterns, one more pattern proves nothing.
        let patterns_are_stable =
            self.0.iter().flat_map(|table| table.patterns()).all(|pattern| self.all_have(pattern));
        let reference_names_launch_dir =
            self.0[0].iter().any(|(_, matches)| names_launch_dir(&matches.example));

        let mut evidence = Vec::new();
        for (pattern, PatternMatches { example, .. }) in actual.iter() {
            if self.0.iter().any(|table| table.contains(pattern)) {
                continue;
            }
            let leaks_launch_dir = names_launch_dir(example) && !reference_names_launch_dir;
            let is_unexpected = patterns_are_stable && !only_acknowledges_flag(example);
            if leaks_launch_dir || is_unexpected {
                evidence.push(format!("only from elsewhere: {}", excerpt(example)));
            }
        }
        evidence
    }

    fn all_have(&self, pattern: &str) -> bool {
        self.0.iter().all(|table| table.contains(pattern))
    }

    fn all_have_values(&self, pattern: &str, column: usize, values: &[String]) -> bool {
        self.0.iter().all(|table| {
            let found = table.get(pattern).and_then(|matches| matches.columns.get(column));
            found.is_some_and(|found| found == values)
        })
    }
}

/// One of `values` that the sorted `others` lack, or else the number of `values`.
fn distinguishing_value(values: &[String], others: &[String]) -> String {
    match values.iter().find(|value| others.binary_search(value).is_err()) {
        Some(value) => excerpt(value),
        None => format!("{} in all", values.len()),
    }
}

/// Whether `text` names the project directory itself, as make's "Entering directory" does.
fn only_acknowledges_flag(text: &str) -> bool {
    text.split(PROJECT_PLACEHOLDER).skip(1).any(|after| !after.starts_with('/'))
}

fn names_launch_dir(text: &str) -> bool {
    text.contains(DECOY_PLACEHOLDER) || text.contains(EMPTY_PLACEHOLDER)
}
