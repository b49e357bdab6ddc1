//! The library and the binaries of a package, as its `Cargo.toml` lays them out.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::package::Library;

#[derive(Clone, Default)]
pub(super) struct Targets {
    pub(super) library: Option<Library>,
    /// The root file of each.
    pub(super) binaries: Vec<PathBuf>,
}

impl Targets {
    /// Those whose root file exists.
    pub(super) fn of(directory: &Path) -> Self {
        let Self { library, binaries: declared } = Self::declared(directory);
        let library = library
            .map(|Library { name, root }| Library { name, root: directory.join(root) })
            .filter(|library| library.root.is_file());
        let entries = fs::read_dir(directory.join("src/bin")).into_iter().flatten().flatten();
        let mut discovered: Vec<_> = entries.map(|entry| binary_root(entry.path())).collect();
        discovered.sort();
        let declared = declared.into_iter().chain(["src/main.rs".into()]);
        let mut binaries = Vec::new();
        for root in declared.map(|root| directory.join(root)).chain(discovered) {
            if root.is_file() && !binaries.contains(&root) {
                binaries.push(root);
            }
        }
        Self { library, binaries }
    }

    /// Every use of a macro asks, and macros run unoptimised, so the last answer is kept.
    fn declared(directory: &Path) -> Self {
        static LAST: Mutex<Option<(String, Targets)>> = Mutex::new(None);
        let text = fs::read_to_string(directory.join("Cargo.toml")).unwrap_or_default();
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(known, _)| *known != text);
        let (_, declared) = last.get_or_insert_with(|| (text.clone(), Self::parse(&text)));
        declared.clone()
    }

    /// A mistake is cargo's to report, and what stands around it still counts.
    fn parse(text: &str) -> Self {
        let manifest = DeTable::parse_recoverable(text).0.into_inner();
        let (package, lib) = (manifest.get("package"), manifest.get("lib"));
        let autolib = package.and_then(|package| package.get_ref().get("autolib"));
        let is_discovered = autolib.and_then(|value| value.get_ref().as_bool()) != Some(false);
        let name = string(lib, "name").or_else(|| string(package, "name"));
        let library = name.filter(|_| lib.is_some() || is_discovered).map(|name| Library {
            name: name.replace('-', "_"),
            root: string(lib, "path").unwrap_or("src/lib.rs").into(),
        });
        let binaries = manifest.get("bin").and_then(|binaries| binaries.get_ref().as_array());
        let paths = binaries.into_iter().flatten().filter_map(|bin| string(Some(bin), "path"));
        Self { library, binaries: paths.map(PathBuf::from).collect() }
    }
}

fn binary_root(entry: PathBuf) -> PathBuf {
    if entry.extension().is_some_and(|end| end == "rs") { entry } else { entry.join("main.rs") }
}

fn string<'m>(table: Option<&'m Spanned<DeValue>>, key: &str) -> Option<&'m str> {
    table?.get_ref().get(key)?.get_ref().as_str()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::Targets;

    /// The library's name and the binaries' roots, in a package of these files.
    fn targets(manifest: &str, files: &[&str]) -> (Option<String>, Vec<String>) {
        let directory = tempfile::tempdir().unwrap();
        let directory = directory.path();
        for file in files.iter().map(|file| directory.join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        fs::write(directory.join("Cargo.toml"), manifest).unwrap();
        let Targets { library, binaries } = Targets::of(directory);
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
