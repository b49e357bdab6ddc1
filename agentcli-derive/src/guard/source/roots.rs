//! The root files from which a package's source is read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One crate, and the other crates that are read together with it.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct CrateRoots {
    /// The root file of the crate itself.
    pub(crate) own: PathBuf,
    /// The library of the same package, unless that is the crate itself.
    pub(crate) library: Option<Library>,
    pub(crate) dependencies: Arc<[Dependency]>,
    pub(crate) found_by: FoundBy,
}

/// How the guard learnt which crate is being compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FoundBy {
    /// The compiler's command line named the crate. This process ends with the build, so a file
    /// that was read once need not be checked for changes.
    Compiler,
    /// The crate was guessed, as it must be in an editor's macro server. That process lives on
    /// while files change.
    Guess,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Library {
    pub(crate) name: String,
    pub(crate) root: PathBuf,
}

/// One package's use of another package's library.
///
/// Packages are numbered in the order of their discovery. The package being compiled is number 0.
#[derive(PartialEq, Eq)]
pub(crate) struct Dependency {
    /// The number of the package that uses the library.
    pub(crate) dependant: usize,
    /// The number of the package that has the library.
    pub(crate) provider: usize,
    /// The library, under the name that the dependant uses for it.
    pub(crate) library: Library,
}

impl CrateRoots {
    /// The crate whose root file is `root`, without any other crate.
    pub(crate) fn single(root: &Path) -> Self {
        Self {
            own: root.to_owned(),
            library: None,
            dependencies: Arc::default(),
            found_by: FoundBy::Guess,
        }
    }
}
