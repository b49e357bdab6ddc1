//! Sets aside the dependencies that can have no part in a change of directory, without outlining them.

use std::{collections::BTreeSet, path::Path};

use crate::guard::{
    hazard,
    index::{Dependency, Package, Roots},
    source::Tests,
    source::stamps::Stamps,
};

/// Keeps each library with a banned name, those that it leads to, which may re-export what it names
/// or define its traits, and all that lead to any of these.
pub(super) fn retain(dependencies: &mut Vec<Dependency>, stamps: &mut Stamps) {
    let (mut seen, mut named) = (BTreeSet::new(), BTreeSet::new());
    for Dependency { number, library, .. } in &*dependencies {
        if seen.insert(*number) && has_banned_name(&library.root, stamps) {
            named.insert(*number);
        }
    }
    let below = spread(&named, dependencies.iter().map(|edge| (edge.dependant, edge.number)));
    let kept = spread(&below, dependencies.iter().map(|edge| (edge.number, edge.dependant)));
    dependencies.retain(|edge| kept.contains(&edge.number));
}

/// `start`, and all that the steps lead to from there.
fn spread(start: &BTreeSet<usize>, steps: impl Iterator<Item = (usize, usize)>) -> BTreeSet<usize> {
    let steps: Vec<_> = steps.collect();
    let (mut reached, mut known) = (start.clone(), 0);
    while known < reached.len() {
        known = reached.len();
        for &(from, to) in &steps {
            if reached.contains(&from) {
                reached.insert(to);
            }
        }
    }
    reached
}

/// Where a glance leaves doubt the outline decides, as it knows which files are the library's.
fn has_banned_name(root: &Path, stamps: &mut Stamps) -> bool {
    if root.parent().is_some_and(|directory| is_plainly_clean(directory, stamps)) {
        return false;
    }
    let files = Package::load(&Roots::of_file(root), Tests::Skip).files;
    stamps.extend(files.stamps);
    files.may_change_directory
}

/// Whether no Rust file beneath `directory` has a banned name, or may lead to any other file.
fn is_plainly_clean(directory: &Path, stamps: &mut Stamps) -> bool {
    let Some(mut entries) = stamps.list(directory) else { return false };
    entries.all(|entry| {
        let Ok((kind, path)) = entry.and_then(|entry| Ok((entry.file_type()?, entry.path())))
        else {
            return false;
        };
        if path.extension().is_some_and(|extension| extension == "rs") {
            let text = stamps.read(&path);
            text.is_some_and(|text| !hazard::may_change_directory(&text) && !leads_away(&text))
        } else if kind.is_dir() {
            // A library at the top of its package has the build's output and other packages beside it.
            !path.with_file_name("Cargo.toml").exists() && is_plainly_clean(&path, stamps)
        } else {
            !kind.is_symlink()
        }
    })
}

/// Whether a `#[path]` or an `include!` may name anything but a Rust file further down.
fn leads_away(text: &str) -> bool {
    let attributes = text.match_indices('#').filter_map(|(at, _)| {
        let start = text[at + 1..].trim_start_matches('!').strip_prefix('[')?;
        let attribute = start.split(']').next().filter(|_| start.starts_with(['p', 'c']))?;
        attribute.split_once("path")?.1.trim_start().strip_prefix('=')
    });
    let includes = text.match_indices('!').filter(|&(at, _)| text[..at].ends_with("include"));
    let includes = includes.filter_map(|(at, _)| text[at..].split(')').next());
    attributes.chain(includes.filter(|call| !call.contains("concat!"))).any(|written| {
        !written.contains(".rs\"") || ["..", "\"/", "\\", ":"].iter().any(|up| written.contains(up))
    })
}
