//! The paths that a call may name.

use crate::paths::{self, PathFault, Site};
use crate::sys;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Fence {
    /// The `--allow` directories. With none, every path is allowed.
    dirs: Vec<OsString>,
    /// Where those lie that are in a checkout. It is noted now, since a worktree may be removed.
    places: Vec<Place>,
    /// The same places in the other checkouts are allowed too.
    pub(crate) has_worktrees: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Place {
    repository: OsString,
    checkout: OsString,
    /// From the top of the checkout.
    within: OsString,
}

/// Whether a call has text for `-` to stand for.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Stdin {
    Given,
    LeftOut,
    /// The tool has no argument for it.
    NotOffered,
}

impl Fence {
    /// Links are followed now, so that changing one later does not move the fence.
    pub(crate) fn around(dirs: &[PathBuf], has_worktrees: bool) -> Self {
        let physical = |dir: &PathBuf| sys::canonicalize(dir).unwrap_or_else(|_| dir.clone());
        let dirs: Vec<_> = dirs.iter().map(physical).collect();
        let place = |dir: &PathBuf| {
            let Site { root, repository, .. } = Site::checkout_of(dir).filter(|_| dir.is_dir())?;
            let within = dir.strip_prefix(&root).ok()?.into();
            Some(Place { repository: repository.into(), checkout: root.into(), within })
        };
        let places = dirs.iter().filter_map(place).collect();
        Self { dirs: dirs.into_iter().map(Into::into).collect(), places, has_worktrees }
    }

    pub(crate) fn admit(&self, path: &Path, stdin: Stdin) -> Result<(), PathFault> {
        match stdin {
            _ if !paths::is_dash(path) => {}
            Stdin::Given => return Ok(()),
            _ => return Err(PathFault::NoStdin { takes_text: stdin == Stdin::LeftOut }),
        }
        if self.is_open() || self.encloses(path, self.has_worktrees) {
            return Ok(());
        }
        let mut allowed = self.list();
        if !self.has_worktrees && self.encloses(path, true) {
            allowed += ". That path is in another checkout of the same repository, which the user can \
                allow by starting the server with --allow-worktrees";
        }
        Err(PathFault::NotAllowed { path: path.to_owned(), allowed })
    }

    /// For a path that an adopted tool gets as it is. The tool may or may not expand a `~`.
    pub(crate) fn admit_as_typed(&self, base: &Path, typed: &Path) -> Result<(), PathFault> {
        let expanded = paths::expand(typed, &[]).ok().flatten();
        let mut readings = expanded.into_iter().chain([paths::attach(base, typed)]);
        readings.try_for_each(|path| self.admit(&path, Stdin::Given))
    }

    pub(crate) fn is_open(&self) -> bool {
        self.dirs.is_empty()
    }

    /// What a call in `base` may write to: the allowed places, and the git directories of the
    /// repositories that they are checkouts of. `None` for anything.
    pub(crate) fn writable(&self, base: &Path) -> Option<Vec<PathBuf>> {
        let mut dirs: Vec<_> = self.dirs.iter().map(PathBuf::from).collect();
        // A link that has taken a directory's place must not move the fence.
        let is_in_place = |dir: &PathBuf| sys::canonicalize(dir).is_ok_and(|found| found == *dir);
        for Place { repository, within, .. } in self.places.iter().filter(|_| self.has_worktrees) {
            let checkouts = Site::checkouts_of(repository.as_ref());
            dirs.extend(checkouts.iter().map(|site| site.root.join(within)));
        }
        dirs.retain(is_in_place);
        let named = self.dirs.iter().map(Path::new).chain([base]);
        let is_its_own = |site: &Site| site.is_listed() || site.has_separate_git_dir();
        dirs.extend(named.filter_map(Site::of).filter(is_its_own).map(|site| site.repository));
        Some(dirs).filter(|_| !self.is_open())
    }

    fn encloses(&self, path: &Path, has_worktrees: bool) -> bool {
        let is_inside = |path| {
            self.dirs.iter().any(|dir| paths::lies_under(path, dir.as_ref()))
                || (has_worktrees
                    && paths::physical(path).is_some_and(|path| self.extends_to(&path)))
        };
        // A command may act on a link itself, so it has to be inside as well as lead inside.
        is_inside(path) && path.parent().filter(|_| path.is_symlink()).is_none_or(is_inside)
    }

    fn extends_to(&self, physical: &Path) -> bool {
        physical.ancestors().filter_map(Site::at).any(|site| {
            let mut places = self.places.iter().filter(|place| place.repository == site.repository);
            places.any(|place| physical.starts_with(site.root.join(&place.within)))
                && site.is_listed()
        })
    }

    /// Says of each checkout of the repository of `site` whether a call could name a place in it.
    pub(crate) fn reaches(&self, site: &Site) -> impl Fn(&Path) -> bool {
        let is_shared = self.places.iter().any(|place| place.repository == site.repository);
        move |checkout| {
            self.is_open()
                || (self.has_worktrees && is_shared)
                || self.places.iter().any(|place| place.checkout == checkout)
                || self.dirs.iter().any(|dir| checkout.starts_with(dir))
        }
    }

    /// The directories, for a message.
    pub(crate) fn list(&self) -> String {
        let dirs = self.dirs.iter().map(|dir| dir.to_string_lossy()).collect::<Vec<_>>().join(", ");
        if self.has_worktrees { dirs + ", or the same place in another checkout" } else { dirs }
    }
}
