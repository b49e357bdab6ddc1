//! A stub of `unix/landlock.rs`, for a system or a build that cannot restrict a child's writes.

use std::io;
use std::path::Path;
use std::process::Command;

/// This type has no values, so none of its methods that take `self` can be called.
pub(crate) enum WriteRules {}

impl WriteRules {
    pub(crate) fn new() -> Option<Self> {
        None
    }

    pub(crate) fn allow(&mut self, _path: &Path) {
        match *self {}
    }

    pub(crate) fn allow_new_files_in(&mut self, _dir: &Path) {
        match *self {}
    }

    pub(crate) fn apply_to(&mut self, _command: &mut Command) {
        match *self {}
    }

    pub(crate) fn is_nesting_limit_error(_error: &io::Error) -> bool {
        false
    }

    /// Does nothing, because only a restricted child gets a private directory.
    pub(crate) fn remove_private_dir(_private_dir: &Path) {}
}
