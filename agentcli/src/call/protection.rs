//! What a call knows of its write protection, and how it points at that as a cause.

use super::Call;
use crate::error::Error;
use crate::output::Warning;
use crate::text::{Finder, Wording};
use serde::{Deserialize, Serialize};
use std::fmt::Write as _;

/// How programs report a write that was denied. A denied link or rename counts as crossing devices.
const DENIALS: [&str; 4] =
    ["permission denied", "(os error 13)", "cross-device link", "readonly database"];

/// What became of the protection that a call should have.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum ProtectionState {
    /// The system has none.
    Unavailable,
    Enforced {
        /// The name of the call's private temporary directory.
        temp_dir: Option<String>,
        /// The `writable` paths that do not exist, and may be meant as a file or as a directory.
        missing: Vec<String>,
    },
}

impl Call {
    /// `None` if the call was not meant to be protected.
    pub(crate) fn is_protected(&self) -> Option<bool> {
        Some(matches!(self.protected()?, ProtectionState::Enforced { .. }))
    }

    fn protected(&self) -> Option<&ProtectionState> {
        // Without the feature, nothing that asks this need be linked.
        self.protection.get().filter(|_| cfg!(feature = "write-protection"))
    }

    /// Finds a report of a denied write. `None` if the call is not protected.
    pub(crate) fn denial_finder(&self) -> Option<Finder<'_>> {
        self.is_protected()?.then(|| Finder::new(DENIALS.into()))
    }

    /// Finds a path in the call's private temporary directory, if it has one.
    pub(crate) fn temp_path_finder(&self) -> Option<Finder<'_>> {
        let ProtectionState::Enforced { temp_dir, .. } = self.protected()? else { return None };
        Some(Finder::new(vec![temp_dir.as_deref()?]))
    }

    /// As [`blame_protection`](Self::blame_protection), if `error` reports a denial or gives no reason.
    pub(crate) fn blame_protection_if_likely(&self, error: Error) -> Error {
        if self.is_protected() != Some(true) {
            return error;
        }
        if error.is_abrupt_end() || self.reports_denial(error.summary().as_bytes()) {
            return self.blame_protection(error);
        }
        error
    }

    /// Adds to the advice of `error` that write protection may be its cause.
    pub(crate) fn blame_protection(&self, error: Error) -> Error {
        let own = error.suggestion().map(|own| format!("{}. ", own.trim_end_matches('.')));
        error.with_suggestion(own.unwrap_or_default() + &self.protection_advice())
    }

    /// For a command or a child that has reported a denial, and has not failed the call with that.
    pub(crate) fn warn_of_denial(&self) {
        let advice = self.protection_advice();
        let message = format!("a denial was reported, which may be of a write. {advice}");
        self.warn_once(Warning::new("PERMISSION_DENIED", message));
    }

    pub(crate) fn warn_of_denial_in(&self, stderr: &[u8]) {
        if self.reports_denial(stderr) {
            self.warn_of_denial();
        }
    }

    fn reports_denial(&self, text: &[u8]) -> bool {
        let Some(mut finder) = self.denial_finder() else { return false };
        finder.read(text);
        finder.has_found()
    }

    fn protection_advice(&self) -> String {
        let mut advice = "This call ran under write protection, which denies a write that it was \
            not meant to make. If the command needs that path, its author can name it in `writable`"
            .to_owned();
        if self.settings.mode.wording() == Wording::Mcp {
            advice += ", or the user can start the server with --writable";
        }
        if let Some(ProtectionState::Enforced { missing, .. }) = self.protected()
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
