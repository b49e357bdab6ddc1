//! The library and the binaries of a package, as its `Cargo.toml` lays them out.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use toml_parser::{
    Source,
    parser::{EventKind, parse_document},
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
        let entries = entries(text);
        let all = |wanted| {
            entries.iter().filter(move |(key, _)| key == wanted).map(|(_, value)| value.as_str())
        };
        let one = |wanted| all(wanted).next();
        let is_declared = entries.iter().any(|(key, _)| key.split('.').next() == Some("lib"));
        let name = one("lib.name").or(one("package.name"));
        let name = name.filter(|_| is_declared || one("package.autolib") != Some("false"));
        let library = name.map(|name| Library {
            name: name.replace('-', "_"),
            root: one("lib.path").unwrap_or("src/lib.rs").into(),
        });
        Self { library, binaries: all("bin.path").map(PathBuf::from).collect() }
    }
}

fn binary_root(entry: PathBuf) -> PathBuf {
    if entry.extension().is_some_and(|end| end == "rs") { entry } else { entry.join("main.rs") }
}

/// Each value under its dotted key, and each table with an empty value. The `toml` crate would
/// build a tree, at the price of three more crates in every author's build.
fn entries(text: &str) -> Vec<(String, String)> {
    let (source, mut events) = (Source::new(text), Vec::new());
    parse_document(&source.lex().into_vec(), &mut |event| events.push(event), &mut ());
    // `open` has the length that the key had at the header, and at each open bracket since.
    let (mut entries, mut key, mut open) = (Vec::new(), Vec::new(), Vec::new());
    for event in events {
        let (Some(raw), mut decoded) = (source.get(event), String::new()) else { continue };
        match event.kind() {
            EventKind::StdTableOpen | EventKind::ArrayTableOpen => (key, open) = Default::default(),
            EventKind::SimpleKey => {
                raw.decode_key(&mut decoded, &mut ());
                key.push(decoded);
            }
            EventKind::StdTableClose
            | EventKind::ArrayTableClose
            | EventKind::InlineTableOpen
            | EventKind::ArrayOpen => {
                open.push(key.len());
                entries.push((key.join("."), decoded));
            }
            EventKind::Scalar => {
                let _ = raw.decode_scalar(&mut decoded, &mut ());
                entries.push((key.join("."), decoded));
                key.truncate(open.last().copied().unwrap_or(0));
            }
            EventKind::InlineTableClose | EventKind::ArrayClose => {
                open.pop();
                key.truncate(open.last().copied().unwrap_or(0));
            }
            _ => {}
        }
    }
    entries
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
