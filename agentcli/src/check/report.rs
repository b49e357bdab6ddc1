//! What a check found, and the score that follows from it.

use super::fault::{Aspect, Fault};
use crate::text::printable;
use serde::Serialize;
use std::fmt;

const FULL_SCORE: u8 = 3;
const MAX_EVIDENCE_LINES: usize = 10;

/// The result of a [`Check`](super::Check). `Display` gives it as text for people.
///
/// In its strings, `<project>`, `<decoy>`, `<empty>` and `<missing>` stand for the directories of
/// the check.
///
/// ```no_run
/// use agentcli::check::{Check, Fault};
///
/// let report = Check::new("/project", "make").flag("-C").run()?;
/// if report.findings().iter().any(|finding| finding.fault() == Fault::WritesLaunchDir) {
///     eprintln!("{report}");
/// }
/// # Ok::<(), agentcli::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    score: u8,
    findings: Vec<Finding>,
    not_checked: Vec<NotChecked>,
    passed: Vec<Aspect>,
    command: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

/// One fault, how it showed, and what to do about it.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    #[serde(rename = "code")]
    fault: Fault,
    message: String,
    evidence: Vec<String>,
    fix: &'static str,
}

/// Something that the check could not tell, and that has therefore not passed.
#[derive(Clone, Debug, Serialize)]
pub struct NotChecked {
    #[serde(rename = "check")]
    aspect: Aspect,
    reason: String,
}

/// The answer to the question that one [`Aspect`] asks.
pub(super) enum AspectVerdict {
    Passed,
    Failed(Finding),
    /// The check could not tell, for this reason.
    NotChecked(String),
}

impl Report {
    /// `output_shows_directory` says whether the program's output reveals which directory it used,
    /// if only by one absolute path.
    pub(super) fn new(
        verdicts: Vec<(Aspect, AspectVerdict)>,
        output_shows_directory: bool,
        command: String,
        notes: Vec<String>,
    ) -> Self {
        let mut score = FULL_SCORE;
        let mut findings = Vec::new();
        let mut not_checked = Vec::new();
        let mut passed = Vec::new();
        for (aspect, verdict) in verdicts {
            match verdict {
                AspectVerdict::Passed => passed.push(aspect),
                AspectVerdict::Failed(finding) => {
                    score = score.min(aspect.max_score_unless_passed());
                    if aspect == Aspect::Flag && !output_shows_directory {
                        score = 0;
                    }
                    findings.push(finding);
                }
                AspectVerdict::NotChecked(reason) => {
                    score = score.min(aspect.max_score_unless_passed());
                    not_checked.push(NotChecked { aspect, reason });
                }
            }
        }
        Self { score, findings, not_checked, passed, command, notes }
    }

    /// From 0 to 3. A score counts only what has passed, so without `strace` it is at most 2.
    ///
    /// | Score | Meaning |
    /// |---|---|
    /// | 3 | Everything passed |
    /// | 2 | The flag works, the result is the same, paths are absolute and `meta.cwd` is right |
    /// | 1 | The flag works, or the output at least shows which directory was used |
    /// | 0 | Neither |
    pub fn score(&self) -> u8 {
        self.score
    }

    /// The faults, the gravest first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The questions that the check could not answer.
    pub fn not_checked(&self) -> &[NotChecked] {
        &self.not_checked
    }

    /// What was checked and found right.
    pub fn passed(&self) -> &[Aspect] {
        &self.passed
    }

    /// The run from the decoy as a shell command, with the flag where it worked best.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// Where the copy fell short of the project, or could not protect it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

impl Finding {
    pub(super) fn new(fault: Fault, message: String, mut evidence: Vec<String>) -> Self {
        if evidence.len() > MAX_EVIDENCE_LINES {
            evidence.truncate(MAX_EVIDENCE_LINES);
            evidence.push(String::from("and more"));
        }
        Self { fault, message, evidence, fix: fault.general_fix() }
    }

    pub(super) fn set_fix(&mut self, fix: &'static str) {
        self.fix = fix;
    }

    /// What kind of fault it is.
    pub fn fault(&self) -> Fault {
        self.fault
    }

    /// The fault, in a sentence.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What was seen: at least one line.
    pub fn evidence(&self) -> &[String] {
        &self.evidence
    }

    /// What the program's author should do.
    pub fn fix(&self) -> &str {
        self.fix
    }
}

impl NotChecked {
    /// The question that is still open.
    pub fn aspect(&self) -> Aspect {
        self.aspect
    }

    /// Why the question is still open.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl fmt::Display for NotChecked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.aspect, printable(&self.reason))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}: {}", self.fault.code(), printable(&self.message))?;
        for line in &self.evidence {
            writeln!(f, "    {}", printable(line))?;
        }
        write!(f, "  Fix: {}.", self.fix)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Score {} of {FULL_SCORE} for `{}`", self.score, printable(&self.command))?;
        for finding in &self.findings {
            writeln!(f, "\n{finding}")?;
        }
        write_section(f, "Not checked", &self.not_checked)?;
        write_section(f, "Passed", &self.passed)?;
        let notes: Vec<String> = self.notes.iter().map(|note| printable(note)).collect();
        write_section(f, "Notes", &notes)
    }
}

fn write_section(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    items: &[impl fmt::Display],
) -> fmt::Result {
    if items.is_empty() {
        return Ok(());
    }
    writeln!(f, "\n{title}:")?;
    for item in items {
        writeln!(f, "    {item}")?;
    }
    Ok(())
}
