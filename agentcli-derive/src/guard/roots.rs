//! Finds the root files of the crate being compiled and of its package's library.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use super::package::{Library, Roots};

/// The crates that `file` may belong to, likeliest first. The last is the file by itself.
pub(crate) fn candidates(file: &Path) -> impl Iterator<Item = Roots> {
    let manifest_dir = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let library = manifest_dir.as_deref().and_then(library);
    // The compiler's command line names the root; an editor's macro server has no such thing.
    let arguments = env::args_os().skip(1).map(PathBuf::from);
    let compiled =
        arguments.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    let conventional = manifest_dir.map(|directory| directory.join("src/main.rs"));
    let library_root = library.as_ref().map(|library| library.root.clone());

    let guesses = conventional.into_iter().chain(library_root).chain([file.to_owned()]);
    let roots = compiled.map(|root| (root, true)).chain(guesses.map(|root| (root, false)));
    roots.filter(|(own, _)| own.is_file()).map(move |(own, from_compiler)| {
        let is_another =
            |library: &Library| library.root.canonicalize().ok() != own.canonicalize().ok();
        let library = library.clone().filter(is_another);
        Roots { own, library, from_compiler }
    })
}

fn library(manifest_dir: &Path) -> Option<Library> {
    let manifest = fs::read_to_string(manifest_dir.join("Cargo.toml")).ok()?;
    let root = manifest_dir.join(library_key(&manifest, "path").unwrap_or("src/lib.rs"));
    let name = match library_key(&manifest, "name") {
        Some(name) => name.to_owned(),
        None => env::var("CARGO_PKG_NAME").ok()?.replace('-', "_"),
    };
    root.is_file().then_some(Library { name, root })
}

/// A string in the `[lib]` table. Two keys do not pay for a TOML parser in every user's build.
fn library_key<'m>(manifest: &'m str, key: &str) -> Option<&'m str> {
    let lines = manifest.lines().map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t']));
    let table = lines.skip_while(|line| !line.starts_with("[lib]")).skip(1);
    let mut table = table.take_while(|line| !line.starts_with('['));
    table.find_map(|line| {
        let (_, value) = line.split_once('=').filter(|(name, _)| name.trim() == key)?;
        value.split(['"', '\'']).nth(1)
    })
}
