//! Finds in the call graph the type that a macro was given.

use quote::ToTokens;

use crate::guard::cargo;
use crate::guard::graph::{CallGraph, cache};
use crate::guard::index::{Definition, Id, ScopedCode, TypeDef};
use crate::guard::source::{CrateRoots, Excerpt, SourceLocation};

/// A command's type, and the crate that it is in. Each crate that uses the type has a graph of its
/// own, and a question about the type is asked of one graph at a time.
pub(super) struct CommandType {
    name: Excerpt,
    location: SourceLocation,
    /// The crate that is being compiled.
    own_crate: CrateRoots,
}

impl CommandType {
    /// Returns `None` if the type's source cannot be found.
    pub(super) fn find(name: &impl ToTokens) -> Option<Self> {
        let location = SourceLocation::of_type_name(name)?;
        let candidates = cargo::candidate_crates(&location.file);
        let own_crate = cache::with_crate_at(candidates, &location, |roots, _, _| roots.clone())?;
        let name = Excerpt::from_text(name.to_token_stream().to_string());
        Some(Self { name, location, own_crate })
    }

    pub(super) fn is_in_library(&self) -> bool {
        cargo::is_library(&self.own_crate)
    }

    /// Returns `None` if the type is not in the index, as when a macro declares it.
    pub(super) fn ask_own_crate<T>(
        &self,
        question: impl Fn(&mut CallGraph, Id<TypeDef>) -> T,
    ) -> Option<T> {
        self.ask(self.own_crate.clone(), question)
    }

    /// If the type is in the package's library, asks each binary, since each may use the type in
    /// its own way.
    pub(super) fn ask_binaries<T>(
        &self,
        question: impl Fn(&mut CallGraph, Id<TypeDef>) -> T,
    ) -> Vec<T> {
        let binaries = cargo::binaries_using(&self.own_crate);
        binaries.into_iter().filter_map(|binary| self.ask(binary, &question)).collect()
    }

    fn ask<T>(
        &self,
        roots: CrateRoots,
        question: impl Fn(&mut CallGraph, Id<TypeDef>) -> T,
    ) -> Option<T> {
        cache::with_crate_at([roots], &self.location, |_, graph, scope| {
            let written = ScopedCode { code: self.name.clone(), scope };
            match graph.package.resolve_type(&written)[..] {
                [Definition::Type(id)] => Some(question(graph, id)),
                _ => None,
            }
        })?
    }
}
