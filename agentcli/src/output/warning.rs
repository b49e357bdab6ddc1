//! Something that the caller should know, though the call did not fail of it.

use super::Secrets;
use crate::error::Error;
use crate::paths::serialize::Deferred;
use crate::paths::{Search, Skipped};
use crate::text::json::{self, Json, Object};
use crate::text::{Wording, upper_snake};
use serde::{Deserialize, Serialize};
use std::fmt::Write as _;
use std::path::Path;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Warning {
    pub(crate) code: String,
    pub(crate) message: String,
    /// An object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) context: Option<Json>,
}

impl Warning {
    pub(crate) fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: upper_snake(code), message: message.into(), context: None }
    }

    pub(crate) fn with_context(self, context: &impl Serialize) -> Self {
        Self { context: Some(json::of(context)), ..self }
    }

    pub(crate) fn redact(&mut self, secrets: &Secrets) {
        secrets.redact(&mut self.message);
        self.context.iter_mut().for_each(|context| secrets.redact_json(context));
    }

    /// What `error` says, where that is no reason for the call to fail.
    pub(crate) fn from_error(error: &Error) -> Self {
        let fact =
            |(key, value): &(String, Deferred)| Some((key.clone(), value.finish(None).ok()?.0));
        let facts = Object(error.context().iter().filter_map(fact).collect());
        Self::new(error.code(), error.to_string()).with_context(&facts)
    }

    pub(crate) fn other_project(path: &Path, project: &Path, wording: Wording) -> Self {
        let flag = wording.naming_base(project);
        let (path, project) = (path.to_string_lossy(), project.to_string_lossy());
        let message = format!(
            "{path} is in another project than the one that this call worked in; to work there, pass {flag}"
        );
        Self::new("OTHER_PROJECT", message)
            .with_context(&Object(vec![("path", &*path), ("project_root", &*project)]))
    }

    pub(crate) fn other_checkout(path: &Path, checkout: &Path, wording: Wording) -> Self {
        let flag = wording.naming_base(checkout);
        let remark = format!(
            "is in another checkout of this repository, not in the one that this call worked in; to work there, pass {flag}"
        );
        Self::in_checkout(path, checkout, &remark)
    }

    /// Of a match that `search` has passed over, if it has.
    pub(crate) fn of_skipped_match(search: &Search) -> Option<Self> {
        Some(match search.skipped.as_ref()? {
            Skipped::InOuterCheckout { path, checkout } => Self::in_checkout(
                path,
                checkout,
                "is in the checkout around this one, so it was not used; if it is needed, copy it into this one",
            ),
            Skipped::OfOtherOwner { path } => {
                let path = path.to_string_lossy();
                let message = format!(
                    "{path} belongs to another user, in a directory that anyone may write to, so it was not used"
                );
                Self::new("OTHER_OWNER", message).with_context(&Object(vec![("path", &*path)]))
            }
        })
    }

    fn in_checkout(path: &Path, checkout: &Path, remark: &str) -> Self {
        let (path, checkout) = (path.to_string_lossy(), checkout.to_string_lossy());
        Self::new("OTHER_CHECKOUT", format!("{path} {remark}"))
            .with_context(&Object(vec![("path", &*path), ("checkout", &*checkout)]))
    }

    /// `who` has ended, and left a process that holds its stdout or stderr.
    pub(crate) fn output_still_open(who: &str) -> Self {
        let message = format!(
            "{who} has ended, but a process that it started still has its output open. What that \
             prints from now on is not collected; if it is needed, send it to a file"
        );
        Self::new("OUTPUT_STILL_OPEN", message)
    }

    /// Whether both say the same.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        (&self.code, &self.message) == (&other.code, &other.message)
    }

    pub(crate) fn not_utf8(path: &Path) -> Self {
        let mut hex = String::new();
        for byte in path.as_os_str().as_encoded_bytes() {
            let _ = write!(hex, "{byte:02x}");
        }
        let path = path.to_string_lossy();
        Self::new("PATH_NOT_UTF8", format!("a path is not UTF-8, so it is shown inexactly: {path}"))
            .with_context(&Object(vec![("path", &*path), ("bytes_hex", &hex)]))
    }
}
