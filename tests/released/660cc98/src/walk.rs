//! Finding the files under some paths, as git would see them.

use agentcli::Context;
use ignore::WalkBuilder;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The files at or under `roots`, sorted, less those that `.gitignore` excludes.
///
/// A link to a file counts as a file. A link to a directory is followed only when it is one of
/// `roots`, so no loop can form.
pub(crate) fn files(cx: &Context, roots: &[PathBuf]) -> Vec<PathBuf> {
    let mut files = BTreeSet::new();
    for root in roots {
        let mut walk = WalkBuilder::new(root);
        // Left alone, the walker matches global ignore rules from the process's directory.
        walk.current_dir(cx.cwd()).hidden(false).require_git(false);
        walk.filter_entry(|entry| entry.file_name() != ".git");
        for entry in walk.build().take_while(|_| !cx.cancelled()) {
            match entry {
                Ok(entry) if entry.path().is_file() => _ = files.insert(entry.into_path()),
                Ok(_) => {}
                Err(error) => cx.warn("UNREADABLE", error),
            }
        }
    }
    let mut files = Vec::from_iter(files);
    // In the order of the strings that callers see.
    files.sort_by(|a, b| Path::as_os_str(a).cmp(b.as_os_str()));
    files
}
