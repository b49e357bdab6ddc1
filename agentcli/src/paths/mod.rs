//! The path rules: finding the base, and making what the caller typed absolute.

mod base;
mod fault;
mod foreign;
mod join;
mod physical;

pub(crate) use base::{Base, BaseArgument};
pub(crate) use fault::{PathFault, Refusal};
pub(crate) use foreign::misspelling;
pub(crate) use join::{attach, check_searchable, expand, has_directory, is_dash, locate, tidy};
pub(crate) use physical::{lies_under, physical};

use std::path::{Path, PathBuf};

/// The nearest directory at or above `base` that holds any of `markers`.
pub(crate) fn project_root(base: &Path, markers: &[&str]) -> Option<PathBuf> {
    if markers.is_empty() {
        return None;
    }
    let marked = |dir: &&Path| markers.iter().any(|marker| has_entry(dir, marker));
    base.ancestors().find(marked).map(Path::to_owned)
}

/// Whether `dir` holds anything called `name`, if only a dangling link.
pub(crate) fn has_entry(dir: &Path, name: &str) -> bool {
    dir.join(name).symlink_metadata().is_ok()
}
