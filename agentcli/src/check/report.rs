//! What a check found, and the score that follows from it.

use crate::text::printable;
use serde::{Serialize, Serializer};
use std::fmt;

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

/// A way to depend on the launch directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// The program refuses the directory flag, or takes it for an operand.
    FlagMissing,
    /// The result is the same with the flag and without it.
    FlagIgnored,
    /// The flag has an effect, but the result is not what it is inside the project.
    ResultDiffers,
    /// The output names a file by a relative path.
    RelativePath,
    /// The output is not JSON with a `meta.cwd`.
    MetaCwdMissing,
    /// `meta.cwd` is relative, or another directory.
    MetaCwdWrong,
    /// The flag accepts a directory that does not exist.
    MissingDirAccepted,
    /// The program creates, changes or removes something where it was launched.
    WritesLaunchDir,
    /// The program, or a child, reads or looks for something where it was launched.
    ReadsLaunchDir,
    /// The program changes its own directory. Starting a child in another is fine.
    Chdir,
}

/// A question that a check asks. Each ends as passed, as a finding, or as not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Aspect {
    /// Is there a directory flag, with an effect?
    Flag,
    /// Is the result the same from another directory?
    SameResult,
    /// Are the paths in the output absolute?
    AbsolutePaths,
    /// Does `meta.cwd` name the project?
    MetaCwd,
    /// Is a missing directory refused?
    MissingDirectory,
    /// Is the launch directory left unchanged?
    LaunchWrites,
    /// Is the launch directory left unread? This needs `strace`.
    LaunchReads,
    /// Does the process stay in its directory? This needs `strace`.
    Chdir,
}

pub(super) enum Verdict {
    Passed,
    Failed(Finding),
    NotChecked(String),
}

impl Report {
    /// `says_where` is whether the output reveals the directory at all, if only by one path.
    pub(super) fn new(
        verdicts: Vec<(Aspect, Verdict)>,
        says_where: bool,
        command: String,
        notes: Vec<String>,
    ) -> Self {
        let (mut findings, mut not_checked, mut passed) = (Vec::new(), Vec::new(), Vec::new());
        let mut score = 3;
        for (aspect, verdict) in verdicts {
            let ceiling = match verdict {
                Verdict::Passed => 3,
                Verdict::Failed(_) if aspect == Aspect::Flag && !says_where => 0,
                Verdict::Failed(_) | Verdict::NotChecked(_) => aspect.needed_for() - 1,
            };
            score = score.min(ceiling);
            match verdict {
                Verdict::Passed => passed.push(aspect),
                Verdict::Failed(finding) => findings.push(finding),
                Verdict::NotChecked(reason) => not_checked.push(NotChecked { aspect, reason }),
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

    /// What could not be told.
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
    pub(super) fn new(
        fault: Fault,
        message: String,
        evidence: impl IntoIterator<Item = String>,
    ) -> Self {
        const MOST_EVIDENCE: usize = 10;
        let mut rest = evidence.into_iter();
        let mut evidence: Vec<String> = rest.by_ref().take(MOST_EVIDENCE).collect();
        evidence.extend(rest.next().map(|_| String::from("and more")));
        Self { fault, message, evidence, fix: fault.fix() }
    }

    pub(super) fn prefer_fix(&mut self, shorter: Option<&'static str>) {
        self.fix = shorter.unwrap_or(self.fix);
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

    /// Why it is.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl Fault {
    /// Every fault, the gravest first.
    pub const ALL: &[Self] = &[
        Self::FlagMissing,
        Self::FlagIgnored,
        Self::ResultDiffers,
        Self::RelativePath,
        Self::MetaCwdMissing,
        Self::MetaCwdWrong,
        Self::MissingDirAccepted,
        Self::WritesLaunchDir,
        Self::ReadsLaunchDir,
        Self::Chdir,
    ];

    /// The question that finds it. While that is not checked, the fault is not ruled out.
    pub fn aspect(self) -> Aspect {
        match self {
            Self::FlagMissing | Self::FlagIgnored => Aspect::Flag,
            Self::ResultDiffers => Aspect::SameResult,
            Self::RelativePath => Aspect::AbsolutePaths,
            Self::MetaCwdMissing | Self::MetaCwdWrong => Aspect::MetaCwd,
            Self::MissingDirAccepted => Aspect::MissingDirectory,
            Self::WritesLaunchDir => Aspect::LaunchWrites,
            Self::ReadsLaunchDir => Aspect::LaunchReads,
            Self::Chdir => Aspect::Chdir,
        }
    }

    /// The stable name that it has in JSON, such as `RELATIVE_PATH`.
    pub fn code(self) -> &'static str {
        match self {
            Self::FlagMissing => "FLAG_MISSING",
            Self::FlagIgnored => "FLAG_IGNORED",
            Self::ResultDiffers => "RESULT_DIFFERS",
            Self::RelativePath => "RELATIVE_PATH",
            Self::MetaCwdMissing => "META_CWD_MISSING",
            Self::MetaCwdWrong => "META_CWD_WRONG",
            Self::MissingDirAccepted => "MISSING_DIR_ACCEPTED",
            Self::WritesLaunchDir => "WRITES_LAUNCH_DIR",
            Self::ReadsLaunchDir => "READS_LAUNCH_DIR",
            Self::Chdir => "CHDIR",
        }
    }

    fn fix(self) -> &'static str {
        match self {
            Self::FlagMissing => {
                "Give every command a --cwd flag. If it has another name, check that flag instead"
            }
            Self::FlagIgnored => {
                "Resolve arguments, defaults and config against the flag's directory. If the flag \
                 has another name, check that flag instead"
            }
            Self::ResultDiffers => {
                "Resolve defaults and config against the flag's directory too, and start child \
                 processes there"
            }
            Self::RelativePath => "Make each path absolute before printing it",
            Self::MetaCwdMissing => {
                "Answer in JSON, with the directory used as meta.cwd. If an option turns JSON on, \
                 add it to the command"
            }
            Self::MetaCwdWrong => "Report the flag's directory, made absolute, as meta.cwd",
            Self::MissingDirAccepted => {
                "Check the directory before any work, and fail with a message that names it"
            }
            Self::WritesLaunchDir => {
                "Put output, logs and state under the flag's directory, or in a temporary one"
            }
            Self::ReadsLaunchDir => {
                "Join these names to the flag's directory, and start child processes there"
            }
            Self::Chdir => {
                "Keep the directory as a value: join paths to it, and give it to each child process"
            }
        }
    }
}

impl Serialize for Fault {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl Aspect {
    /// The lowest score that cannot be had unless this passes.
    fn needed_for(self) -> u8 {
        match self {
            Self::Flag | Self::SameResult | Self::AbsolutePaths | Self::MetaCwd => 2,
            Self::MissingDirectory | Self::LaunchWrites | Self::LaunchReads | Self::Chdir => 3,
        }
    }
}

impl fmt::Display for Aspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Flag => "a working directory flag",
            Self::SameResult => "the same result from another directory",
            Self::AbsolutePaths => "absolute paths in the output",
            Self::MetaCwd => "the right meta.cwd",
            Self::MissingDirectory => "refusal of a missing directory",
            Self::LaunchWrites => "no writes to the launch directory",
            Self::LaunchReads => "no reads of the launch directory",
            Self::Chdir => "no chdir",
        })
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
        self.evidence.iter().try_for_each(|line| writeln!(f, "    {}", printable(line)))?;
        write!(f, "  Fix: {}.", self.fix)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn list(
            f: &mut fmt::Formatter<'_>,
            title: &str,
            items: &[impl fmt::Display],
        ) -> fmt::Result {
            if !items.is_empty() {
                writeln!(f, "\n{title}:")?;
            }
            items.iter().try_for_each(|item| writeln!(f, "    {item}"))
        }
        writeln!(f, "Score {} of 3 for `{}`", self.score, printable(&self.command))?;
        self.findings.iter().try_for_each(|finding| writeln!(f, "\n{finding}"))?;
        list(f, "Not checked", &self.not_checked)?;
        list(f, "Passed", &self.passed)?;
        list(f, "Notes", &self.notes.iter().map(|note| printable(note)).collect::<Vec<_>>())
    }
}
