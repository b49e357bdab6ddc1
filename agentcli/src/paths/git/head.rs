//! A git directory's `HEAD`, and the branch that it leads to.

use super::files::read_file;
use crate::sys;
use std::path::Path;

/// git follows no longer chain of symbolic refs than this. The chain may be a loop.
const MOST_SYMBOLIC_REFS: usize = 5;

/// The branch that `HEAD` names when the real refs are kept in a reftable.
const REFTABLE_PLACEHOLDER: &[u8] = b".invalid";

/// Whether `dir` has a `HEAD`, as every git directory does.
pub(super) fn has_head(dir: &Path) -> bool {
    let head = dir.join("HEAD");
    head.is_file() || read_symlink_ref(&head).is_some()
}

/// The branch that the `HEAD` in `git_dir` leads to. `repository` is the shared git directory.
pub(super) fn read_branch(git_dir: &Path, repository: &Path) -> Option<String> {
    let mut target = read_symbolic_ref(&git_dir.join("HEAD"))?;
    // A branch may be another name for a branch.
    for _ in 1..MOST_SYMBOLIC_REFS {
        match read_symbolic_ref(&repository.join(sys::path_from_bytes(&target))) {
            Some(next) => target = next,
            None => break,
        }
    }

    let branch = target.strip_prefix(b"refs/heads/")?;
    if branch == REFTABLE_PLACEHOLDER {
        return None;
    }
    Some(String::from_utf8_lossy(branch).into_owned())
}

/// The name of the ref that the ref at `path` points to. `None` if it names a commit instead.
fn read_symbolic_ref(path: &Path) -> Option<Vec<u8>> {
    if let Some(target) = read_symlink_ref(path) {
        return Some(target);
    }
    let content = read_file(path)?;
    Some(content.strip_prefix(b"ref:")?.trim_ascii().to_vec())
}

/// Under `core.preferSymlinkRefs`, a symbolic ref is a symlink that holds the other ref's name. The
/// symlink is not followed, because it dangles unless the other ref is a file in the same git
/// directory.
fn read_symlink_ref(path: &Path) -> Option<Vec<u8>> {
    let target = path.read_link().ok()?.into_os_string().into_encoded_bytes();
    target.starts_with(b"refs/").then_some(target)
}
