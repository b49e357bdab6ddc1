//! Searching upwards from the base, for the project root or a config file.

use super::{Site, has_entry};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Search {
    /// The directory that has a match.
    pub(crate) dir: Option<PathBuf>,
    /// A nearer match, and the other checkout that it lies in.
    pub(crate) skipped: Option<(PathBuf, PathBuf)>,
}

/// Finds the nearest directory, at or above `base`, that has a match. A checkout around the base's
/// worktree is skipped, so that a nested worktree behaves like one that lies beside.
pub(crate) fn search_up(base: &Path, match_in: &dyn Fn(&Path) -> Option<PathBuf>) -> Search {
    let mut skipped = None;
    for (dir, entry) in base.ancestors().filter_map(|dir| Some((dir, match_in(dir)?))) {
        match outer_checkout(base, dir) {
            Some(checkout) => skipped = skipped.or(Some((entry, checkout.root))),
            None => return Search { dir: Some(dir.to_owned()), skipped },
        }
    }
    Search { dir: None, skipped }
}

/// The nearest directory that holds any of `markers`.
pub(crate) fn project_root(base: &Path, markers: &[&str]) -> Search {
    if markers.is_empty() {
        return Search::default();
    }
    search_up(base, &|dir| Some(dir.join(markers.iter().find(|marker| has_entry(dir, marker))?)))
}

/// The checkout that `dir` lies in, if another of that repository lies between `dir` and `base`.
fn outer_checkout(base: &Path, dir: &Path) -> Option<Site> {
    let between = base.ancestors().take_while(|inner| *inner != dir);
    let mut inner = between.filter(|inner| has_entry(inner, ".git")).filter_map(Site::at);
    inner.find_map(|own| dir.ancestors().filter_map(Site::at).find(|outer| outer.is_beside(&own)))
}
