//! For a system or a build that cannot restrict what a process writes.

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

    pub(crate) fn impose_on(self, _: &mut Command) {
        match self {}
    }
}
