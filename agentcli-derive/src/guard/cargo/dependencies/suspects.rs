//! Sets aside the dependencies that can have no part in a change of directory.
//!
//! Indexing a crate is slow, so most are cleared by a search of their text.

use std::collections::BTreeSet;
use std::fs::DirEntry;
use std::path::Path;

use crate::guard::hazard;
use crate::guard::index::PackageIndex;
use crate::guard::source::{CrateRoots, Dependency, FileStamps, TestCode};

/// Keeps only the suspects. These are:
///
/// 1. each library that names a function that changes directory,
/// 2. the libraries that it depends on, which may re-export that function or define its traits,
/// 3. the libraries that depend on any of the above, since a call must pass through them.
pub(super) fn retain_suspects(dependencies: &mut Vec<Dependency>, stamps: &mut FileStamps) {
    let mut searched = BTreeSet::new();
    let mut suspects = BTreeSet::new();
    for Dependency { provider, library, .. } in dependencies.iter() {
        let is_new = searched.insert(*provider);
        if is_new && may_change_directory(&library.root, stamps) {
            suspects.insert(*provider);
        }
    }

    let downwards: Vec<_> =
        dependencies.iter().map(|edge| (edge.dependant, edge.provider)).collect();
    add_reachable(&mut suspects, &downwards);
    let upwards: Vec<_> = dependencies.iter().map(|edge| (edge.provider, edge.dependant)).collect();
    add_reachable(&mut suspects, &upwards);
    dependencies.retain(|edge| suspects.contains(&edge.provider));
}

/// Adds to `packages` all that can be reached from them. Each edge is `(from, to)`.
fn add_reachable(packages: &mut BTreeSet<usize>, edges: &[(usize, usize)]) {
    let mut pending: Vec<_> = packages.iter().copied().collect();
    while let Some(package) = pending.pop() {
        for &(from, to) in edges {
            if from == package && packages.insert(to) {
                pending.push(to);
            }
        }
    }
}

/// Whether the library with this root file names a function that changes directory.
fn may_change_directory(root: &Path, stamps: &mut FileStamps) -> bool {
    if let Some(directory) = root.parent()
        && is_clean_directory(directory, stamps)
    {
        return false;
    }
    // Only an index knows which files belong to the library, and which code is test-only.
    let files = PackageIndex::load(&CrateRoots::single(root), TestCode::Skip).files;
    stamps.extend(files.stamps);
    files.may_change_directory
}

/// Whether a search of the text beneath `directory` is enough to clear the library there.
fn is_clean_directory(directory: &Path, stamps: &mut FileStamps) -> bool {
    let Some(mut entries) = stamps.read_dir(directory) else { return false };
    entries.all(|entry| entry.is_ok_and(|entry| is_clean_entry(&entry, stamps)))
}

fn is_clean_entry(entry: &DirEntry, stamps: &mut FileStamps) -> bool {
    let Ok(file_type) = entry.file_type() else { return false };
    let path = entry.path();

    if path.extension().is_some_and(|extension| extension == "rs") {
        let Some(text) = stamps.read_file(&path) else { return false };
        return !hazard::may_change_directory(&text) && !may_name_unsearched_file(&text);
    }
    if file_type.is_dir() {
        // A library at the top of its package has the build's output and other packages beside it,
        // which would be slow to search.
        let is_beside_manifest = path.with_file_name("Cargo.toml").exists();
        return !is_beside_manifest && is_clean_directory(&path, stamps);
    }
    // A symlink may lead to a directory of modules.
    !file_type.is_symlink()
}

/// Whether a `#[path]` or an `include!` may name anything but a Rust file further down.
fn may_name_unsearched_file(text: &str) -> bool {
    let path_attributes =
        text.match_indices('#').filter_map(|(offset, _)| path_attribute_value(&text[offset + 1..]));
    let includes = text.match_indices('!').filter_map(|(offset, _)| include_input(text, offset));

    path_attributes.chain(includes).any(|written| {
        let is_rust_file = written.contains(".rs\"");
        let may_leave_directory =
            ["..", "\"/", "\\", ":"].iter().any(|sign| written.contains(sign));
        !is_rust_file || may_leave_directory
    })
}

/// The text after `path =`, if the `#` before `after_hash` starts a `path` or a `cfg_attr` with
/// one.
fn path_attribute_value(after_hash: &str) -> Option<&str> {
    let inside = after_hash.trim_start_matches('!').strip_prefix('[')?;
    // Testing the first letter is a quick way to pass over most other attributes.
    if !inside.starts_with(['p', 'c']) {
        return None;
    }
    let attribute = inside.split(']').next()?;
    let (_, after_path) = attribute.split_once("path")?;
    after_path.trim_start().strip_prefix('=')
}

/// The text from the `!` at `bang` to the next `)`, if that is the input of an `include!`.
fn include_input(text: &str, bang: usize) -> Option<&str> {
    if !text[..bang].ends_with("include") {
        return None;
    }
    let input = text[bang..].split(')').next()?;
    // The index does not follow a computed path either.
    if input.contains("concat!") { None } else { Some(input) }
}
