//! A relative path in a result is taken from the base. This notices one that was meant otherwise.

use super::{Call, Danger};
use crate::error::Error;
use crate::output::Warning;
use crate::paths::serialize::EncodingNotes;
use crate::paths::{self, entry_exists};
use std::path::{Path, PathBuf};

impl Call {
    /// Fails if one of a result's relative `paths` exists only when it is taken from elsewhere.
    pub(crate) fn check_relative_paths(&self, paths: &[PathBuf]) -> Result<(), Error> {
        let Some(base) = self.base() else { return Ok(()) };
        for path in paths {
            if !self.may_look_up() {
                break;
            }
            if entry_exists(&base.join(path)) {
                continue;
            }
            // This looks from the process's own directory, which need not be the base.
            if entry_exists(path) {
                return Err(Error::path_in_launch_dir(path));
            }
            let Some(root) = self.root_that_has(base, path) else { continue };
            let error = Error::path_in_project_root(path, &root, self.settings.mode.wording());
            if self.settings.danger == Danger::Safe {
                return Err(error);
            }
            // Any other command may have removed the file, or be about to make it.
            self.warn_once(Warning::from_error(&error));
        }
        Ok(())
    }

    /// Counts one look at the disk. A call has only a few, or a long result would be slow.
    fn may_look_up(&self) -> bool {
        let mut notes = self.notes();
        notes.paths_looked_up += 1;
        notes.paths_looked_up <= EncodingNotes::MOST_RELATIVE
    }

    fn root_that_has(&self, base: &Path, path: &Path) -> Option<PathBuf> {
        // git names files from the top of the repository, whatever the author's markers are.
        let repository = paths::find_project_root(base, &[".git"]).dir;
        let mut roots = self.settings.project_root.clone().into_iter().chain(repository);
        roots.find(|root| entry_exists(&root.join(path)))
    }
}
