//! Judges a command in its package, and then once more with the package's path dependencies.
//!
//! The first search sees no dependency, so nothing in one can make or unmake an error unless the
//! command says `workspace`.

use super::{
    cache,
    dependencies::Selection,
    graph::Graph,
    hazard::Hazard,
    input::Location,
    options::{Options, Territory},
    package::{Id, Roots, Scope},
    roots,
    search::{self, Violation},
    text::Excerpt,
};

pub(super) struct Verdict {
    pub(super) violations: Vec<Violation>,
    pub(super) unknown_helpers: Vec<syn::Error>,
}

impl Verdict {
    pub(super) fn of(code: &Excerpt, location: Option<&Location>, options: &Options) -> Self {
        location.and_then(|location| Self::in_crate(code, location, options)).unwrap_or_else(|| {
            let (mut graph, scope) = cache::stand_in();
            let violations = search::violations(&mut graph, code, scope, options);
            Self { violations, unknown_helpers: Vec::new() }
        })
    }

    fn in_crate(code: &Excerpt, location: &Location, options: &Options) -> Option<Self> {
        let judge = |roots: &Roots, graph: &mut Graph, scope: Id<Scope>| {
            let violations = search::violations(graph, code, scope, options);
            // A guessed crate may be only a part of the real one.
            let unknown = roots.from_compiler.then(|| options.unknown_helpers(&graph.package));
            // Once it is published, a helper in a dependency is out of sight.
            let unknown = unknown.filter(|unknown| !unknown.is_empty() && !roots::is_packaged());
            Self { violations, unknown_helpers: unknown.unwrap_or_default() }
        };
        let candidates = roots::candidates(&location.file);
        let (own, roots, has_banned_name) =
            cache::with_crate(candidates, location, |roots, graph, scope| {
                (
                    judge(roots, graph, scope),
                    roots.clone(),
                    graph.package.files.may_change_directory,
                )
            })?;
        let reads_matter = options.strict || options.territory == Territory::Workspace;
        let needs_all = reads_matter || has_banned_name || !own.unknown_helpers.is_empty();
        let selection = if needs_all { Selection::All } else { Selection::Suspects };
        let wider = roots::with_dependencies(roots, selection);
        let Some(mut whole) = cache::with_crate(wider, location, judge) else { return Some(own) };
        if options.territory == Territory::Package {
            // Otherwise a read would show only when some other crate happens to have a banned name.
            whole
                .violations
                .retain(|found| reads_matter || found.hazard == Hazard::ChangeDirectory);
            whole.violations.retain(|found| !own.violations.iter().any(|own| own.repeats(found)));
            for found in &mut whole.violations {
                found.is_outside = true;
            }
            whole.violations.extend(own.violations);
            whole.violations.sort_by_key(|violation| violation.at);
        }
        Some(whole)
    }
}
