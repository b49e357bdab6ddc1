//! Following a path name by name, as the kernel would, to see where it enters the real project.

use super::resolve::resolve_symlinks;
use crate::check::dirs::CheckDirs;
use crate::paths::normalize_lexically;
use std::ffi::OsStr;
use std::path::PathBuf;

pub(super) struct ProjectWalk<'a> {
    dirs: &'a CheckDirs,
    /// Where the names so far lead. This path has no symlink in it, and need not exist.
    pub(super) current: PathBuf,
    /// Where the walk last came into the project from outside, unless it has climbed out since.
    /// After a symlink, this may be anywhere in the project.
    pub(super) entrance: Option<PathBuf>,
    /// Everything in the project that the walk has passed, symlinks and their targets alike.
    pub(super) visited: Vec<PathBuf>,
}

/// What following one more name did.
#[derive(PartialEq, Eq)]
pub(super) enum WalkProgress {
    EnteredProject,
    DidNotEnter,
}

impl<'a> ProjectWalk<'a> {
    pub(super) fn new(dirs: &'a CheckDirs, start: PathBuf) -> Self {
        Self { dirs, current: start, entrance: None, visited: Vec::new() }
    }

    pub(super) fn follow(&mut self, name: &OsStr) -> WalkProgress {
        let was_inside = self.dirs.is_in_original(&self.current);
        let unresolved = normalize_lexically(&self.current.join(name));
        self.current = resolve_symlinks(&unresolved);

        if !self.dirs.is_in_original(&self.current) {
            // Leaving by a symlink keeps the entrance, since `rm` would remove the symlink itself.
            if name == ".." || self.current.starts_with(&self.dirs.temp_root) {
                self.entrance = None;
            }
            return WalkProgress::DidNotEnter;
        }

        self.visited.extend([unresolved, self.current.clone()]);
        if was_inside {
            return WalkProgress::DidNotEnter;
        }
        self.entrance = Some(self.current.clone());
        WalkProgress::EnteredProject
    }
}
