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
    let manifest_dir = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let Targets { library, mut binaries } =
        manifest_dir.as_deref().map(Targets::of).unwrap_or_default();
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
        let is_another =
            |library: &Library| library.root.canonicalize().ok() != own.canonicalize().ok();
        let library = library.clone().filter(is_another);
        Roots { own, library, from_compiler }
    })
}
