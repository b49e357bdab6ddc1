//! Finds the path dependencies of a package, to any depth.

mod discovery;
mod suspects;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::guard::source::{Dependency, FileStamps, FoundBy};

/// Which path dependencies are wanted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum DependencySelection {
    All,
    /// Only those that may have a part in a change of directory. This is enough if the package
    /// itself names no function that changes directory.
    Suspects,
}

struct CachedDependencies {
    dependencies: Arc<[Dependency]>,
    stamps: FileStamps,
}

/// Every command asks for the same dependencies, so the answers are kept.
static CACHE: Mutex<BTreeMap<(PathBuf, DependencySelection), CachedDependencies>> =
    Mutex::new(BTreeMap::new());

/// The selected dependencies of the package in `directory`, nearest first.
pub(crate) fn find(
    directory: &Path,
    selection: DependencySelection,
    found_by: FoundBy,
) -> Arc<[Dependency]> {
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (directory.to_owned(), selection);
    if let Some(cached) = cache.get(&key)
        && cached.stamps.are_current(found_by)
    {
        return Arc::clone(&cached.dependencies);
    }

    let mut stamps = FileStamps::default();
    let mut dependencies = discovery::discover(directory, &mut stamps);
    if selection == DependencySelection::Suspects {
        suspects::retain_suspects(&mut dependencies, &mut stamps);
    }
    let dependencies: Arc<[Dependency]> = dependencies.into();
    cache.insert(key, CachedDependencies { dependencies: Arc::clone(&dependencies), stamps });
    dependencies
}
