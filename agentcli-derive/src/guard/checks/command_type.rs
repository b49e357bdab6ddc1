//! A type that a macro was given, and the crates that can be asked about it.

use quote::ToTokens;

use crate::guard::{
    cargo as roots,
    graph::Graph,
    graph::cache,
    index::{Definition, Id, Roots, Snippet, Type},
    source::Excerpt,
    source::impl_text::Location,
};

pub(crate) struct Subject {
    name: Excerpt,
    location: Location,
    /// The crate being compiled.
    own: Roots,
}

impl Subject {
    /// `None` if its source cannot be found.
    pub(crate) fn find(name: &impl ToTokens) -> Option<Self> {
        let location = Location::of(name)?;
        let candidates = roots::candidates(&location.file);
        let own = cache::with_crate(candidates, &location, |roots, _, _| roots.clone())?;
        let name = Excerpt::whole(None, name.to_token_stream().to_string());
        Some(Self { name, location, own })
    }

    pub(crate) fn is_in_library(&self) -> bool {
        roots::is_library(&self.own)
    }

    /// `None` if the source does not show the type.
    pub(crate) fn ask_own_crate<T>(&self, ask: impl Fn(&mut Graph, Id<Type>) -> T) -> Option<T> {
        self.ask(self.own.clone(), ask)
    }

    /// If the type is in the library, asks the package's binaries, as each may use it in its own way.
    pub(crate) fn ask_binaries<T>(&self, ask: impl Fn(&mut Graph, Id<Type>) -> T) -> Vec<T> {
        let binaries = roots::dependants(&self.own).into_iter();
        binaries.filter_map(|roots| self.ask(roots, &ask)).collect()
    }

    fn ask<T>(&self, roots: Roots, ask: impl Fn(&mut Graph, Id<Type>) -> T) -> Option<T> {
        cache::with_crate([roots], &self.location, |_, graph, scope| {
            let written = Snippet { code: self.name.clone(), scope };
            match graph.package.heads(&written)[..] {
                [Definition::Type(id)] => Some(ask(graph, id)),
                _ => None,
            }
        })?
    }
}
