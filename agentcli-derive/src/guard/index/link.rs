//! Connects glob imports and impls to what they name. This has to wait until all items are
//! recorded.

use super::PackageIndex;
use super::definitions::{Definition, ImplBlock, Scope};
use super::resolve::{Namespace, as_strs};
use super::table::Id;

impl PackageIndex {
    pub(super) fn link_all(&mut self) {
        self.link_new(0, 0);
    }

    /// Links the scopes and impls that were added since the tables had these lengths.
    pub(super) fn link_new(&mut self, known_scopes: usize, known_impls: usize) {
        // There are two passes, since one glob's path can start with a name that another supplies.
        for _ in 0..2 {
            for scope in self.scopes.ids_from(known_scopes) {
                for index in 0..self.scopes[scope].globs.len() {
                    self.link_glob(scope, index);
                }
            }
        }
        for block in self.impls.ids_from(known_impls) {
            self.link_self_type(block);
            self.link_trait(block);
        }
    }

    fn link_glob(&mut self, scope: Id<Scope>, index: usize) {
        // A glob must not supply the start of its own path.
        self.scopes[scope].globs[index].targets.clear();

        let path = as_strs(&self.scopes[scope].globs[index].path);
        let mut targets = self.resolve(scope, &path, Namespace::Type);
        // A foreign target may be a guess from another glob, and guesses that build on guesses
        // would multiply with each further glob.
        targets.retain(|target| !matches!(target, Definition::Foreign(_)));
        if targets.is_empty() {
            targets = self.resolve_without_guessing(scope, &path, Namespace::Type);
        }
        self.scopes[scope].globs[index].targets = targets;
    }

    fn link_self_type(&mut self, block: Id<ImplBlock>) {
        for definition in self.resolve_type(&self.impls[block].self_type) {
            if let Definition::Type(self_type) = definition {
                self.impls[block].self_types.push(self_type);
                self.types[self_type].impls.push(block);
            }
        }
    }

    fn link_trait(&mut self, block: Id<ImplBlock>) {
        let ImplBlock { trait_path, self_type, .. } = &self.impls[block];
        for definition in self.resolve(self_type.scope, &as_strs(trait_path), Namespace::Type) {
            if let Definition::Type(local_trait) = definition {
                self.impls[block].local_trait = Some(local_trait);
                self.types[local_trait].implementors.push(block);
            }
        }
    }
}
