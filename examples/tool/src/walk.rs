//! Finding the files under some paths, as git would see them.

use crate::checkout;
use crate::unreadable::Unreadable;
use agentcli::Context;
use ignore::{DirEntry, Walk, WalkBuilder};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// The files at or under `roots`, less those that `.gitignore` excludes. Each comes once, as it is
/// found, and the order is the same every time.
///
/// A link to a file counts as a file. A link to a directory is followed only when it is one of
/// `roots`, so no loop can form. Likewise, another checkout and the files of version control are
/// entered only when they are one of `roots`.
pub(crate) fn each_file(
    cx: &Context,
    roots: &[PathBuf],
    unreadable: &Unreadable,
) -> impl Iterator<Item = PathBuf> {
    let entries = roots.iter().flat_map(|root| walk(cx, root, roots));
    let mut seen = HashSet::new();
    entries
        .take_while(|_| !cx.cancelled())
        // Like git, pass over a rule in an ignore file that is no valid pattern.
        .filter(|entry| entry.as_ref().err().is_none_or(ignore::Error::is_io))
        .filter_map(|entry| entry.map_err(|error| unreadable.note(error.to_string())).ok())
        .map(DirEntry::into_path)
        .filter(move |path| path.is_file() && seen.insert(path.clone()))
}

/// The same files, in the order of the strings that callers see.
pub(crate) fn files(cx: &Context, roots: &[PathBuf], unreadable: &Unreadable) -> Vec<PathBuf> {
    let mut files: Vec<_> = each_file(cx, roots, unreadable).collect();
    files.sort_by(|a, b| Path::as_os_str(a).cmp(b.as_os_str()));
    files
}

fn walk(cx: &Context, root: &Path, roots: &[PathBuf]) -> Walk {
    let mut walk = WalkBuilder::new(root);
    // Left alone, the walker matches global ignore rules from the process's directory.
    walk.current_dir(cx.cwd()).hidden(false).sort_by_file_name(Ord::cmp);
    // With this, the rules of an outer checkout end at the top of the inner one. Outside any, it
    // would turn all rules off.
    let knows_top = |top| checkout::has(top, ".git") || checkout::has(top, ".jj");
    walk.require_git(checkout::top_of(root).is_some_and(knows_top));

    let cx = cx.clone();
    let roots = roots.to_vec();
    walk.filter_entry(move |entry| is_own(&cx, entry, &roots)).build()
}

fn is_own(cx: &Context, entry: &DirEntry, roots: &[PathBuf]) -> bool {
    let path = entry.path();
    if !entry.file_type().is_some_and(|kind| kind.is_dir()) {
        // In a worktree, a file of this name stands in for the directory.
        return !path.ends_with(".git");
    }
    if checkout::is_metadata(path) {
        return false;
    }
    if !checkout::is_top(path) {
        return true;
    }
    // Without a word, "no issues" would seem to cover it. One that is named has a walk of its own.
    if !roots.iter().any(|root| root == path) {
        let message = format!("{} is another checkout: name it to include it", path.display());
        cx.warn("CHECKOUT_SKIPPED", message);
    }
    false
}
