//! Builds an index from the crates on disk, and adds the items that are met later.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::PackageIndex;
use super::definitions::{Definition, Referent, Scope};
use super::items::{Item, split_block};
use super::outline::Outliner;
use super::table::Id;
use crate::guard::hazard;
use crate::guard::source::{CrateRoots, Dependency, Excerpt, Source, TestCode};

impl PackageIndex {
    pub(crate) fn load(roots: &CrateRoots, test_code: TestCode) -> Self {
        let mut package = Self::empty();
        // A dependency's tests are never built, so `test_code` is set only after they are loaded.
        let libraries = package.load_dependencies(&roots.dependencies);
        package.test_code = test_code;
        let own_crates = package.load_own_crates(roots);

        for dependency in roots.dependencies.iter() {
            let name = &dependency.library.name;
            let library = libraries[&dependency.provider];
            if let Some(&dependant) = libraries.get(&dependency.dependant) {
                package.add_extern_crate(dependant, name, library);
            } else {
                for &dependant in &own_crates {
                    package.add_extern_crate(dependant, name, library);
                }
            }
        }
        package.link_all();

        package.files.may_change_directory =
            package.files.sources.iter().any(|source| package.may_change_directory_in(source));
        package
    }

    /// Records the items of a block, in a new scope inside `outer`. Returns that scope.
    pub(crate) fn declare_items(
        &mut self,
        items: &[Item],
        block: &Excerpt,
        outer: Id<Scope>,
    ) -> Id<Scope> {
        let known_scopes = self.scopes.len();
        let known_impls = self.impls.len();
        let scope = self.add_inner_scope(outer);
        Outliner::new(self).record_block(items, block, scope);
        self.link_new(known_scopes, known_impls);
        scope
    }

    /// Like [`Self::declare_items`], for all the items in `code`.
    pub(crate) fn declare_code(&mut self, code: &Excerpt, outer: Id<Scope>) -> Id<Scope> {
        let tokens = code.tokens();
        let items = split_block(&tokens, self.test_code).items;
        self.declare_items(&items, code, outer)
    }

    /// Loads each library once. Returns their root scopes, by the numbers of their packages.
    fn load_dependencies(&mut self, dependencies: &[Dependency]) -> BTreeMap<usize, Id<Scope>> {
        let mut libraries = BTreeMap::new();
        for Dependency { provider, library, .. } in dependencies {
            libraries
                .entry(*provider)
                .or_insert_with(|| self.load_crate(&library.name, &library.root));
        }
        for scope in self.scopes.ids() {
            self.scopes[scope].is_in_dependency = true;
        }
        libraries
    }

    /// Loads the crate itself and its package's library. Returns their root scopes.
    fn load_own_crates(&mut self, roots: &CrateRoots) -> Vec<Id<Scope>> {
        let first_file = self.files.sources.len();
        let own_root = self.load_crate("crate", &roots.own);
        self.files.own_crate = first_file..self.files.sources.len();

        let Some(library) = &roots.library else { return vec![own_root] };
        let library_root = self.load_crate(&library.name, &library.root);
        self.add_extern_crate(own_root, &library.name, library_root);
        vec![own_root, library_root]
    }

    fn load_crate(&mut self, name: &str, root_file: &Path) -> Id<Scope> {
        let scope = self.add_crate_scope(name);
        Outliner::new(self).record_file_at(root_file, scope);
        scope
    }

    fn add_extern_crate(&mut self, dependant: Id<Scope>, name: &str, library: Id<Scope>) {
        self.add_extern_name(dependant, name, Referent::Definition(Definition::Module(library)));
    }

    /// Whether `source` names a function that changes directory. Tests often do, so only the text
    /// between the skipped ranges is searched.
    fn may_change_directory_in(&self, source: &Arc<Source>) -> bool {
        let mut start = 0;
        for skipped in self.skipped.iter().filter(|code| code.is_in(source)) {
            if let Some(text) = source.text.get(start..skipped.range.start)
                && hazard::may_change_directory(text)
            {
                return true;
            }
            start = start.max(skipped.range.end);
        }
        hazard::may_change_directory(&source.text[start..])
    }
}
