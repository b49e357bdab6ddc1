//! What a call knows of its write protection, and how it names that as the likely cause of an error.

use super::Call;
use crate::error::{Code, Error};
use crate::output::Warning;
use crate::text::{PhraseFinder, Wording};
use serde::{Deserialize, Serialize};
use std::fmt::Write as _;

/// How programs report a write that was denied. A denied link or rename counts as crossing devices.
const DENIALS: [&str; 4] =
    ["permission denied", "(os error 13)", "cross-device link", "readonly database"];

/// What became of the protection that a call should have.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum ProtectionState {
    /// The system cannot protect a call.
    Unavailable,
    Enforced {
        /// The name of the call's private temporary directory.
        temp_dir: Option<String>,
        /// The `writable` paths that do not exist, and may be meant as a file or as a directory.
        missing: Vec<String>,
    },
}

impl ProtectionState {
    pub(crate) fn is_enforced(&self) -> bool {
        matches!(self, Self::Enforced { .. })
    }
}

impl Call {
    /// `None` if the call was not meant to be protected.
    pub(crate) fn protection(&self) -> Option<&ProtectionState> {
        // This lets a program without the feature link none of the code that follows from it.
        if cfg!(feature = "write-protection") { self.protection.get() } else { None }
    }

    fn is_protected(&self) -> bool {
        self.protection().is_some_and(ProtectionState::is_enforced)
    }

    /// Finds a report of a denied write. `None` if the call is not protected.
    pub(crate) fn denial_finder(&self) -> Option<PhraseFinder<'_>> {
        if self.is_protected() { Some(PhraseFinder::new(DENIALS.into())) } else { None }
    }

    /// Finds a path in the call's private temporary directory, if it has one.
    pub(crate) fn temp_path_finder(&self) -> Option<PhraseFinder<'_>> {
        let ProtectionState::Enforced { temp_dir, .. } = self.protection()? else { return None };
        Some(PhraseFinder::new(vec![temp_dir.as_deref()?]))
    }

    /// As [`blame_protection`](Self::blame_protection), if `error` reports a denial or gives no reason.
    pub(crate) fn blame_protection_if_likely(&self, error: Error) -> Error {
        if !self.is_protected() {
            return error;
        }
        if error.is_abrupt_end() || self.reports_denial(error.summary().as_bytes()) {
            return self.blame_protection(error);
        }
        error
    }

    /// Adds to the advice of `error` that write protection may be its cause.
    pub(crate) fn blame_protection(&self, error: Error) -> Error {
        let advice = self.protection_advice();
        let advice = match error.suggestion() {
            Some(earlier) => format!("{}. {advice}", earlier.trim_end_matches('.')),
            None => advice,
        };
        error.with_suggestion(advice)
    }

    /// For a command or a child that has reported a denial, though the call has not failed.
    pub(crate) fn warn_of_denial(&self) {
        let advice = self.protection_advice();
        let message = format!("a denial was reported, which may be of a write. {advice}");
        self.warn_once(Warning::new(Code::PermissionDenied, message));
    }

    pub(crate) fn warn_of_denial_in(&self, stderr: &[u8]) {
        if self.reports_denial(stderr) {
            self.warn_of_denial();
        }
    }

    fn reports_denial(&self, text: &[u8]) -> bool {
        let Some(mut finder) = self.denial_finder() else { return false };
        finder.search(text);
        finder.has_found()
    }

    fn protection_advice(&self) -> String {
        let mut advice = "This call ran under write protection, which denies a write that it was \
            not meant to make. If the command needs that path, its author can name it in `writable`"
            .to_owned();
        if self.settings.mode.wording() == Wording::Mcp {
            advice += ", or the user can start the server with --writable";
        }
        if let Some(ProtectionState::Enforced { missing, .. }) = self.protection()
            && !missing.is_empty()
        {
            let _ = write!(
                advice,
                ". It names `{}` already, but what does not exist cannot be allowed. To have it \
                 made, end a directory with `/`, and name a file in `writable_files`",
                missing.join("` and `")
            );
        }
        advice
    }
}
