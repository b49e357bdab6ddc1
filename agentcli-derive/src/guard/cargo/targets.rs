//! Finds the library and the binaries of a package.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::manifest::Manifest;
use crate::guard::source::Library;

/// The targets whose root file exists.
#[derive(Default)]
pub(super) struct PackageTargets {
    pub(super) library: Option<Library>,
    /// The root file of each binary.
    pub(super) binaries: Vec<PathBuf>,
}

struct CachedManifest {
    text: String,
    manifest: Arc<Manifest>,
}

impl PackageTargets {
    pub(super) fn find(directory: &Path) -> Self {
        let manifest = read_manifest(directory);
        let mut candidates = manifest.declared_binaries.clone();
        candidates.push(directory.join("src/main.rs"));
        candidates.extend(discover_binaries(&directory.join("src/bin")));

        let mut binaries = Vec::new();
        for root in candidates {
            if root.is_file() && !binaries.contains(&root) {
                binaries.push(root);
            }
        }
        Self { library: manifest.library(), binaries }
    }
}

/// Every use of a macro asks for the same manifest, and parsing is slow, so the last is kept.
fn read_manifest(directory: &Path) -> Arc<Manifest> {
    static LAST: Mutex<Option<CachedManifest>> = Mutex::new(None);

    // A manifest that cannot be read is cargo's to report, and declares nothing here.
    let text = fs::read_to_string(directory.join("Cargo.toml")).unwrap_or_default();
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(cached) = &*last
        && cached.text == text
        && cached.manifest.directory == directory
    {
        return Arc::clone(&cached.manifest);
    }
    let manifest = Arc::new(Manifest::parse(directory, &text));
    *last = Some(CachedManifest { text, manifest: Arc::clone(&manifest) });
    manifest
}

/// The root file that each entry of `src/bin` would have as a binary, in sorted order.
fn discover_binaries(bin_directory: &Path) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    let Ok(entries) = fs::read_dir(bin_directory) else { return roots };
    for entry in entries.flatten() {
        let path = entry.path();
        let is_rust_file = path.extension().is_some_and(|extension| extension == "rs");
        roots.push(if is_rust_file { path } else { path.join("main.rs") });
    }
    roots.sort();
    roots
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::PackageTargets;

    /// The library's name and the binaries' roots, in a package of these files.
    fn targets(manifest: &str, files: &[&str]) -> (Option<String>, Vec<String>) {
        let directory = tempfile::tempdir().unwrap();
        let directory = directory.path();
        for file in files.iter().map(|file| directory.join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        fs::write(directory.join("Cargo.toml"), manifest).unwrap();
        let PackageTargets { library, binaries } = PackageTargets::find(directory);
        let roots = binaries.iter().map(|root| root.strip_prefix(directory).unwrap());
        (
            library.map(|library| library.name),
            roots.map(|root| root.display().to_string()).collect(),
        )
    }

    #[test]
    fn the_usual_library_counts_unless_it_is_turned_off() {
        let library = |manifest| targets(manifest, &["src/lib.rs"]).0;
        assert_eq!(library("\u{feff}package.name = 'my-tool'").unwrap(), "my_tool");
        assert_eq!(library("package = { name = 'tool', autolib = false }"), None);
        assert_eq!(library("package = { name = 'tool', autolib = false }\n[lib]").unwrap(), "tool");
    }

    #[test]
    fn binaries_are_declared_or_discovered() {
        let manifest =
            "[[ 'bin' ]]\npath = 'a.rs'\n[[bin]]\npath = 'src/main.rs'\n[[bin]]\nname = 'b'";
        let roots = ["a.rs", "src/main.rs", "src/bin/b.rs", "src/bin/c/main.rs"];
        let files = [&roots[..], &["src/bin/c/helper.rs", "src/bin/notes.txt"]].concat();
        assert_eq!(targets(manifest, &files).1, roots);
    }
}
