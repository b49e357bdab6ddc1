//! Keeps each crate's graph from one command to the next, and finds an impl's place in it.

use std::sync::{Mutex, PoisonError};

use crate::guard::{
    graph::Graph,
    index::{Id, Package, Roots, Scope, partition},
    source::impl_text::Location,
    source::{Excerpt, Tests},
};

/// An editor keeps the macro loaded while files change, so entries are checked before each use.
static GRAPHS: Mutex<Vec<(Roots, Graph)>> = Mutex::new(Vec::new());

/// Calls `read` with the first of the crates that holds `location`, and the scope there.
pub(crate) fn with_crate<T>(
    candidates: impl IntoIterator<Item = Roots>,
    location: &Location,
    read: impl FnOnce(&Roots, &mut Graph, Id<Scope>) -> T,
) -> Option<T> {
    let mut graphs = GRAPHS.lock().unwrap_or_else(PoisonError::into_inner);
    for roots in candidates {
        for tests in [Tests::Skip, Tests::Keep] {
            let is_wanted =
                |(known, graph): &(Roots, Graph)| *known == roots && graph.package.tests == tests;
            let kept = graphs.iter().position(is_wanted).map(|index| graphs.swap_remove(index).1);
            let kept = kept
                .filter(|graph| roots.from_compiler || graph.package.files.stamps.are_unchanged());
            let mut graph = kept.unwrap_or_else(|| Graph::new(Package::load(&roots, tests)));
            let Some(scope) = scope_at(&mut graph, location) else {
                graphs.push((roots.clone(), graph));
                continue;
            };
            let result = read(&roots, &mut graph, scope);
            graphs.push((roots.clone(), graph));
            return Some(result);
        }
    }
    None
}

/// The innermost scope at a location; `None` if the crate, as it was read, has no code there.
fn scope_at(graph: &mut Graph, location: &Location) -> Option<Id<Scope>> {
    let source = graph.package.files.find(&location.file)?;
    let offset = source.offset_of(location.line, location.column);
    let holds = |code: &Excerpt| code.holds(&source, offset);
    if let Some(command) = graph.package.commands.iter().find(|command| holds(&command.code)) {
        return Some(command.scope);
    }
    // Not in the outline: a macro writes it, or it stands in a function, whose scopes exist
    // only once it has been read.
    let mut known = 0;
    while let Some(function) = {
        let functions = &graph.package.functions;
        functions.ids_from(known).find(|&id| holds(&functions[id].body))
    } {
        known = function.index() + 1;
        graph.function_body(function);
    }
    if graph.package.skipped.iter().any(holds) {
        return None;
    }
    let mut extents = graph.package.extents.iter();
    extents.rfind(|(code, _)| holds(code)).map(|&(_, scope)| scope)
}

/// A stand-in for a crate whose source cannot be found: names mean what they usually do.
pub(crate) fn stand_in() -> (Graph, Id<Scope>) {
    const IMPORTS: &str =
        "use std::{env::set_current_dir, fs::{File, OpenOptions}, path::{Path, PathBuf}};
        use nix::unistd;";
    let mut package = Package::empty(Tests::Skip);
    let root = package.add_scope(None, Some("crate"));
    let code = Excerpt::whole(None, IMPORTS.to_owned());
    let scope = package.declare(&partition(&code.tokens(), Tests::Skip).0, &code, root);
    (Graph::new(package), scope)
}
