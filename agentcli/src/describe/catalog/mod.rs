//! The commands that a program offers, as a flat list for the manifest, the skill and MCP.
//!
//! The list starts with the root, and each command is followed directly by its descendants.

mod data_schema;
mod entry;
pub(crate) mod values;

pub(crate) use entry::CatalogEntry;

use crate::args::{Program, with_framework_flags};
use crate::error::Error;
use clap::Command;

/// Builds the program's whole clap tree, with the framework's flags.
///
/// Fails if the author of an adopted program has declared something that the tree does not have.
pub(crate) fn build_tree(program: &Program) -> Result<Command, Error> {
    program.check_declarations()?;
    let mut root = with_framework_flags(program);
    root.build();
    Ok(root)
}

/// Lists `root`, which must be built, and every command beneath it that is not hidden.
pub(crate) fn entries<'a>(program: &Program, root: &'a Command) -> Vec<CatalogEntry<'a>> {
    let mut entries = entries_with_hidden(program, root);
    entries.retain(|entry| entry.is_root() || !entry.is_hidden());
    entries
}

/// Like [`entries`], but includes the hidden commands.
pub(super) fn entries_with_hidden<'a>(
    program: &Program,
    root: &'a Command,
) -> Vec<CatalogEntry<'a>> {
    let mut entries = Vec::new();
    push_subtree(&mut entries, program, CatalogEntry::root(program, root));
    entries
}

fn push_subtree<'a>(
    entries: &mut Vec<CatalogEntry<'a>>,
    program: &Program,
    entry: CatalogEntry<'a>,
) {
    let children = entry.children(program);
    entries.push(entry);
    for child in children {
        push_subtree(entries, program, child);
    }
}

/// Pairs each of `entries` with the entries that are beneath it, at any depth.
pub(super) fn with_descendants<'e, 'a>(
    entries: &'e [CatalogEntry<'a>],
) -> impl Iterator<Item = (&'e CatalogEntry<'a>, &'e [CatalogEntry<'a>])> {
    entries.iter().enumerate().map(|(index, entry)| {
        let following = &entries[index + 1..];
        let count = following.partition_point(|other| other.is_within(entry));
        (entry, &following[..count])
    })
}

/// The program's version, or the framework's if the program has none.
pub(crate) fn version(root: &Command) -> &str {
    root.get_version().unwrap_or(env!("CARGO_PKG_VERSION"))
}
