//! For a system or a build that cannot restrict what a process writes.

use std::io;
use std::path::Path;
use std::process::Command;

pub(crate) enum WriteRules {}

impl WriteRules {
    pub(crate) fn new() -> Option<Self> {
        None
    }

    pub(crate) fn allow(&mut self, _: &Path) {
        match *self {}
    }

    pub(crate) fn allow_new_files_in(&mut self, _: &Path) {
        match *self {}
    }

    pub(crate) fn impose_on(&mut self, _: &mut Command) {
        match *self {}
    }

    pub(crate) fn are_too_many_layers(_: &io::Error) -> bool {
        false
    }

    /// No child has had a directory for itself.
    pub(crate) fn remove_tree(_: &Path) {}
}
