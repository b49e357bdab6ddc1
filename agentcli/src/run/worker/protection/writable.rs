//! The paths that the author and the operator have declared writable for every call.
//!
//! The kernel can only allow a path that exists. So a missing path is created, if it is known
//! whether a file or a directory is meant.

use crate::args::WriteProtection;
use crate::paths;
use crate::sys::WriteRules;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// Adds the declared paths to `rules`. Returns, as they were declared, the paths that are missing
/// and were not created, since either a file or a directory may be meant.
pub(super) fn allow_declared(
    declared: &WriteProtection,
    base: Option<&Path>,
    rules: &mut WriteRules,
) -> Vec<String> {
    let mut missing = Vec::new();
    for declared_path in &declared.writable {
        let Some(path) = resolve(declared_path, base) else { continue };
        if is_meant_as_directory(declared_path) {
            let _ = fs::create_dir_all(&path);
        } else if !path.exists() {
            missing.push(declared_path.display().to_string());
        }
        rules.allow(&path);
    }

    for declared_file in &declared.writable_files {
        let Some(path) = resolve(declared_file, base) else { continue };
        if let Some(parent) = path.parent() {
            let _ = fs::create_dir_all(parent);
        }
        let _ = File::create_new(&path);
        rules.allow(&path);
    }
    missing
}

/// The absolute path that `declared_path` means. `None` if there is none that is safe to allow.
fn resolve(declared_path: &Path, base: Option<&Path>) -> Option<PathBuf> {
    let in_home = paths::expand_tilde(declared_path, &[]).ok()?;
    let path = in_home.unwrap_or_else(|| declared_path.to_owned());
    if path.is_absolute() {
        return Some(path);
    }

    let path = paths::normalize_lexically(&base?.join(path));
    // A symlink in the project could lead anywhere.
    let crosses_symlink = paths::resolve_symlinks(&path)? != path;
    if crosses_symlink { None } else { Some(path) }
}

fn is_meant_as_directory(declared_path: &Path) -> bool {
    if paths::ends_in_separator(declared_path) {
        return true;
    }
    // To guess that a relative path is a directory would leave a new one in every project.
    if !paths::is_absolute_or_tilde(declared_path) {
        return false;
    }
    let name_has_dot =
        declared_path.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b'.'));
    !name_has_dot
}
