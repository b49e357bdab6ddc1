//! The path rules: finding the base, and making what the caller typed absolute.

mod base;
mod checkout;
pub(crate) mod exact;
mod fault;
mod foreign;
mod git;
mod git_config;
mod join;
mod look_alike;
mod physical;
mod search;
pub(crate) mod serialize;

pub(crate) use base::{Base, BaseArgument, is_own_directory};
pub(crate) use checkout::{Checkout, Place, checkout_around_stale};
pub(crate) use fault::{OtherCheckout, PathFault, Refusal};
pub(crate) use foreign::Misspelling;
pub(crate) use git::Site;
pub(crate) use join::{
    attach, check_searchable, ends_in_separator, expand, has_directory, is_dash, is_in_full,
    locate, relative, resolve, tidy,
};
pub(crate) use look_alike::{LookAlike, LookAlikes};
pub(crate) use physical::{lies_under, physical, spelt_from};
pub(crate) use search::{Search, Skipped, project_root, search_up};

use std::path::Path;

/// Whether `dir` holds anything called `name`, if only a dangling link.
pub(crate) fn has_entry(dir: &Path, name: &str) -> bool {
    exists(&dir.join(name))
}

/// Unlike `Path::exists`, it counts a dangling link.
pub(crate) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
