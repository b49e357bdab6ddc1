//! Finds the root files of the crate being compiled and of its package's library.

use std::{
    env,
    path::{Path, PathBuf},
};

use super::{
    manifest::Targets,
    package::{Library, Roots},
};

/// The crates that `file` may belong to, likeliest first. The last is the file by itself.
pub(crate) fn candidates(file: &Path) -> impl Iterator<Item = Roots> {
    let Targets { library, mut binaries } = targets();
    // The compiler's command line names the root; an editor's macro server has no such thing.
    let arguments = env::args_os().skip(1).map(PathBuf::from);
    let compiled =
        arguments.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    // Each wrong guess costs the reading of a crate.
    binaries.sort_by_key(|root| root != file);
    let library_root = library.as_ref().map(|library| library.root.clone());

    let guesses = binaries.into_iter().chain(library_root).chain([file.to_owned()]);
    let roots = compiled.map(|root| (root, true)).chain(guesses.map(|root| (root, false)));
    roots.filter(|(own, _)| own.is_file()).map(move |(own, from_compiler)| {
        let library = library.clone().filter(|library| !has_root(library, &own));
        Roots { own, library, from_compiler }
    })
}

/// The package's binaries, if `roots` is its library.
pub(crate) fn dependants(roots: &Roots) -> Vec<Roots> {
    let Targets { library, mut binaries } = targets();
    if !library.as_ref().is_some_and(|library| has_root(library, &roots.own)) {
        binaries.clear();
    }
    binaries.into_iter().map(|own| Roots { own, library: library.clone(), ..*roots }).collect()
}

fn targets() -> Targets {
    let directory = env::var_os("CARGO_MANIFEST_DIR");
    directory.map(|directory| Targets::of(directory.as_ref())).unwrap_or_default()
}

fn has_root(library: &Library, root: &Path) -> bool {
    library.root.canonicalize().ok() == root.canonicalize().ok()
}
