//! The shape of the library's source, as docs/architecture.md describes it.

mod codes;
mod cycles;
mod layers;

use std::fs;
use std::path::{Path, PathBuf};

/// The `src` directory of a crate of this workspace.
fn source_dir(package: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(package).join("src")
}

/// Every file at or under `path`.
fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}
