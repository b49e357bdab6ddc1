//! Finding the files under some paths, as git would see them.

use crate::unreadable::Unreadable;
use agentcli::Context;
use ignore::WalkBuilder;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The files at or under `roots`, less those that `.gitignore` excludes. Each comes once, as it is
/// found, and the order is the same every time.
///
/// A link to a file counts as a file. A link to a directory is followed only when it is one of
/// `roots`, so no loop can form.
pub(crate) fn each_file(
    cx: &Context,
    roots: &[PathBuf],
    unreadable: &Unreadable,
) -> impl Iterator<Item = PathBuf> {
    let entries = roots.iter().flat_map(|root| {
        let mut walk = WalkBuilder::new(root);
        // Left alone, the walker matches global ignore rules from the process's directory.
        walk.current_dir(cx.cwd()).hidden(false).require_git(false);
        walk.filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp).build()
    });
    let mut seen = HashSet::new();
    entries
        .take_while(|_| !cx.cancelled())
        // Like git, pass over a rule in an ignore file that is no valid pattern.
        .filter(|entry| entry.as_ref().err().is_none_or(ignore::Error::is_io))
        .filter_map(|entry| entry.map_err(|error| unreadable.note(error.to_string())).ok())
        .map(ignore::DirEntry::into_path)
        .filter(move |path| path.is_file() && seen.insert(path.clone()))
}

/// The same files, in the order of the strings that callers see.
pub(crate) fn files(cx: &Context, roots: &[PathBuf], unreadable: &Unreadable) -> Vec<PathBuf> {
    let mut files: Vec<_> = each_file(cx, roots, unreadable).collect();
    files.sort_by(|a, b| Path::as_os_str(a).cmp(b.as_os_str()));
    files
}
