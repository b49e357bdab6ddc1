//! Reads crates from disk, and gives each its names for the others.

use std::{
    collections::BTreeMap,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Definition, Id, Meaning, Package, Scope, outline::Outliner, outline::modules::Directories,
};
use crate::guard::{
    hazard,
    source::stamps::Stamps,
    source::{Excerpt, Source, Tests},
};

/// The root files of the crates to read.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Roots {
    pub(crate) own: PathBuf,
    pub(crate) library: Option<Library>,
    pub(crate) dependencies: Arc<[Dependency]>,
    /// The compiler named `own` or the library: it is no guess, and this process ends with the build.
    pub(crate) from_compiler: bool,
}

impl Roots {
    /// One crate by itself.
    pub(crate) fn of_file(own: &Path) -> Self {
        let (library, dependencies) = Default::default();
        Self { own: own.to_owned(), library, dependencies, from_compiler: false }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Library {
    pub(crate) name: String,
    pub(crate) root: PathBuf,
}

/// One package's use of another's library. Packages are numbered, and the command's own is 0.
#[derive(PartialEq, Eq)]
pub(crate) struct Dependency {
    pub(crate) dependant: usize,
    pub(crate) number: usize,
    /// Under the dependant's name for it.
    pub(crate) library: Library,
}

#[derive(Default)]
pub(crate) struct Files {
    sources: Vec<Arc<Source>>,
    /// Which of them are the crate's own, and not a library's.
    own: Range<usize>,
    pub(crate) stamps: Stamps,
    /// If not, no helper needs reading to know that none changes directory.
    pub(crate) may_change_directory: bool,
}

impl Files {
    /// The source read from a physical path.
    pub(crate) fn find(&self, file: &Path) -> Option<Arc<Source>> {
        let mut sources = self.sources.iter();
        let found = sources
            .find(|source| source.file.as_deref().map(Path::as_os_str) == Some(file.as_os_str()));
        found.cloned()
    }

    pub(crate) fn of_own_crate(&self) -> Vec<PathBuf> {
        self.sources[self.own.clone()].iter().filter_map(|source| source.file.clone()).collect()
    }

    pub(super) fn read(&mut self, path: &Path) -> Option<Excerpt> {
        let mut text = self.stamps.read(path)?;
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        let code = Excerpt::whole(Some(path.canonicalize().ok()?), text);
        self.sources.push(Arc::clone(&code.source));
        Some(code)
    }
}

impl Package {
    pub(crate) fn load(roots: &Roots, tests: Tests) -> Self {
        // Whatever is being built, a dependency's tests are not.
        let mut package = Self::empty(Tests::Skip);
        let mut libraries = BTreeMap::new();
        for Dependency { number, library: Library { name, root }, .. } in &*roots.dependencies {
            libraries.entry(*number).or_insert_with(|| package.load_crate(name, root));
        }
        for scope in package.scopes.ids() {
            package.scopes[scope].in_dependency = true;
        }
        package.tests = tests;
        let first_own = package.files.sources.len();
        let mut own = vec![package.load_crate("crate", &roots.own)];
        package.files.own = first_own..package.files.sources.len();
        if let Some(Library { name, root }) = &roots.library {
            let library = package.load_crate(name, root);
            package.name_crate(own[0], name, Meaning::Is(Definition::Module(library)));
            own.push(library);
        }
        for Dependency { dependant, number, library } in &*roots.dependencies {
            let dependants = libraries.get(dependant).map_or(&own[..], std::slice::from_ref);
            for &dependant in dependants {
                let meaning = Meaning::Is(Definition::Module(libraries[number]));
                package.name_crate(dependant, &library.name, meaning);
            }
        }
        package.link(0, 0);
        package.files.may_change_directory =
            package.files.sources.iter().any(|source| package.has_banned_name(source));
        package
    }

    /// Tests often change directory, so what was skipped does not count.
    fn has_banned_name(&self, source: &Arc<Source>) -> bool {
        let mut start = 0;
        for Excerpt { range, .. } in self.skipped.iter().filter(|code| code.is_in(source)) {
            if source.text.get(start..range.start).is_some_and(hazard::may_change_directory) {
                return true;
            }
            start = start.max(range.end);
        }
        hazard::may_change_directory(&source.text[start..])
    }

    fn load_crate(&mut self, name: &str, root: &Path) -> Id<Scope> {
        let scope = self.add_scope(None, Some(name));
        if let Some(code) = self.files.read(root) {
            Outliner::new(self).file(&code, scope, Directories::beside(root));
        }
        scope
    }
}
