//! Something that the caller should know of a result that is right all the same.

use super::Secrets;
use crate::error::{Code, Error};
use crate::paths::{SearchResult, SkippedMatch};
use crate::text::Wording;
use crate::text::json::{self, Json, OrderedObject};
use serde::{Deserialize, Serialize};
use std::fmt::Write as _;
use std::path::Path;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Warning {
    pub(crate) code: Code,
    pub(crate) message: String,
    /// A JSON object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) context: Option<Json>,
}

impl Warning {
    pub(crate) fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), context: None }
    }

    pub(crate) fn with_context(self, context: &impl Serialize) -> Self {
        Self { context: Some(json::serialize(context)), ..self }
    }

    pub(crate) fn redact(&mut self, secrets: &Secrets) {
        secrets.redact(&mut self.message);
        if let Some(context) = &mut self.context {
            secrets.redact_json(context);
        }
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        json::to_line(self) == json::to_line(other)
    }

    /// What `error` says, for a call that should not fail of it.
    pub(crate) fn from_error(error: &Error) -> Self {
        let mut context = Vec::new();
        for (key, value) in error.context() {
            if let Ok((json, _)) = value.finish(None) {
                context.push((key.as_str(), json));
            }
        }
        Self::new(error.typed_code().clone(), error.to_string())
            .with_context(&OrderedObject(context))
    }

    pub(crate) fn other_project(path: &Path, project: &Path, wording: Wording) -> Self {
        let message = format!(
            "{} is in another project than the one that this call worked in; to work there, pass {}",
            path.display(),
            wording.cwd_argument(project),
        );
        Self::new(Code::OtherProject, message)
            .with_paths(&[("path", path), ("project_root", project)])
    }

    pub(crate) fn other_checkout(path: &Path, checkout: &Path, wording: Wording) -> Self {
        let message = format!(
            "{} is in another checkout of this repository, not in the one that this call worked \
             in; to work there, pass {}",
            path.display(),
            wording.cwd_argument(checkout),
        );
        Self::new(Code::OtherCheckout, message)
            .with_paths(&[("path", path), ("checkout", checkout)])
    }

    /// `None` unless `search` has passed over a match.
    pub(crate) fn of_skipped_match(search: &SearchResult) -> Option<Self> {
        let warning = match search.skipped.as_ref()? {
            SkippedMatch::InOuterCheckout { path, checkout } => {
                let message = format!(
                    "{} is in the checkout around this one, so it was not used; if it is needed, \
                     copy it into this one",
                    path.display()
                );
                Self::new(Code::OtherCheckout, message)
                    .with_paths(&[("path", path), ("checkout", checkout)])
            }
            SkippedMatch::OwnedByOtherUser { path } => {
                let message = format!(
                    "{} belongs to another user, in a directory that anyone may write to, so it \
                     was not used",
                    path.display()
                );
                Self::new(Code::OtherOwner, message).with_paths(&[("path", path)])
            }
        };
        Some(warning)
    }

    /// `who` has ended, and has left a process that holds its stdout or stderr.
    pub(crate) fn output_still_open(who: &str) -> Self {
        let message = format!(
            "{who} has ended, but a process that it started still has its output open. What that \
             prints from now on is not collected; if it is needed, send it to a file"
        );
        Self::new(Code::OutputStillOpen, message)
    }

    pub(crate) fn not_utf8(path: &Path) -> Self {
        let mut hex = String::new();
        for byte in path.as_os_str().as_encoded_bytes() {
            let _ = write!(hex, "{byte:02x}");
        }
        let path = path.to_string_lossy();
        let message = format!("a path is not UTF-8, so it is shown inexactly: {path}");
        Self::new(Code::PathNotUtf8, message)
            .with_context(&OrderedObject(vec![("path", &*path), ("bytes_hex", &hex)]))
    }

    fn with_paths(self, paths: &[(&str, &Path)]) -> Self {
        let members = paths.iter().map(|(key, path)| (*key, path.to_string_lossy()));
        self.with_context(&OrderedObject(members.collect()))
    }
}
