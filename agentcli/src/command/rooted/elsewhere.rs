//! Noticing an absolute argument that belongs with another base.

use crate::call::{Call, Warning};
use crate::paths::{self, Site};
use crate::sys;
use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

/// Each look-up climbs the tree, and a line can hold thousands of paths.
const MOST_LOOK_UPS: usize = 256;

/// The root of where an argument lies.
pub(super) enum Elsewhere {
    Project(PathBuf),
    Checkout(PathBuf),
}

#[derive(Default)]
pub(super) struct Lookout {
    look_ups: Cell<usize>,
    /// The base's checkout, if its repository may have others.
    own: OnceCell<Option<Site>>,
    /// A checkout has been warned of.
    has_warned: Cell<bool>,
}

impl Lookout {
    pub(super) fn find(
        &self,
        given: &Path,
        base: &Path,
        project_root: Option<&Path>,
        markers: &[&str],
    ) -> Option<Elsewhere> {
        if !given.is_absolute() || self.look_ups.replace(self.look_ups.get() + 1) >= MOST_LOOK_UPS {
            return None;
        }
        let has_linked = |own: &Site| paths::has_entry(&own.repository, "worktrees");
        let own = self.own.get_or_init(|| Site::checkout_of(base).filter(has_linked)).as_ref();
        (own.is_some() || project_root.is_some()).then_some(())?;
        let existing = given.ancestors().find_map(|part| sys::canonicalize(part).ok())?;
        let other_project = project_root.and_then(|own| {
            paths::project_root(&existing, markers).dir.filter(|other| other != own)
        });
        other_project.map(Elsewhere::Project).or_else(|| {
            let own = own.filter(|_| !self.has_warned.get())?;
            let other = Site::of(&existing).filter(|other| other.is_beside(own))?;
            self.has_warned.set(true);
            Some(Elsewhere::Checkout(other.root))
        })
    }
}

impl Elsewhere {
    pub(super) fn root(&self) -> &Path {
        let (Self::Project(root) | Self::Checkout(root)) = self;
        root
    }

    pub(super) fn warn(&self, given: &Path, call: &Call) {
        let wording = call.settings.mode.wording();
        match self {
            Self::Project(root) => call.warn_once(Warning::other_project(given, root, wording)),
            // A search may have given that code too, of another path.
            Self::Checkout(root) => call.warn(Warning::other_checkout(given, root, wording)),
        }
    }
}
