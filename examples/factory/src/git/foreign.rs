//! Checkouts of other version control systems. git takes them for plain directories of its own.

use std::path::Path;

/// What jj, Mercurial, Sapling, Subversion and Bazaar keep at the top of a checkout.
const MARKERS: [&str; 5] = [".jj", ".hg", ".sl", ".svn", ".bzr"];

/// The top of such a checkout that holds `path`, and lies beneath git's `root`. One at `root`
/// itself, such as a colocated jj repository, is git's checkout too.
pub(super) fn checkout_around<'a>(path: &'a Path, root: &Path) -> Option<&'a Path> {
    let mut beneath = path.ancestors().take_while(|dir| dir.starts_with(root) && *dir != root);
    beneath.find(|dir| MARKERS.iter().any(|marker| dir.join(marker).is_dir()))
}

/// Whether `file` is part of such a checkout, or one of the system's own files.
pub(super) fn owns(file: &Path, root: &Path) -> bool {
    if MARKERS.iter().any(|marker| file.starts_with(root.join(marker))) {
        return true;
    }
    file.parent().is_some_and(|dir| checkout_around(dir, root).is_some())
}
