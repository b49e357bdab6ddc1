//! The copy of the project over the course of a check: making it, restoring it and reporting on it.

use super::copier::ProjectCopier;
use super::git_layout;
use super::setup_error::setup_failed;
use super::size_limit::OmittedFromCopy;
use super::snapshot::{TreeChange, TreeSnapshot};
use crate::check::path_rewrite::{ProjectPathRewriter, leads_to_project_error};
use crate::error::Error;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

/// How many changes to the real project are named.
const MAX_CHANGES_NAMED: usize = 10;

pub(super) struct ProjectCopy<'a> {
    copier: ProjectCopier<'a>,
    /// The real project as it was before the first run.
    original_at_start: TreeSnapshot,
    /// The copy as it was when last restored.
    clean_copy: TreeSnapshot,
    /// What the next restore must copy again. The paths start at the project, and are sorted.
    stale_paths: Vec<PathBuf>,
}

impl<'a> ProjectCopy<'a> {
    pub(super) fn create(
        rewriter: ProjectPathRewriter,
        needed_files: &[PathBuf],
        should_stop: &'a dyn Fn() -> bool,
    ) -> Result<Self, Error> {
        let mut omitted = OmittedFromCopy::choose(&rewriter.dirs)?;
        omitted.make_exceptions(needed_files);
        if let Some(parent) = rewriter.dirs.project.parent() {
            fs::create_dir(parent).map_err(setup_failed)?;
        }

        let copier = ProjectCopier::new(rewriter, omitted, should_stop);
        let whole_project = PathBuf::new();
        let mut copy = Self {
            original_at_start: snapshot_original(&copier),
            copier,
            clean_copy: TreeSnapshot::default(),
            stale_paths: vec![whole_project],
        };
        copy.restore()?;
        Ok(copy)
    }

    /// Undoes the changes that [`collect_changes`](Self::collect_changes) last found.
    pub(super) fn restore(&mut self) -> Result<(), Error> {
        if self.stale_paths.is_empty() {
            return Ok(());
        }
        self.copier.copy_afresh(&self.stale_paths).map_err(setup_failed)?;
        self.stale_paths.clear();

        if let Some(files) = summarize_paths(&self.copier.problems.git_files_leading_back) {
            let reason = format!("git would still leave the copy by way of {files}");
            return Err(leads_to_project_error(&reason, "Check a fresh clone of the project"));
        }
        self.clean_copy = TreeSnapshot::take(&self.copier.rewriter.dirs.project);
        Ok(())
    }

    /// What has changed in the copy since it was last restored, except inside a `.git`.
    pub(super) fn collect_changes(&mut self) -> Vec<TreeChange> {
        let now = TreeSnapshot::take(&self.copier.rewriter.dirs.project);
        let mut changes = self.clean_copy.changes_to(&now);
        self.stale_paths = changes.iter().map(|change| change.path.clone()).collect();

        // Whether git refreshes its index is a matter of timing, so runs cannot be compared by it.
        changes.retain(|change| change.path.iter().all(|name| name != ".git"));
        changes
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let problems = &self.copier.problems;
        let mut notes = Vec::new();
        if let Some(note) = self.note_on_omitted_paths() {
            notes.push(note);
        }
        if let Some(paths) = summarize_paths(&problems.uncopyable) {
            notes.push(format!("the copy lacks what is unreadable or no ordinary file: {paths}"));
        }
        if let Some(paths) = summarize_paths(&problems.symlinks_leading_out) {
            notes.push(format!(
                "a write through a link that leaves the project is not undone: {paths}"
            ));
        }
        notes
    }

    pub(super) fn note_on_omitted_paths(&self) -> Option<String> {
        let paths = summarize_paths(&self.copier.omitted.roots)?;
        Some(format!("the copy lacks what is ignored by git and too large: {paths}"))
    }

    pub(super) fn damage_to_original(&self) -> Option<String> {
        let changes = self.original_at_start.changes_to(&snapshot_original(&self.copier));
        if changes.is_empty() {
            return None;
        }

        let mut named: Vec<String> =
            changes.iter().take(MAX_CHANGES_NAMED).map(TreeChange::to_string).collect();
        if changes.len() > MAX_CHANGES_NAMED {
            named.push(format!("and {} more", changes.len() - MAX_CHANGES_NAMED));
        }
        Some(format!(
            "the project itself changed during the check ({}): either something else was \
             writing to it, or the program reached it by an absolute path",
            named.join(", ")
        ))
    }
}

/// A snapshot of the real project, and of its state in git if that is kept outside it.
fn snapshot_original(copier: &ProjectCopier) -> TreeSnapshot {
    let rewriter = &copier.rewriter;
    let git_state = git_layout::damageable_paths(&rewriter.external_git_dirs.git_dirs);
    TreeSnapshot::take_of_original(&rewriter.dirs, &copier.omitted.roots, &git_state)
}

/// The first of `paths`, and how many more there are. `None` if there are none.
fn summarize_paths(paths: &BTreeSet<PathBuf>) -> Option<String> {
    let first = paths.first()?.display();
    match paths.len() - 1 {
        0 => Some(first.to_string()),
        others => Some(format!("{first} and {others} more")),
    }
}
