//! Telling a project's own files from those of version control, and of other checkouts.

use std::path::Path;

/// What git, jj, Mercurial, Sapling, Subversion and Bazaar keep at the top of a checkout.
const MARKERS: [&str; 6] = [".git", ".jj", ".hg", ".sl", ".svn", ".bzr"];

/// Whether version control keeps its own files in `path`.
pub(crate) fn is_metadata(path: &Path) -> bool {
    MARKERS.iter().any(|marker| path.ends_with(marker)) || is_git_directory(path)
}

/// A bare repository can have any name. Its `HEAD` may be a link that dangles.
fn is_git_directory(dir: &Path) -> bool {
    dir.join("objects").is_dir()
        && dir.join("refs").is_dir()
        && dir.join("HEAD").symlink_metadata().is_ok()
}

/// Whether `dir` is the top of a repository, a worktree, a workspace or a submodule.
pub(crate) fn is_top(dir: &Path) -> bool {
    MARKERS.iter().any(|marker| has(dir, marker))
}

/// The top of the checkout that `path` lies in.
pub(crate) fn top_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|dir| is_top(dir))
}

/// An empty directory does not count, since some sandboxes leave such a `.git` behind.
pub(crate) fn has(dir: &Path, marker: &str) -> bool {
    let marker = dir.join(marker);
    marker.is_file() || marker.read_dir().is_ok_and(|mut entries| entries.next().is_some())
}

/// Whether `file` belongs to version control, by whichever links it was reached.
pub(crate) fn lies_in_metadata(file: &Path) -> bool {
    let physical = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    // A worktree may itself lie in a bare repository.
    physical.ancestors().take_while(|dir| !is_top(dir)).any(is_metadata)
}
