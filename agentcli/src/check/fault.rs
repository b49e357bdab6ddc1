//! The questions that a check asks, and the faults that it can find.

use serde::{Serialize, Serializer};
use std::fmt;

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

    /// The question that finds the fault. While it is not checked, the fault is not ruled out.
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

    /// The advice for a program whose framework has no shorter fix.
    pub(super) fn general_fix(self) -> &'static str {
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
    /// The highest score that a program can get if this aspect has not passed.
    pub(super) fn max_score_unless_passed(self) -> u8 {
        match self {
            Self::Flag | Self::SameResult | Self::AbsolutePaths | Self::MetaCwd => 1,
            Self::MissingDirectory | Self::LaunchWrites | Self::LaunchReads | Self::Chdir => 2,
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
