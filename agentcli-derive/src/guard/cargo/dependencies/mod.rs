//! The path dependencies of a package, to any depth.

mod discovery;
mod suspects;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use crate::guard::{index::Dependency, source::stamps::Stamps};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Selection {
    All,
    /// Those that may have a part in a change of directory, if the package itself names none.
    Suspects,
}

type Answer = (Stamps, Arc<[Dependency]>);

/// Every command asks, so answers are kept. They are checked unless `from_compiler`, as graphs are.
pub(crate) fn of(package: &Path, selection: Selection, from_compiler: bool) -> Arc<[Dependency]> {
    static ANSWERS: Mutex<BTreeMap<(PathBuf, Selection), Answer>> = Mutex::new(BTreeMap::new());
    let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (package.to_owned(), selection);
    let kept = answers.remove(&key).filter(|(stamps, _)| from_compiler || stamps.are_unchanged());
    let answer = kept.unwrap_or_else(|| {
        let mut stamps = Stamps::default();
        let mut dependencies = discovery::dependencies(package, &mut stamps);
        if selection == Selection::Suspects {
            suspects::retain(&mut dependencies, &mut stamps);
        }
        (stamps, dependencies.into())
    });
    Arc::clone(&answers.entry(key).or_insert(answer).1)
}
