//! The directory that a program says it worked in: `meta.cwd` in its JSON.

use crate::check::dirs::CheckDirs;
use crate::check::excerpt::excerpt;
use crate::sys;
use serde_json::Value;
use std::path::{Path, PathBuf};

#[derive(PartialEq, Eq)]
pub(crate) enum ReportedCwd {
    Absent,
    /// An absolute path to the project.
    Project,
    /// Any other value, as JSON for a line of evidence.
    Wrong(String),
}

impl ReportedCwd {
    /// The last `meta.cwd` among `documents` counts. They must not have placeholders yet.
    pub(super) fn from_documents(documents: &[Value], dirs: &CheckDirs) -> Self {
        let mut values = documents.iter().map(|document| &document["meta"]["cwd"]);
        match values.rfind(|cwd| !cwd.is_null()) {
            None => Self::Absent,
            Some(cwd) if is_absolute_path_to(cwd, &dirs.project) => Self::Project,
            Some(cwd) => Self::Wrong(excerpt(&dirs.with_placeholders(&cwd.to_string()))),
        }
    }
}

/// Whether `value` is a string with an absolute path to `dir`, through symlinks or not.
pub(crate) fn is_absolute_path_to(value: &Value, dir: &Path) -> bool {
    let Some(path) = value.as_str().map(Path::new) else { return false };
    // The paths are compared as lossy text, since JSON cannot carry a name that is not UTF-8.
    path.is_absolute()
        && canonical_if_exists(path).to_string_lossy() == canonical_if_exists(dir).to_string_lossy()
}

fn canonical_if_exists(path: &Path) -> PathBuf {
    sys::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
