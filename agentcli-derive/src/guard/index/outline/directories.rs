//! The compiler's rules for where the file of a module is.

use std::path::{Path, PathBuf};

/// Where the `mod name;` declarations of one module find their files.
pub(super) struct ModuleDirectories {
    /// The directory that a `#[path]` is relative to.
    for_path_attribute: PathBuf,
    /// The directory that holds `name.rs` or `name/mod.rs`.
    for_name: PathBuf,
}

/// A file that may hold a module.
pub(super) struct ModuleFile {
    pub(super) path: PathBuf,
    /// The directories for the modules that the file declares in turn.
    pub(super) directories: ModuleDirectories,
}

impl ModuleDirectories {
    /// The directories of a crate's root, a `mod.rs`, or a file that was named by its path.
    pub(super) fn beside(file: &Path) -> Self {
        Self::both(file.parent().unwrap_or(file).to_owned())
    }

    fn both(directory: PathBuf) -> Self {
        Self { for_path_attribute: directory.clone(), for_name: directory }
    }

    /// Resolves the path in a `#[path]` or an `include!`. A path that is written for Windows is
    /// followed on any system.
    pub(super) fn resolve(&self, written: &str) -> PathBuf {
        self.for_path_attribute.join(written.replace('\\', "/"))
    }

    /// The directories inside `mod name { .. }`.
    pub(super) fn for_inline_module(&self, name: &str, path_attribute: Option<&str>) -> Self {
        match path_attribute {
            Some(path) => Self::both(self.resolve(path)),
            None => Self::both(self.directory_named(name)),
        }
    }

    /// The files that may hold `mod name;`, in the order in which the compiler tries them.
    pub(super) fn module_files(&self, name: &str, path_attribute: Option<&str>) -> Vec<ModuleFile> {
        if let Some(path) = path_attribute {
            return vec![ModuleFile::owning_its_directory(self.resolve(path))];
        }
        let directory = self.directory_named(name);
        let mod_rs = ModuleFile::owning_its_directory(directory.join("mod.rs"));
        let name_rs = ModuleFile {
            path: directory.with_extension("rs"),
            directories: Self { for_path_attribute: self.for_name.clone(), for_name: directory },
        };
        vec![name_rs, mod_rs]
    }

    fn directory_named(&self, module_name: &str) -> PathBuf {
        self.for_name.join(module_name.trim_start_matches("r#"))
    }
}

impl ModuleFile {
    fn owning_its_directory(path: PathBuf) -> Self {
        Self { directories: ModuleDirectories::beside(&path), path }
    }
}
