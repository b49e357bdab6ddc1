//! The directories that a check runs in, put back as they were before every run.

mod copier;
mod decoy;
mod git_layout;
mod size_limit;
mod snapshot;
mod symlink;

pub(super) use decoy::VERSION_FILES;
pub(super) use git_layout::history_of;

use super::Check;
use super::path_rewrite::Redirect;
use crate::error::{Error, Exit};
use crate::sys;
use copier::Copier;
use size_limit::Omitted;
use snapshot::{Change, Snapshot};
use std::path::{Path, PathBuf};
use std::{fs, io};
use tempfile::TempDir;

/// What stands for each directory in a report, since the real ones are gone by then.
pub(super) const PROJECT: &str = "<project>";
pub(super) const DECOY: &str = "<decoy>";
pub(super) const EMPTY: &str = "<empty>";
const MISSING: &str = "<missing>";

#[derive(Clone, Copy)]
pub(super) enum Launch {
    Project,
    /// Holds other files under the project's names.
    Decoy,
    Empty,
}

pub(super) struct Stage<'a> {
    pub(super) original: PathBuf,
    /// The copy, or the original when working in place.
    pub(super) project: PathBuf,
    pub(super) missing: PathBuf,
    pub(super) root: PathBuf,
    copy: Option<Copy<'a>>,
    /// The state of the launch directories and what surrounds them, until a run changes it.
    fresh_launch_area: Option<Snapshot>,
    _temporary: TempDir,
}

struct Copy<'a> {
    copier: Copier<'a>,
    original: Snapshot,
    fresh: Snapshot,
    stale: Vec<PathBuf>,
}

/// What a run left behind.
pub(super) struct Aftermath {
    pub(super) in_project: Vec<Change>,
    /// With absolute paths.
    pub(super) where_launched: Vec<Change>,
    pub(super) created_missing: bool,
}

impl<'a> Stage<'a> {
    /// Only names the directories. The copy is made by [`copy_project`](Self::copy_project).
    pub(super) fn new(check: &Check) -> Result<Self, Error> {
        let original = existing_directory(&check.project)?;
        let temporary = tempfile::Builder::new().prefix("cwd-check-").tempdir().map_err(failed)?;
        let root = sys::canonicalize(temporary.path()).map_err(failed)?;
        // The copy keeps the project's name, which some tools use.
        let name = original.file_name().unwrap_or("project".as_ref());
        let project = if check.in_place { original.clone() } else { root.join("copy").join(name) };
        Ok(Self {
            missing: root.join("no-such-directory"),
            copy: None,
            fresh_launch_area: None,
            _temporary: temporary,
            original,
            project,
            root,
        })
    }

    /// `named` is copied even if it lies in a directory that is too large.
    pub(super) fn copy_project(
        &mut self,
        redirect: Redirect,
        named: impl Iterator<Item = PathBuf>,
        should_stop: &'a dyn Fn() -> bool,
    ) -> Result<(), Error> {
        let mut omitted = Omitted::choose(&self.original, &self.root)?;
        omitted.except(named);
        fs::create_dir(self.root.join("copy")).map_err(failed)?;
        let copier = Copier::new(redirect, omitted, should_stop);
        self.copy = Some(Copy {
            original: copier.snapshot_of_original(),
            copier,
            fresh: Snapshot::default(),
            stale: vec![PathBuf::new()],
        });
        self.reset()
    }

    pub(super) fn launch_area(&self) -> PathBuf {
        self.root.join("launch")
    }

    pub(super) fn dir(&self, launch: Launch) -> PathBuf {
        // Deeper than the copy, so that no relative path reaches the project from both.
        match launch {
            Launch::Project => self.project.clone(),
            Launch::Decoy => self.launch_area().join("from").join("decoy"),
            Launch::Empty => self.launch_area().join("from").join("empty"),
        }
    }

    /// Undoes what the last run did.
    pub(super) fn reset(&mut self) -> Result<(), Error> {
        remove(&self.missing).map_err(failed)?;
        if let Some(copy) = self.copy.as_mut().filter(|copy| !copy.stale.is_empty()) {
            copy.copier.restore(&std::mem::take(&mut copy.stale)).map_err(failed)?;
            copy.copier.ensure_detached()?;
            copy.fresh = Snapshot::of(&self.project);
        }
        if self.fresh_launch_area.is_none() {
            let area = self.launch_area();
            remove(&area).map_err(failed)?;
            fs::create_dir_all(self.dir(Launch::Empty)).map_err(failed)?;
            decoy::build(&self.original, &self.dir(Launch::Decoy), &self.root).map_err(failed)?;
            self.fresh_launch_area = Some(Snapshot::of(&area));
        }
        Ok(())
    }

    /// Looks at what has changed since the last reset.
    pub(super) fn inspect(&mut self) -> Aftermath {
        let area = self.launch_area();
        let fresh = self.fresh_launch_area.take().unwrap_or_default();
        let mut where_launched = fresh.changes(&Snapshot::of(&area));
        self.fresh_launch_area = where_launched.is_empty().then_some(fresh);
        for change in &mut where_launched {
            change.path = area.join(&change.path);
        }
        let mut in_project = Vec::new();
        if let Some(copy) = &mut self.copy {
            in_project = copy.fresh.changes(&Snapshot::of(&self.project));
            copy.stale = in_project.iter().map(|change| change.path.clone()).collect();
            // Whether git refreshes its index is a matter of timing.
            in_project.retain(|change| change.path.iter().all(|name| name != ".git"));
        }
        Aftermath { in_project, where_launched, created_missing: self.missing.exists() }
    }

    /// `text` with the stage's directories replaced by their placeholders.
    pub(super) fn redact(&self, text: &str) -> String {
        let (decoy, empty) = (self.dir(Launch::Decoy), self.dir(Launch::Empty));
        let (around, around_name) = (self.launch_area().join("from"), format!("{DECOY}/.."));
        // The project comes last: in place, the others may lie inside it.
        let names = [
            (&decoy, DECOY),
            (&empty, EMPTY),
            (&around, &around_name),
            (&self.missing, MISSING),
            (&self.project, PROJECT),
        ];
        let mut text = text.to_owned();
        for (dir, placeholder) in names.into_iter().filter(|(dir, _)| dir.parent().is_some()) {
            let dir = dir.to_string_lossy();
            if text.contains(&*dir) {
                text = text.replace(&*dir, placeholder);
            }
        }
        text
    }

    /// Where the copy falls short of the project.
    pub(super) fn notes(&self) -> Vec<String> {
        let Some(copy) = &self.copy else { return Vec::new() };
        let mut notes = copy.copier.notes();
        notes.extend(self.repository_left_behind().map(|root| {
            format!(
                "the copy is not a part of the repository at {}, as the project is",
                root.display()
            )
        }));
        notes
    }

    pub(super) fn note_on_omitted(&self) -> Option<String> {
        self.copy.as_ref()?.copier.note_on_omitted()
    }

    /// How the project itself has changed since it was copied, if it has.
    pub(super) fn damage(&self) -> Option<String> {
        const MOST_NAMED: usize = 10;
        let copy = self.copy.as_ref()?;
        let changes = copy.original.changes(&copy.copier.snapshot_of_original());
        let mut named: Vec<_> = changes.iter().take(MOST_NAMED).map(Change::to_string).collect();
        if changes.len() > MOST_NAMED {
            named.push(format!("and {} more", changes.len() - MOST_NAMED));
        }
        (!named.is_empty()).then(|| {
            format!(
                "the project itself changed during the check ({}): either something else was \
                 writing to it, or the program reached it by an absolute path",
                named.join(", ")
            )
        })
    }

    /// The repository that the project is a part of, and that the copy therefore lacks.
    pub(super) fn repository_left_behind(&self) -> Option<&Path> {
        let root = self.original.ancestors().find(|dir| dir.join(".git").exists())?;
        (self.copy.is_some() && root != self.original).then_some(root)
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        // `TempDir` alone gives up on a read-only directory.
        let _ = remove(&self.root);
    }
}

pub(super) fn existing_directory(path: &Path) -> Result<PathBuf, Error> {
    let why = match sys::canonicalize(path) {
        Ok(dir) if dir.is_dir() => return Ok(dir),
        Ok(_) => String::from("it is not a directory"),
        Err(cause) => cause.to_string(),
    };
    let message = format!("cannot work in {}: {why}", path.display());
    Err(Error::new(Exit::NotFound, "PROJECT_NOT_FOUND", message)
        .with_suggestion("Name a directory that exists"))
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to `map_err`")]
fn failed(cause: io::Error) -> Error {
    let message = format!("cannot prepare the temporary directories: {cause}");
    Error::new(Exit::GeneralError, "SETUP_FAILED", message)
        .with_suggestion("Point TMPDIR at a writable directory with room for the project")
}

/// Removes whatever is at `path`, read-only or not, without following links.
fn remove(path: &Path) -> io::Result<()> {
    let Ok(found) = path.symlink_metadata() else { return Ok(()) };
    if !found.is_dir() {
        // On Windows, a link to a directory is removed as a directory.
        return fs::remove_file(path).or_else(|cause| fs::remove_dir(path).or(Err(cause)));
    }
    fs::remove_dir_all(path).or_else(|_| {
        #[cfg(unix)]
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        fs::read_dir(path)?.try_for_each(|entry| remove(&entry?.path()))?;
        fs::remove_dir(path)
    })
}
