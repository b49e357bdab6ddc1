//! The codes of errors and warnings, which callers branch on.
//!
//! Each code of the framework's is listed in docs/envelope.md. One that an author's command can end
//! with is also listed under its exit, in `describe/manifest/framework_codes.rs`. Tests check both.

use crate::text::to_upper_snake;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

/// Declares [`Code`] and its conversions to and from text, so that each code is written once.
macro_rules! codes {
    ($($variant:ident => $name:literal,)*) => {
        #[derive(Clone, PartialEq, Eq)]
        pub(crate) enum Code {
            $($variant,)*
            /// One that the program's author has chosen.
            Custom(String),
        }

        impl Code {
            fn from_name(name: String) -> Self {
                match name.as_str() {
                    $($name => Self::$variant,)*
                    _ => Self::Custom(name),
                }
            }

            pub(crate) const fn name(&self) -> &str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Custom(name) => name.as_str(),
                }
            }
        }
    };
}

codes! {
    // Refusals, which come before any change. See `refusals.rs`.
    ArgError => "ARG_ERROR",
    AttestationMismatch => "ATTESTATION_MISMATCH",
    ConfirmationRequired => "CONFIRMATION_REQUIRED",
    CwdRequired => "CWD_REQUIRED",
    Declined => "DECLINED",
    ListChanged => "LIST_CHANGED",
    NoProjectRoot => "NO_PROJECT_ROOT",
    OtherCheckout => "OTHER_CHECKOUT",
    PersonRequired => "PERSON_REQUIRED",
    PreviewChanged => "PREVIEW_CHANGED",
    StaleWorktree => "STALE_WORKTREE",
    StreamingNotSupported => "STREAMING_NOT_SUPPORTED",

    // Failures to start or finish a command. See `run_failures.rs`.
    Cancelled => "CANCELLED",
    CommandFailed => "COMMAND_FAILED",
    ConfigInvalid => "CONFIG_INVALID",
    Crashed => "CRASHED",
    CwdChanged => "CWD_CHANGED",
    EnoughItems => "ENOUGH_ITEMS",
    ExitedEarly => "EXITED_EARLY",
    GeneralError => "GENERAL_ERROR",
    NotWatched => "NOT_WATCHED",
    OutputLimit => "OUTPUT_LIMIT",
    Panic => "PANIC",
    PathInLaunchDir => "PATH_IN_LAUNCH_DIR",
    PathInProjectRoot => "PATH_IN_PROJECT_ROOT",
    Timeout => "TIMEOUT",
    WorkerNotStarted => "WORKER_NOT_STARTED",

    // Errors of the built-in commands.
    NoSchema => "NO_SCHEMA",
    ServerBusy => "SERVER_BUSY",
    SkillDiffers => "SKILL_DIFFERS",
    SkillNotInstalled => "SKILL_NOT_INSTALLED",
    SkillStale => "SKILL_STALE",

    // Warnings. A few of the codes above can be warnings too.
    NotSerialized => "NOT_SERIALIZED",
    NumberNotFinite => "NUMBER_NOT_FINITE",
    OtherOwner => "OTHER_OWNER",
    OtherProject => "OTHER_PROJECT",
    OutputNotSaved => "OUTPUT_NOT_SAVED",
    OutputNotShown => "OUTPUT_NOT_SHOWN",
    OutputNotUtf8 => "OUTPUT_NOT_UTF8",
    OutputStillOpen => "OUTPUT_STILL_OPEN",
    OutputTruncated => "OUTPUT_TRUNCATED",
    PathNotUtf8 => "PATH_NOT_UTF8",
    PermissionDenied => "PERMISSION_DENIED",
    ResultOffSchema => "RESULT_OFF_SCHEMA",
    StillRunning => "STILL_RUNNING",
    UnknownField => "UNKNOWN_FIELD",
    WarningsOmitted => "WARNINGS_OMITTED",
}

impl Code {
    /// The code that an author has written as `text`, in any case.
    pub(crate) fn from_author(text: &str) -> Self {
        Self::from_name(to_upper_snake(text))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from_name)
    }
}
