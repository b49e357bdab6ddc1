//! The path rules: finding the base, and making what the caller typed absolute.

pub(crate) mod as_os_string;
mod base;
mod checkout;
mod fault;
mod git;
mod lexical;
mod look_alike;
mod search;
pub(crate) mod serialize;
mod symlinks;
mod wrong_syntax;

pub(crate) use as_os_string as exact;
pub(crate) use base::{Base, BaseArgument, is_own_directory};
pub(crate) use checkout::{Checkout, Place, checkout_around_stale};
pub(crate) use fault::{OtherCheckout, PathFault, Refusal};
pub(crate) use git::Site;
pub(crate) use lexical::{
    attach, check_searchable, ends_in_separator, expand, has_directory, is_dash, is_in_full,
    locate, relative, resolve, tidy,
};
pub(crate) use look_alike::{LookAlike, LookAlikes};
pub(crate) use search::{Search, Skipped, project_root, search_up};
pub(crate) use symlinks::{lies_under, physical, spelt_from};
pub(crate) use wrong_syntax::Misspelling;

use std::path::Path;

/// Whether `dir` holds anything called `name`, if only a dangling link.
pub(crate) fn has_entry(dir: &Path, name: &str) -> bool {
    exists(&dir.join(name))
}

/// Unlike `Path::exists`, it counts a dangling link.
pub(crate) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
