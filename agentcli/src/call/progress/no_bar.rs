//! Without feature `indicatif` there is never a bar, so a terminal gets the plain lines.

use super::ProgressReport;

pub(super) enum Bar {}

impl Bar {
    pub(super) fn new() -> Option<Self> {
        None
    }

    pub(super) fn show(&self, _: &ProgressReport) {
        match *self {}
    }

    pub(super) fn suspend<T>(&self, _: impl FnOnce() -> T) -> T {
        match *self {}
    }

    pub(super) fn hide(&self) {
        match *self {}
    }

    pub(super) fn remove(&self) {
        match *self {}
    }
}
