//! What a `Cargo.toml` says of its package's targets, its dependencies and its workspace.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    fs,
    path::{Component, Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use toml_parser::{
    Source,
    parser::{EventKind, parse_document},
};

use crate::guard::index::Library;

/// Its paths are already joined to its directory.
#[derive(Default)]
pub(crate) struct Manifest {
    pub(crate) directory: PathBuf,
    pub(crate) name: Option<String>,
    pub(crate) is_proc_macro: bool,
    /// The root of its workspace, if it names that.
    pub(crate) workspace: Option<PathBuf>,
    /// Those of the program, by platform: none for tests or a build script.
    pub(crate) dependencies: Requirements,
    pub(crate) inheritable: Requirements,
    /// By the source that they replace.
    patches: Requirements,
    lacks_library: bool,
    library_name: Option<String>,
    library_root: Option<PathBuf>,
    binaries: Vec<PathBuf>,
    /// Each directory that its workspace names, and whether that is a member.
    listed: Option<Vec<(PathBuf, bool)>>,
}

/// By what qualifies their table, if anything does, and their key in it.
type Requirements = BTreeMap<(String, String), Requirement>;

#[derive(Default)]
pub(crate) struct Requirement {
    pub(crate) package: Option<String>,
    pub(crate) path: Option<PathBuf>,
    /// A git URL or a registry's name.
    pub(crate) source: Option<String>,
    pub(crate) is_inherited: bool,
}

impl Manifest {
    /// A mistake is cargo's to report, and what stands around it still counts.
    pub(crate) fn parse(directory: &Path, text: &str) -> Self {
        let mut manifest = Self { directory: directory.to_owned(), ..Self::default() };
        let (mut declares_library, mut discovers_library) = (false, true);
        for_each_entry(text, |key, value| {
            match key {
                ["lib", ..] => declares_library = true,
                ["workspace", ..] => _ = manifest.listed.get_or_insert_default(),
                ["package", "autolib"] => discovers_library = value != Some("false"),
                _ => {}
            }
            if let Some(value) = value {
                manifest.set(key, value);
            }
        });
        Self { lacks_library: !declares_library && !discovers_library, ..manifest }
    }

    fn set(&mut self, key: &[&str], value: &str) {
        let (text, path) = (|| Some(value.to_owned()), || join(&self.directory, value));
        let (table, qualifier, name, field) = match *key {
            ["dependencies", name, ref field @ ..] => (&mut self.dependencies, "", name, field),
            ["target", platform, "dependencies", name, ref field @ ..] => {
                (&mut self.dependencies, platform, name, field)
            }
            ["workspace", "dependencies", name, ref field @ ..] => {
                (&mut self.inheritable, "", name, field)
            }
            ["patch", source, name, ref field @ ..] => {
                (&mut self.patches, bare(source), name, field)
            }
            _ => return self.set_own(key, value),
        };
        let requirement = table.entry((qualifier.to_owned(), name.to_owned())).or_default();
        match field {
            ["package"] => requirement.package = text(),
            ["path"] => requirement.path = Some(path()),
            ["git" | "registry"] => requirement.source = text(),
            ["workspace"] => requirement.is_inherited = true,
            _ => {}
        }
    }

    fn set_own(&mut self, key: &[&str], value: &str) {
        let path = || join(&self.directory, value);
        match key {
            ["package", "name"] => self.name = Some(value.to_owned()),
            ["package", "workspace"] => self.workspace = Some(path()),
            ["lib", "name"] => self.library_name = Some(value.to_owned()),
            ["lib", "path"] => self.library_root = Some(self.directory.join(value)),
            ["lib", "proc-macro" | "proc_macro"] => self.is_proc_macro |= value == "true",
            ["lib", "crate-type" | "crate_type"] => self.is_proc_macro |= value == "proc-macro",
            ["bin", "path"] => self.binaries.push(self.directory.join(value)),
            ["workspace", list @ ("members" | "exclude")] => {
                self.listed.get_or_insert_default().push((path(), *list == "members"));
            }
            _ => {}
        }
    }

    /// If its root file exists.
    pub(crate) fn library(&self) -> Option<Library> {
        let name = self.library_name.as_ref().or(self.name.as_ref())?.replace('-', "_");
        let root = self.library_root.clone().unwrap_or_else(|| self.directory.join("src/lib.rs"));
        (!self.lacks_library && root.is_file()).then_some(Library { name, root })
    }

    /// Whether this has a workspace that does not exclude a package beneath it.
    pub(crate) fn is_root_of(&self, package: &Path) -> bool {
        self.listed.as_ref().is_some_and(|listed| {
            let holders = listed.iter().filter(|(directory, _)| package.starts_with(directory));
            holders.map(|&(_, is_member)| is_member).max().unwrap_or(true)
        })
    }

    /// The directory that stands in for a package of a source, or else of crates.io.
    pub(crate) fn patch(&self, source: Option<&str>, package: &str) -> Option<&Path> {
        let (_, patch) = self.patches.iter().find(|((replaced, key), patch)| {
            replaced == source.map_or("crates-io", bare)
                && patch.package.as_ref().unwrap_or(key) == package
        })?;
        patch.path.as_deref()
    }
}

/// A git URL without the endings that cargo ignores.
fn bare(source: &str) -> &str {
    source.trim_end_matches('/').trim_end_matches(".git")
}

/// As cargo does it: `..` undoes the name before it, even a link's.
fn join(directory: &Path, written: &str) -> PathBuf {
    let mut path = directory.to_owned();
    for component in Path::new(written).components() {
        match component {
            Component::ParentDir => _ = path.pop(),
            Component::CurDir => {}
            other => path.push(other),
        }
    }
    path
}

#[derive(Default)]
pub(crate) struct Targets {
    pub(crate) library: Option<Library>,
    /// The root file of each.
    pub(crate) binaries: Vec<PathBuf>,
}

impl Targets {
    /// Those whose root file exists.
    pub(crate) fn of(directory: &Path) -> Self {
        // Every use of a macro asks, and macros run unoptimised, so the last manifest is kept.
        static LAST: Mutex<Option<(String, Manifest)>> = Mutex::new(None);
        let text = fs::read_to_string(directory.join("Cargo.toml")).unwrap_or_default();
        let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(known, manifest)| *known != text || manifest.directory != directory);
        let (_, manifest) =
            last.get_or_insert_with(|| (text.clone(), Manifest::parse(directory, &text)));

        let entries = fs::read_dir(directory.join("src/bin")).into_iter().flatten().flatten();
        let mut discovered: Vec<_> = entries.map(|entry| binary_root(entry.path())).collect();
        discovered.sort();
        let declared = manifest.binaries.iter().cloned().chain([directory.join("src/main.rs")]);
        let mut binaries = Vec::new();
        for root in declared.chain(discovered) {
            if root.is_file() && !binaries.contains(&root) {
                binaries.push(root);
            }
        }
        Self { library: manifest.library(), binaries }
    }
}

fn binary_root(entry: PathBuf) -> PathBuf {
    if entry.extension().is_some_and(|end| end == "rs") { entry } else { entry.join("main.rs") }
}

/// Visits each value with its whole key, and each table or array with none. The `toml` crate would
/// build a tree, at the price of three more crates in every author's build.
fn for_each_entry(text: &str, mut visit: impl FnMut(&[&str], Option<&str>)) {
    let (source, mut events) = (Source::new(text), Vec::new());
    parse_document(&source.lex().into_vec(), &mut |event| events.push(event), &mut ());
    let mut visit = |key: &[Cow<str>], value: Option<&str>| {
        visit(&key.iter().map(AsRef::as_ref).collect::<Vec<_>>(), value);
    };
    // `open` has the length that the key had at the header, and at each open bracket since.
    let (mut key, mut open) = (Vec::new(), Vec::new());
    for event in events {
        let (Some(raw), mut decoded) = (source.get(event), Cow::Borrowed("")) else { continue };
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
                visit(&key, None);
            }
            EventKind::Scalar => {
                let _ = raw.decode_scalar(&mut decoded, &mut ());
                visit(&key, Some(&decoded));
                key.truncate(open.last().copied().unwrap_or(0));
            }
            EventKind::InlineTableClose | EventKind::ArrayClose => {
                open.pop();
                key.truncate(open.last().copied().unwrap_or(0));
            }
            _ => {}
        }
    }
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
