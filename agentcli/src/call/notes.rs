//! What a command adds to its answer as it goes.

use super::{Call, Warning};
use crate::json::{Deferred, Json, Remarks};
use crate::paths;
use crate::sync::lock;
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::MutexGuard;

#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) warnings: Vec<Warning>,
    pub(crate) config_sources: Vec<PathBuf>,
    /// The caller has the data already.
    pub(crate) not_modified: bool,
    /// Variables that were rooted, with the values that children get.
    pub(crate) variables: Vec<(OsString, OsString)>,
    /// How many relative paths in results have been looked for on the disk.
    look_ups: usize,
}

impl Call {
    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        lock(&self.notes)
    }

    pub(crate) fn warn(&self, warning: Warning) {
        self.notes().warnings.push(warning);
    }

    /// Warns, unless a warning with that code has been given already.
    pub(crate) fn warn_once(&self, warning: Warning) {
        let warnings = &mut self.notes().warnings;
        if !warnings.iter().any(|earlier| earlier.code == warning.code) {
            warnings.push(warning);
        }
    }

    /// Warns of whatever serializing a value turned up, and passes the JSON on.
    pub(crate) fn accept(&self, (json, remarks): (Json, Remarks)) -> Json {
        self.warn_of(&remarks);
        json
    }

    pub(crate) fn warn_of(&self, remarks: &Remarks) {
        let mut seen = HashSet::new();
        for path in remarks.lossy.iter().filter(|path| seen.insert(path.as_os_str())) {
            self.warn(Warning::not_utf8(path));
        }
        let may_look = |_: &&PathBuf| {
            let look_ups = &mut self.notes().look_ups;
            *look_ups += 1;
            *look_ups <= Remarks::MOST_RELATIVE
        };
        remarks.relative.iter().take_while(may_look).for_each(|path| self.warn_if_astray(path));
        if remarks.has_non_finite {
            let message = "JSON has no infinity or NaN, so such a number is shown as null";
            self.warn_once(Warning::new("NUMBER_NOT_FINITE", message));
        }
    }

    /// A relative `path` in a result is taken from the base, but may have been meant from elsewhere.
    fn warn_if_astray(&self, path: &Path) {
        let exists = |path: &Path| path.symlink_metadata().is_ok();
        let Some(base) = self.base().filter(|base| !exists(&base.join(path))) else { return };
        // This looks from where the process stands: the launch directory.
        if exists(path) {
            return self.warn_once(Warning::in_launch_dir(path, self.settings.mode.wording()));
        }
        // git names files from the top of the repository, whatever the author's markers are.
        let repository = paths::project_root(base, &[".git"]).dir;
        let mut roots = self.settings.project_root.iter().chain(&repository);
        if let Some(root) = roots.find(|root| exists(&root.join(path))) {
            self.warn_once(Warning::in_project_root(path, root));
        }
    }

    /// Part of an error as JSON. What cannot be serialized becomes `null`, with a warning.
    pub(crate) fn finish(&self, value: &Deferred) -> Json {
        match value.finish(self.base()) {
            Ok(encoded) => self.accept(encoded),
            Err(cause) => {
                let message = format!("part of the error could not be serialized: {cause}");
                self.warn(Warning::new("NOT_SERIALIZED", message));
                Json::default()
            }
        }
    }
}
