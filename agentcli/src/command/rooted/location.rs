//! Noticing an absolute path that lies in another checkout or project than the base does.
//!
//! An agent that has moved to a worktree often goes on using the paths of the checkout that it left.

use crate::call::{Call, Danger};
use crate::output::Warning;
use crate::paths::{self, Checkout, OtherCheckoutPath, PathFault, PathInCheckout};
use crate::sys;
use crate::text::Wording;
use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

/// How many paths are checked for being in another project. Each check climbs the directory tree, a
/// line can hold thousands of paths, and the result is only a warning.
const MOST_PROJECT_SEARCHES: usize = 256;

/// Compares the paths of one call with the base's checkout and project.
pub(super) struct LocationChecker<'a> {
    call: &'a Call,
    base: &'a Path,
    base_checkouts: OnceCell<Vec<Checkout>>,
    has_warned_of_checkout: Cell<bool>,
    project_searches: Cell<usize>,
}

impl<'a> LocationChecker<'a> {
    pub(super) fn new(call: &'a Call, base: &'a Path) -> Self {
        Self {
            call,
            base,
            base_checkouts: OnceCell::new(),
            has_warned_of_checkout: Cell::new(false),
            project_searches: Cell::new(0),
        }
    }

    /// Refuses the absolute `path` if it lies in another checkout, or in a removed worktree.
    ///
    /// A safe command and a person's call are not refused. For them this returns the root of the
    /// other checkout, if there is one, to be warned of.
    ///
    /// A refusal suggests the path relative to `relative_to`, unless that is `None`.
    pub(super) fn check_checkout(
        &self,
        path: &Path,
        relative_to: Option<&Path>,
    ) -> Result<Option<PathBuf>, PathFault> {
        let settings = &self.call.settings;
        let only_warns = settings.danger == Danger::Safe || settings.audience.can_be_asked;

        for base_checkout in self.base_checkouts() {
            let Some(found) = base_checkout.find_in_sibling(path) else { continue };
            if only_warns {
                return Ok(Some(found.checkout.root));
            }
            let other = self.describe_other_checkout(path, base_checkout, found, relative_to);
            return Err(PathFault::InOtherCheckout(Box::new(other), self.wording()));
        }

        if !only_warns && path.parent().and_then(paths::checkout_around_removed_worktree).is_some()
        {
            return Err(PathFault::InStaleWorktree {
                path: path.to_owned(),
                relative: relative_to.and_then(|dir| paths::relative_path(dir, path)),
                wording: self.wording(),
            });
        }
        Ok(None)
    }

    /// The root of the project that the absolute `path` lies in, if the base is in another project.
    pub(super) fn find_other_project(&self, path: &Path, markers: &[&str]) -> Option<PathBuf> {
        let base_project = self.call.settings.project_root.as_ref()?;

        let searches = self.project_searches.get();
        if searches >= MOST_PROJECT_SEARCHES {
            return None;
        }
        self.project_searches.set(searches + 1);

        let existing_part = path.ancestors().find_map(|part| sys::canonicalize(part).ok())?;
        paths::find_project_root(&existing_part, markers)
            .dir
            .filter(|project| project != base_project)
    }

    /// Warns of the first path in another checkout.
    pub(super) fn warn_of_other_checkout(&self, path: &Path, checkout: &Path) {
        // `warn_once` will not do, since a search upwards may have used this code for another path.
        if self.has_warned_of_checkout.get() {
            return;
        }
        self.has_warned_of_checkout.set(true);
        self.call.warn(Warning::other_checkout(path, checkout, self.wording()));
    }

    /// Warns of the first path in another project.
    pub(super) fn warn_of_other_project(&self, path: &Path, project_root: &Path) {
        self.call.warn_once(Warning::other_project(path, project_root, self.wording()));
    }

    /// The base's checkout and its superprojects, leaving out each that has no sibling. They are
    /// looked up only if the call has an absolute path.
    fn base_checkouts(&self) -> &[Checkout] {
        self.base_checkouts.get_or_init(|| {
            Checkout::with_superprojects(self.base).filter(Checkout::may_have_siblings).collect()
        })
    }

    /// Works out what the caller may have meant by `path`, which was `found` in a sibling of
    /// `base_checkout`.
    fn describe_other_checkout(
        &self,
        path: &Path,
        base_checkout: &Checkout,
        found: PathInCheckout,
        relative_to: Option<&Path>,
    ) -> OtherCheckoutPath {
        let other_root = found.checkout.root;
        let real_path = join_below(&other_root, &found.below_root);
        OtherCheckoutPath {
            path: path.to_owned(),
            path_in_base_checkout: join_below(&base_checkout.root, &found.below_root),
            base_in_other_checkout: self.corresponding_base(&base_checkout.root, &other_root),
            relative: relative_to.and_then(|dir| paths::relative_path(dir, &real_path)),
            checkout: other_root,
        }
    }

    /// The directory that is to `other_root` what the base is to `base_root`. If the other checkout
    /// has no such directory, its root serves.
    fn corresponding_base(&self, base_root: &Path, other_root: &Path) -> PathBuf {
        if let Ok(below_root) = self.base.strip_prefix(base_root) {
            let dir = join_below(other_root, below_root);
            if dir.is_dir() {
                return dir;
            }
        }
        other_root.to_owned()
    }

    fn wording(&self) -> Wording {
        self.call.settings.mode.wording()
    }
}

/// Like `Path::join`, but adds no final separator if `below_root` is empty.
fn join_below(root: &Path, below_root: &Path) -> PathBuf {
    root.iter().chain(below_root).collect()
}
