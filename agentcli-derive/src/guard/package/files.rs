//! Reads a crate from disk, and remembers enough to notice when it changes.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use super::{
    Binding, Definition, Id, Meaning, Package, Scope, modules::Directories, outline::Outliner,
};
use crate::guard::{
    hazard,
    text::{Excerpt, Source, Tests},
};

/// The root files of the crates to read.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Roots {
    pub(crate) own: PathBuf,
    pub(crate) library: Option<Library>,
    /// The compiler named `own` or the library: it is no guess, and this process ends with the build.
    pub(crate) from_compiler: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Library {
    pub(crate) name: String,
    pub(crate) root: PathBuf,
}

#[derive(Default)]
pub(crate) struct Files {
    sources: Vec<Arc<Source>>,
    /// Every path that was tried, the missing ones too.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    /// If not, no helper needs reading to know that none changes directory.
    pub(crate) may_change_directory: bool,
}

#[derive(PartialEq, Eq)]
struct Stamp {
    modified: Option<SystemTime>,
    len: u64,
}

impl Stamp {
    fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        metadata.is_file().then(|| Self { modified: metadata.modified().ok(), len: metadata.len() })
    }
}

impl Files {
    pub(crate) fn are_unchanged(&self) -> bool {
        let mut stamps = self.stamps.iter();
        stamps.all(|(path, stamp)| Stamp::of(path) == *stamp)
    }

    /// The source read from a physical path.
    pub(crate) fn find(&self, file: &Path) -> Option<Arc<Source>> {
        let mut sources = self.sources.iter();
        let found = sources
            .find(|source| source.file.as_deref().map(Path::as_os_str) == Some(file.as_os_str()));
        found.cloned()
    }

    /// A file that cannot be read is the compiler's to report.
    pub(super) fn read(&mut self, path: &Path) -> Option<Excerpt> {
        let stamp = Stamp::of(path);
        let is_file = stamp.is_some();
        self.stamps.push((path.to_owned(), stamp));
        let mut text = is_file.then(|| fs::read_to_string(path))?.ok()?;
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        self.may_change_directory =
            self.may_change_directory || hazard::may_change_directory(&text);
        let code = Excerpt::whole(Some(path.canonicalize().ok()?), text);
        self.sources.push(Arc::clone(&code.source));
        Some(code)
    }
}

impl Package {
    pub(crate) fn load(roots: &Roots, tests: Tests) -> Self {
        let mut package = Self::empty(tests);
        package.load_crate("crate", &roots.own);
        if let Some(Library { name, root }) = &roots.library {
            let meaning = Meaning::Is(Definition::Module(package.load_crate(name, root)));
            let public = true;
            let bindings = package.crates.entry(name.clone()).or_default();
            bindings.push(Binding { public, meaning });
        }
        package.link(0, 0);
        package
    }

    fn load_crate(&mut self, name: &str, root: &Path) -> Id<Scope> {
        let scope = self.add_scope(None, Some(name));
        if let Some(code) = self.files.read(root) {
            Outliner::new(self).file(&code, scope, Directories::beside(root));
        }
        scope
    }
}
