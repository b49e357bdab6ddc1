//! Keeps each crate's call graph from one use of a macro to the next, and finds the scope in which
//! a macro's input stands.

use std::sync::{Arc, Mutex, PoisonError};

use super::CallGraph;
use crate::guard::index::{Id, PackageIndex, Scope};
use crate::guard::source::{CrateRoots, Excerpt, Source, SourceLocation, TestCode};

static CACHE: Mutex<Vec<CachedGraph>> = Mutex::new(Vec::new());

struct CachedGraph {
    roots: CrateRoots,
    graph: CallGraph,
}

/// Finds the first of the `candidates` that has code at `location`, and calls `read` with that
/// crate, its graph and the scope at `location`. Returns `None` if no candidate has such code.
pub(crate) fn with_crate_at<T>(
    candidates: impl IntoIterator<Item = CrateRoots>,
    location: &SourceLocation,
    read: impl FnOnce(&CrateRoots, &mut CallGraph, Id<Scope>) -> T,
) -> Option<T> {
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    for roots in candidates {
        // Test-only code is indexed only if the location turns out to be in it.
        for test_code in [TestCode::Skip, TestCode::Keep] {
            // The graph is out of the cache while it is in use, so that a panic discards it.
            let mut cached = take_or_load(&mut cache, &roots, test_code);
            if let Some(scope) = scope_at(&mut cached.graph, location) {
                let result = read(&roots, &mut cached.graph, scope);
                cache.push(cached);
                return Some(result);
            }
            cache.push(cached);
        }
    }
    None
}

fn take_or_load(
    cache: &mut Vec<CachedGraph>,
    roots: &CrateRoots,
    test_code: TestCode,
) -> CachedGraph {
    let is_wanted = |cached: &CachedGraph| {
        cached.roots == *roots && cached.graph.package.test_code == test_code
    };
    if let Some(index) = cache.iter().position(is_wanted) {
        let cached = cache.swap_remove(index);
        if cached.graph.package.files.stamps.are_current(roots.found_by) {
            return cached;
        }
    }
    let graph = CallGraph::new(PackageIndex::load(roots, test_code));
    CachedGraph { roots: roots.clone(), graph }
}

/// The innermost scope at `location`. Returns `None` if the crate, as indexed, has no code there.
fn scope_at(graph: &mut CallGraph, location: &SourceLocation) -> Option<Id<Scope>> {
    let source = graph.package.files.find(&location.file)?;
    let offset = source.offset_of(location.line, location.column);
    let is_here = |code: &Excerpt| code.contains(&source, offset);

    // Usually the location is the type of an impl that the index has already recorded.
    if let Some(command) = graph.package.command_types.iter().find(|ty| is_here(&ty.code)) {
        return Some(command.scope);
    }

    scan_enclosing_functions(graph, &source, offset);
    if graph.package.skipped.iter().any(is_here) {
        return None;
    }
    let innermost = graph.package.scope_ranges.iter().rfind(|range| is_here(&range.code))?;
    Some(innermost.scope)
}

/// The scopes inside a function exist only once it has been scanned. Scanning also declares the
/// functions that are nested in it, so this loop reaches those in turn.
fn scan_enclosing_functions(graph: &mut CallGraph, source: &Arc<Source>, offset: usize) {
    let mut index = 0;
    while let Some(function) = graph.package.functions.id_at(index) {
        if graph.package.functions[function].body.contains(source, offset) {
            graph.function_body(function);
        }
        index += 1;
    }
}

/// A graph and a scope for an impl whose crate cannot be found. The crate is empty, apart from the
/// imports that let common names mean what they usually do.
pub(crate) fn fallback_crate() -> (CallGraph, Id<Scope>) {
    const USUAL_IMPORTS: &str = "
        use std::env::set_current_dir;
        use std::fs::{File, OpenOptions};
        use std::path::{Path, PathBuf};
        use nix::unistd;";

    let mut package = PackageIndex::empty();
    let root = package.add_crate_scope("crate");
    let scope = package.declare_code(&Excerpt::from_text(USUAL_IMPORTS.to_owned()), root);
    (CallGraph::new(package), scope)
}
