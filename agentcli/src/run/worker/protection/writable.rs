//! The exceptions that the author and the operator have named.
//!
//! The kernel can only allow what exists. So a missing one is made, if it is known to be a file or
//! a directory.

use crate::args::WriteProtection;
use crate::paths;
use crate::sys::WriteRules;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// Returns those that are missing and may be meant as a file or as a directory, as they were written.
pub(super) fn allow(
    declared: &WriteProtection,
    base: Option<&Path>,
    rules: &mut WriteRules,
) -> Vec<String> {
    let mut missing = Vec::new();
    for written in &declared.writable {
        let Some(path) = locate(written, base) else { continue };
        if names_directory(written) {
            let _ = fs::create_dir_all(&path);
        } else if !path.exists() {
            missing.push(written.display().to_string());
        }
        rules.allow(&path);
    }
    for path in declared.writable_files.iter().filter_map(|written| locate(written, base)) {
        let _ = path.parent().map(fs::create_dir_all);
        let _ = File::create_new(&path);
        rules.allow(&path);
    }
    missing
}

fn locate(written: &Path, base: Option<&Path>) -> Option<PathBuf> {
    let path = paths::expand(written, &[]).ok()?.unwrap_or_else(|| written.to_owned());
    if path.is_absolute() {
        return Some(path);
    }
    // A link in the project could lead anywhere.
    let path = paths::tidy(&base?.join(path));
    paths::physical(&path).filter(|physical| *physical == path)
}

fn names_directory(written: &Path) -> bool {
    if paths::ends_in_separator(written) {
        return true;
    }
    // A relative one would leave a new directory in every project.
    let has_dot = written.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b'.'));
    paths::is_in_full(written) && !has_dot
}
