//! Noticing a path that belongs with another base, or stands for another name.

use super::Expect;
use crate::call::{Call, Danger};
use crate::output::Warning;
use crate::paths::{self, Checkout, LookAlikes, OtherCheckout, PathFault, Place};
use crate::sys;
use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

/// Each look-up climbs the tree, and a line can hold thousands of paths. It leads only to a warning.
const MOST_PROJECT_LOOK_UPS: usize = 256;

pub(super) struct Lookout<'a> {
    call: &'a Call,
    base: &'a Path,
    /// The base's checkout and its superprojects, less those that are their repository's only one.
    own: OnceCell<Vec<Checkout>>,
    has_warned_of_checkout: Cell<bool>,
    project_look_ups: Cell<usize>,
    look_alikes: LookAlikes,
}

impl<'a> Lookout<'a> {
    pub(super) fn new(call: &'a Call, base: &'a Path) -> Self {
        Self {
            call,
            base,
            own: OnceCell::new(),
            has_warned_of_checkout: Cell::new(false),
            project_look_ups: Cell::new(0),
            look_alikes: LookAlikes::default(),
        }
    }

    /// `path` is the absolute form of `given`.
    pub(super) fn check_no_look_alike(
        &self,
        path: &Path,
        given: &Path,
        expect: Option<Expect>,
    ) -> Result<(), PathFault> {
        let Some(mut other) = self.look_alikes.find(path, given) else { return Ok(()) };
        if expect.is_some() {
            other.literal = None;
        }
        Err(PathFault::LooksLikeAnother(Box::new(other), self.call.settings.mode.wording()))
    }

    /// The other checkout that the absolute `path` lies in, if the call may go on with a warning.
    /// `relative_to` is where a relative path would start, if the argument could lead there so.
    pub(super) fn other_checkout(
        &self,
        path: &Path,
        relative_to: Option<&Path>,
    ) -> Result<Option<PathBuf>, PathFault> {
        let found = self.own().iter().find_map(|own| Some((own, own.place_in_another(path)?)));
        let settings = &self.call.settings;
        if settings.danger == Danger::Safe || settings.audience.can_be_asked {
            return Ok(found.map(|(_, place)| place.checkout.root));
        }
        let wording = settings.mode.wording();
        if let Some((own, place)) = found {
            let other = self.ways_to_mean(path, own, place, relative_to);
            return Err(PathFault::InOtherCheckout(Box::new(other), wording));
        }
        if path.parent().and_then(paths::checkout_around_stale).is_some() {
            let relative = relative_to.and_then(|dir| paths::relative(dir, path));
            return Err(PathFault::InStaleWorktree { path: path.to_owned(), relative, wording });
        }
        Ok(None)
    }

    fn own(&self) -> &[Checkout] {
        let find =
            || Checkout::with_superprojects(self.base).filter(Checkout::may_have_others).collect();
        self.own.get_or_init(find)
    }

    fn ways_to_mean(
        &self,
        path: &Path,
        own: &Checkout,
        Place { checkout, within }: Place,
        relative_to: Option<&Path>,
    ) -> OtherCheckout {
        // `join` would end in a separator if there is no rest.
        let under = |root: &Path, rest: &Path| root.iter().chain(rest).collect::<PathBuf>();
        let base_there = self.base.strip_prefix(&own.root).map(|rest| under(&checkout.root, rest));
        OtherCheckout {
            path: path.to_owned(),
            path_here: under(&own.root, &within),
            base_there: base_there.ok().filter(|dir| dir.is_dir()).unwrap_or(checkout.root.clone()),
            relative: relative_to
                .and_then(|dir| paths::relative(dir, &under(&checkout.root, &within))),
            checkout: checkout.root,
        }
    }

    /// The root of the project that the absolute `path` lies in, if the call has another.
    pub(super) fn other_project(&self, path: &Path, markers: &[&str]) -> Option<PathBuf> {
        let own = self.call.settings.project_root.as_ref()?;
        if self.project_look_ups.replace(self.project_look_ups.get() + 1) >= MOST_PROJECT_LOOK_UPS {
            return None;
        }
        let existing = path.ancestors().find_map(|part| sys::canonicalize(part).ok())?;
        paths::project_root(&existing, markers).dir.filter(|other| other != own)
    }

    pub(super) fn warn_of_checkout(&self, path: &Path, checkout: &Path) {
        // Not `warn_once`, since a search may have given that code too, of another path.
        if !self.has_warned_of_checkout.replace(true) {
            self.call.warn(Warning::other_checkout(
                path,
                checkout,
                self.call.settings.mode.wording(),
            ));
        }
    }

    pub(super) fn warn_of_project(&self, path: &Path, root: &Path) {
        self.call.warn_once(Warning::other_project(path, root, self.call.settings.mode.wording()));
    }
}
