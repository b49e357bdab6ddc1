//! Judges a command in its package, together with the path dependencies that may matter.

pub(crate) mod options;
pub(crate) mod search;

use crate::guard::{
    cargo as roots,
    cargo::dependencies::Selection,
    checks::hazards::options::Options,
    checks::hazards::search::Violation,
    graph::cache,
    index::{Package, Roots},
    source::Excerpt,
    source::impl_text::Location,
};

pub(crate) struct Verdict {
    pub(crate) violations: Vec<Violation>,
    pub(crate) unknown_helpers: Vec<syn::Error>,
}

impl Verdict {
    pub(crate) fn of(code: &Excerpt, location: Option<&Location>, options: &Options) -> Self {
        if let Some(location) = location
            && let Some(verdict) = Self::in_crate(code, location, options)
        {
            return verdict;
        }
        let (mut graph, scope) = cache::stand_in();
        let violations = search::violations(&mut graph, code, scope, options);
        Self { violations, unknown_helpers: Vec::new() }
    }

    fn in_crate(code: &Excerpt, location: &Location, options: &Options) -> Option<Self> {
        let candidates = roots::candidates(&location.file);
        let whole = cache::with_crate(candidates, location, |own, graph, _| {
            roots::with_dependencies(own, selection(own, &graph.package, options))
        })?;
        cache::with_crate([whole], location, |roots, graph, scope| Self {
            violations: search::violations(graph, code, scope, options),
            unknown_helpers: unknown_helpers(roots, &graph.package, options),
        })
    }
}

/// Reading every dependency is slow, so it takes a reason.
fn selection(roots: &Roots, own: &Package, options: &Options) -> Selection {
    // Any dependency may read the directory, or give a child the one that it lacks.
    if options.workspace {
        return Selection::All;
    }
    // The banned name may be one that any dependency re-exports.
    if own.files.may_change_directory {
        return Selection::All;
    }
    // The allowed helper may be in any dependency.
    if !unknown_helpers(roots, own, options).is_empty() {
        return Selection::All;
    }
    Selection::Suspects
}

fn unknown_helpers(roots: &Roots, package: &Package, options: &Options) -> Vec<syn::Error> {
    // A guessed crate may be only a part of the real one.
    if !roots.from_compiler {
        return Vec::new();
    }
    let unknown = options.unknown_helpers(package);
    // Once it is published, a helper in a dependency is out of sight.
    if !unknown.is_empty() && roots::is_packaged() {
        return Vec::new();
    }
    unknown
}
