//! The temporary directories that a check runs in, which are restored before every run.
//!
//! `project_copy` keeps the copy of the project fresh. `size_limit` chooses what to leave out of
//! it, and `copier` copies the rest, with the help of `symlink`, `git_layout` and `git_detach`.
//! `decoy` builds the launch directory, and `snapshot` tells what a run has changed.

mod copier;
mod decoy;
mod git_detach;
mod git_layout;
mod project_copy;
mod remove;
mod setup_error;
mod size_limit;
mod snapshot;
mod symlink;

pub(super) use decoy::VERSION_FILES;
pub(super) use git_layout::external_git_dirs;

use super::dirs::{CheckDirs, LaunchFrom, canonical_project};
use super::options::CheckOptions;
use super::path_rewrite::ProjectPathRewriter;
use crate::error::Error;
use crate::sys;
use project_copy::ProjectCopy;
use remove::remove_all;
use setup_error::setup_failed;
use snapshot::{TreeChange, TreeSnapshot};
use std::path::{Path, PathBuf};
use std::{fs, io};
use tempfile::TempDir;

pub(super) struct CheckWorkspace<'a> {
    pub(super) dirs: CheckDirs,
    /// `None` in a check in place.
    copy: Option<ProjectCopy<'a>>,
    /// The launch area as it was last built.
    clean_launch_area: TreeSnapshot,
    launch_area_needs_rebuild: bool,
    _temp_dir: TempDir,
}

/// What a run has changed.
pub(super) struct WorkspaceChanges {
    /// The paths of these changes start at the project. There are none in a check in place.
    pub(super) in_project: Vec<TreeChange>,
    /// The paths of these changes are absolute.
    pub(super) in_launch_area: Vec<TreeChange>,
    pub(super) created_missing_dir: bool,
}

impl<'a> CheckWorkspace<'a> {
    /// Creates the temporary directory, with nothing in it yet.
    pub(super) fn new(options: &CheckOptions) -> Result<Self, Error> {
        let original = canonical_project(&options.project)?;
        let temp_dir =
            tempfile::Builder::new().prefix("cwd-check-").tempdir().map_err(setup_failed)?;
        let temp_root = sys::canonicalize(temp_dir.path()).map_err(setup_failed)?;
        let dirs = if options.in_place {
            CheckDirs::in_place(original, temp_root)
        } else {
            CheckDirs::with_copy(original, temp_root)
        };
        Ok(Self {
            dirs,
            copy: None,
            clean_launch_area: TreeSnapshot::default(),
            launch_area_needs_rebuild: true,
            _temp_dir: temp_dir,
        })
    }

    /// Copies the project, and builds the launch area. The `needed_files` are copied even if they
    /// lie in a directory that is too large.
    pub(super) fn copy_project(
        &mut self,
        rewriter: ProjectPathRewriter,
        needed_files: &[PathBuf],
        should_stop: &'a dyn Fn() -> bool,
    ) -> Result<(), Error> {
        self.copy = Some(ProjectCopy::create(rewriter, needed_files, should_stop)?);
        self.reset()
    }

    /// Undoes the changes that [`collect_changes`](Self::collect_changes) last found.
    pub(super) fn reset(&mut self) -> Result<(), Error> {
        remove_all(&self.dirs.missing()).map_err(setup_failed)?;
        if let Some(copy) = &mut self.copy {
            copy.restore()?;
        }
        if self.launch_area_needs_rebuild {
            self.rebuild_launch_area().map_err(setup_failed)?;
        }
        Ok(())
    }

    fn rebuild_launch_area(&mut self) -> io::Result<()> {
        let launch_area = self.dirs.launch_area();
        remove_all(&launch_area)?;
        fs::create_dir_all(self.dirs.launch_dir(LaunchFrom::Empty))?;
        decoy::build(&self.dirs)?;
        self.clean_launch_area = TreeSnapshot::take(&launch_area);
        self.launch_area_needs_rebuild = false;
        Ok(())
    }

    /// Finds what has changed since the last reset, and notes it for the next reset to undo.
    pub(super) fn collect_changes(&mut self) -> WorkspaceChanges {
        let launch_area = self.dirs.launch_area();
        let mut in_launch_area =
            self.clean_launch_area.changes_to(&TreeSnapshot::take(&launch_area));
        for change in &mut in_launch_area {
            change.path = launch_area.join(&change.path);
        }
        self.launch_area_needs_rebuild = !in_launch_area.is_empty();

        let in_project = match &mut self.copy {
            Some(copy) => copy.collect_changes(),
            None => Vec::new(),
        };
        WorkspaceChanges {
            in_project,
            in_launch_area,
            created_missing_dir: self.dirs.missing().exists(),
        }
    }

    /// Sentences for the report, on where the copy falls short of the project.
    pub(super) fn notes(&self) -> Vec<String> {
        let Some(copy) = &self.copy else { return Vec::new() };
        let mut notes = copy.notes();
        if let Some(root) = self.uncopied_repository() {
            let root = root.display();
            notes.push(format!(
                "the copy lies outside the repository at {root}, which matters if the command runs git"
            ));
        }
        notes
    }

    /// A sentence on what was too large to copy, if anything was.
    pub(super) fn note_on_omitted_paths(&self) -> Option<String> {
        self.copy.as_ref()?.note_on_omitted_paths()
    }

    /// A sentence on how the real project has changed since it was copied, if it has.
    pub(super) fn damage_to_original(&self) -> Option<String> {
        self.copy.as_ref()?.damage_to_original()
    }

    /// The root of a repository above the project, which the copy is not a part of.
    pub(super) fn uncopied_repository(&self) -> Option<&Path> {
        let original = &self.dirs.original;
        let root = original.ancestors().find(|dir| dir.join(".git").exists())?;
        if self.copy.is_some() && root != original { Some(root) } else { None }
    }
}

impl Drop for CheckWorkspace<'_> {
    fn drop(&mut self) {
        // `TempDir` alone gives up on a read-only directory.
        let _ = remove_all(&self.dirs.temp_root);
    }
}
