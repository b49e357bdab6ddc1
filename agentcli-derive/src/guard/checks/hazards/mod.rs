//! Checks that a command reaches no hazard.
//!
//! `options` parses the attribute's arguments, `search` walks the call graph from the impl, and
//! `report` words each violation. This file chooses the crates to search.

pub(crate) mod options;
mod report;
pub(crate) mod search;

use proc_macro2::TokenStream;
use syn::{Error, ItemImpl};

use self::options::GuardOptions;
use self::search::Violation;
use crate::guard::cargo;
use crate::guard::cargo::dependencies::DependencySelection;
use crate::guard::graph::cache;
use crate::guard::index::PackageIndex;
use crate::guard::source::{CrateRoots, Excerpt, FoundBy, ImplText, SourceLocation};

struct Verdict {
    violations: Vec<Violation>,
    /// An error for each name in `allow(..)` that stands for nothing.
    unknown_helpers: Vec<Error>,
}

/// The errors and warnings for a command's impl, as items to put after it. `args` are the arguments
/// of `#[agentcli::command(..)]`.
pub(crate) fn check(args: TokenStream, item: &ItemImpl) -> TokenStream {
    let options = match GuardOptions::parse(args) {
        Ok(options) => options,
        // It is not known what the options were meant to allow, so any further report might be
        // wrong.
        Err(error) => return error.into_compile_error(),
    };
    let text = ImplText::new(item);
    let verdict = match check_in_crate(item, &text.code, &options) {
        Some(verdict) => verdict,
        None => check_alone(&text.code, &options),
    };

    let mut diagnostics = TokenStream::new();
    for error in verdict.unknown_helpers {
        diagnostics.extend(error.into_compile_error());
    }
    for violation in &verdict.violations {
        diagnostics.extend(report::diagnostic(violation, text.span_at(violation.offset), &options));
    }
    diagnostics
}

/// Checks the impl together with all that it reaches. Returns `None` if its crate cannot be found.
fn check_in_crate(item: &ItemImpl, code: &Excerpt, options: &GuardOptions) -> Option<Verdict> {
    let location = SourceLocation::of_type_name(&item.self_ty)?;

    // The crate is first indexed by itself, to learn which dependencies are worth indexing with it.
    let candidates = cargo::candidate_crates(&location.file);
    let roots = cache::with_crate_at(candidates, &location, |roots, graph, _| {
        cargo::with_dependencies(roots, select_dependencies(roots, &graph.package, options))
    })?;

    cache::with_crate_at([roots], &location, |roots, graph, scope| Verdict {
        violations: search::find_violations(graph, code, scope, options),
        unknown_helpers: unknown_helpers(roots, &graph.package, options),
    })
}

/// Checks only the impl's own text.
fn check_alone(code: &Excerpt, options: &GuardOptions) -> Verdict {
    let (mut graph, scope) = cache::fallback_crate();
    let violations = search::find_violations(&mut graph, code, scope, options);
    Verdict { violations, unknown_helpers: Vec::new() }
}

/// Indexing every dependency is slow, so it is done only for a reason.
fn select_dependencies(
    roots: &CrateRoots,
    package: &PackageIndex,
    options: &GuardOptions,
) -> DependencySelection {
    // Any dependency may read the directory, or give a `Command` the directory that it lacks.
    if options.workspace {
        return DependencySelection::All;
    }
    // The package names a function that changes directory, and any dependency may re-export it.
    if package.files.may_change_directory {
        return DependencySelection::All;
    }
    // An allowed helper that is not in the package may be in any dependency.
    if !unknown_helpers(roots, package, options).is_empty() {
        return DependencySelection::All;
    }
    DependencySelection::Suspects
}

fn unknown_helpers(
    roots: &CrateRoots,
    package: &PackageIndex,
    options: &GuardOptions,
) -> Vec<Error> {
    // A guessed crate may be only a part of the real one.
    if roots.found_by == FoundBy::Guess {
        return Vec::new();
    }
    let errors = options.unknown_helpers(package);
    // In a published package the dependencies have no paths, so a helper in one cannot be found.
    if !errors.is_empty() && cargo::is_packaged() {
        return Vec::new();
    }
    errors
}
