//! The paths of the directories that a check uses, and their placeholders in a report.
//!
//! ```text
//! temp_root/
//!   copy/NAME/            the copy of the project           <project>
//!   launch/               the launch area
//!     from/decoy/         the project's names, other files  <decoy>
//!     from/empty/         nothing                           <empty>
//!   above/DEPTH/          mirrors of what is above the project
//!   strace.log            the trace of the last run
//!   no-such-directory     never created                     <missing>
//! ```

use crate::error::{Error, Exit};
use crate::sys;
use std::path::{Path, PathBuf};

// A report has placeholders, since the temporary directories are gone by the time it is read.
pub(super) const PROJECT_PLACEHOLDER: &str = "<project>";
pub(super) const DECOY_PLACEHOLDER: &str = "<decoy>";
pub(super) const EMPTY_PLACEHOLDER: &str = "<empty>";
const DECOY_PARENT_PLACEHOLDER: &str = "<decoy>/..";
const MISSING_PLACEHOLDER: &str = "<missing>";

/// The directory that the program is started in.
#[derive(Clone, Copy)]
pub(super) enum LaunchFrom {
    Project,
    /// A directory that has the project's file names, but other contents.
    Decoy,
    Empty,
}

/// All of these paths are canonical.
#[derive(Clone)]
pub(super) struct CheckDirs {
    /// The user's real project.
    pub(super) original: PathBuf,
    /// The directory that the program works on: the copy, or the original in a check in place.
    pub(super) project: PathBuf,
    /// The check's temporary directory, which may lie inside the original.
    pub(super) temp_root: PathBuf,
}

impl CheckDirs {
    pub(super) fn in_place(original: PathBuf, temp_root: PathBuf) -> Self {
        Self { project: original.clone(), original, temp_root }
    }

    pub(super) fn with_copy(original: PathBuf, temp_root: PathBuf) -> Self {
        // The copy keeps the project's name, which some tools use.
        let name = original.file_name().unwrap_or("project".as_ref());
        let project = temp_root.join("copy").join(name);
        Self { original, project, temp_root }
    }

    /// A path at which there is nothing, unless the program creates it.
    pub(super) fn missing(&self) -> PathBuf {
        self.temp_root.join("no-such-directory")
    }

    /// The directory that holds the decoy and the empty directory. A program has no reason to know
    /// of any path in it, except by way of its launch directory.
    pub(super) fn launch_area(&self) -> PathBuf {
        self.temp_root.join("launch")
    }

    pub(super) fn launch_dir(&self, from: LaunchFrom) -> PathBuf {
        match from {
            LaunchFrom::Project => self.project.clone(),
            LaunchFrom::Decoy => self.decoy_parent().join("decoy"),
            LaunchFrom::Empty => self.decoy_parent().join("empty"),
        }
    }

    /// The decoy lies deeper than the copy, so that no relative path reaches the project from both.
    fn decoy_parent(&self) -> PathBuf {
        self.launch_area().join("from")
    }

    /// Whether `resolved`, a path without symlinks, is the real project or a part of it.
    pub(super) fn is_in_original(&self, resolved: &Path) -> bool {
        resolved.starts_with(&self.original) && !resolved.starts_with(&self.temp_root)
    }

    /// Whether `resolved`, a path without symlinks, is a directory above the real project.
    pub(super) fn is_above_original(&self, resolved: &Path) -> bool {
        self.original.starts_with(resolved) && resolved != self.original
    }

    /// `text` with the path of each directory replaced by its placeholder.
    pub(super) fn with_placeholders(&self, text: &str) -> String {
        // The project comes last, since in a check in place the others may lie inside it.
        let placeholders = [
            (self.launch_dir(LaunchFrom::Decoy), DECOY_PLACEHOLDER),
            (self.launch_dir(LaunchFrom::Empty), EMPTY_PLACEHOLDER),
            (self.decoy_parent(), DECOY_PARENT_PLACEHOLDER),
            (self.missing(), MISSING_PLACEHOLDER),
            (self.project.clone(), PROJECT_PLACEHOLDER),
        ];
        let mut text = text.to_owned();
        for (dir, placeholder) in placeholders {
            // If the project is `/`, replacing it would garble every path.
            let is_root = dir.parent().is_none();
            let dir = dir.to_string_lossy();
            if !is_root && text.contains(&*dir) {
                text = text.replace(&*dir, placeholder);
            }
        }
        text
    }
}

/// The canonical path of the project directory that the user named.
pub(super) fn canonical_project(path: &Path) -> Result<PathBuf, Error> {
    let reason = match sys::canonicalize(path) {
        Ok(dir) if dir.is_dir() => return Ok(dir),
        Ok(_) => String::from("it is not a directory"),
        Err(cause) => cause.to_string(),
    };
    let message = format!("cannot work in {}: {reason}", path.display());
    Err(Error::new(Exit::NotFound, "PROJECT_NOT_FOUND", message)
        .with_suggestion("Name a directory that exists"))
}
