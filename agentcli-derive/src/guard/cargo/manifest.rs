//! What a `Cargo.toml` says of its package's targets, its dependencies and its workspace.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::toml;
use crate::guard::source::Library;

/// A parsed manifest. Every path in it has been joined to its directory.
#[derive(Default)]
pub(super) struct Manifest {
    pub(super) directory: PathBuf,
    pub(super) package_name: Option<String>,
    pub(super) is_proc_macro: bool,
    pub(super) declared_binaries: Vec<PathBuf>,
    /// `package.workspace`, which names the root of the package's workspace.
    pub(super) explicit_workspace_root: Option<PathBuf>,
    /// The dependencies of the program on every platform. Those of tests and build scripts are
    /// left out.
    pub(super) dependencies: Requirements,
    /// `[workspace.dependencies]`.
    workspace_dependencies: Requirements,
    patches: Requirements,
    /// `[workspace]`, if this manifest is the root of one.
    workspace: Option<WorkspaceTable>,
    /// `[lib]`, if it is written.
    library: Option<LibraryTable>,
    /// `package.autolib = false`.
    disables_autolib: bool,
}

type Requirements = BTreeMap<RequirementKey, Requirement>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RequirementKey {
    /// The platform in `[target.PLATFORM.dependencies]`, or the source in `[patch.SOURCE]`.
    qualifier: Option<String>,
    /// The entry's key in its table.
    pub(super) name: String,
}

/// One entry in a table of dependencies or patches.
#[derive(Default)]
pub(super) struct Requirement {
    /// The real name of the package, if the entry renames it.
    pub(super) package: Option<String>,
    pub(super) path: Option<PathBuf>,
    /// A git URL or the name of a registry. `None` is crates.io.
    pub(super) source: Option<String>,
    /// `workspace = true`.
    pub(super) is_inherited: bool,
}

#[derive(Default)]
struct WorkspaceTable {
    members: Vec<PathBuf>,
    excluded: Vec<PathBuf>,
}

#[derive(Default)]
struct LibraryTable {
    name: Option<String>,
    root: Option<PathBuf>,
}

impl Manifest {
    /// A mistake in `text` is cargo's to report, so parsing never fails.
    pub(super) fn parse(directory: &Path, text: &str) -> Self {
        let mut manifest = Self { directory: directory.to_owned(), ..Self::default() };
        toml::for_each_entry(text, |key, value| {
            manifest.note_table(key);
            if let Some(value) = value {
                manifest.set_setting(key, value);
                manifest.set_requirement(key, value);
            }
        });
        manifest
    }

    /// `[lib]` and `[workspace]` have a meaning even when they are empty.
    fn note_table(&mut self, key: &[&str]) {
        match key {
            ["lib", ..] if self.library.is_none() => self.library = Some(LibraryTable::default()),
            ["workspace", ..] if self.workspace.is_none() => {
                self.workspace = Some(WorkspaceTable::default());
            }
            _ => {}
        }
    }

    fn set_setting(&mut self, key: &[&str], value: &str) {
        let directory = &self.directory;
        match key {
            ["package", "name"] => self.package_name = Some(value.to_owned()),
            ["package", "autolib"] => self.disables_autolib = value == "false",
            ["package", "workspace"] => {
                self.explicit_workspace_root = Some(join_lexically(directory, value));
            }
            ["lib", "name"] => self.library.get_or_insert_default().name = Some(value.to_owned()),
            ["lib", "path"] => {
                self.library.get_or_insert_default().root = Some(directory.join(value));
            }
            ["lib", "proc-macro" | "proc_macro"] => self.is_proc_macro |= value == "true",
            ["lib", "crate-type" | "crate_type"] => self.is_proc_macro |= value == "proc-macro",
            ["bin", "path"] => self.declared_binaries.push(directory.join(value)),
            ["workspace", "members"] => {
                let workspace = self.workspace.get_or_insert_default();
                workspace.members.push(join_lexically(directory, value));
            }
            ["workspace", "exclude"] => {
                let workspace = self.workspace.get_or_insert_default();
                workspace.excluded.push(join_lexically(directory, value));
            }
            _ => {}
        }
    }

    fn set_requirement(&mut self, key: &[&str], value: &str) {
        let (table, qualifier, entry) = match key {
            ["dependencies", entry @ ..] => (&mut self.dependencies, None, entry),
            ["target", platform, "dependencies", entry @ ..] => {
                (&mut self.dependencies, Some(*platform), entry)
            }
            ["workspace", "dependencies", entry @ ..] => {
                (&mut self.workspace_dependencies, None, entry)
            }
            ["patch", source, entry @ ..] => {
                (&mut self.patches, Some(normalize_source(source)), entry)
            }
            _ => return,
        };
        let [name, field @ ..] = entry else { return };

        let requirement = table.entry(RequirementKey::new(qualifier, name)).or_default();
        match field {
            ["package"] => requirement.package = Some(value.to_owned()),
            ["path"] => requirement.path = Some(join_lexically(&self.directory, value)),
            ["git" | "registry"] => requirement.source = Some(value.to_owned()),
            ["workspace"] => requirement.is_inherited = true,
            _ => {}
        }
    }

    /// The package's library, if it has one and its root file exists.
    pub(super) fn library(&self) -> Option<Library> {
        let table = match &self.library {
            Some(table) => table,
            None if self.disables_autolib => return None,
            None => &LibraryTable::default(),
        };
        let name = table.name.as_ref().or(self.package_name.as_ref())?;
        let root = table.root.clone().unwrap_or_else(|| self.directory.join("src/lib.rs"));
        if !root.is_file() {
            return None;
        }
        Some(Library { name: name.replace('-', "_"), root })
    }

    /// Whether this is the root of a workspace that takes in the package beneath it at `package`.
    pub(super) fn is_workspace_root_for(&self, package: &Path) -> bool {
        let Some(workspace) = &self.workspace else { return false };
        let is_member = workspace.members.iter().any(|member| package.starts_with(member));
        let is_excluded = workspace.excluded.iter().any(|excluded| package.starts_with(excluded));
        is_member || !is_excluded
    }

    /// The entry of `[workspace.dependencies]` that a member inherits under `name`.
    pub(super) fn workspace_dependency(&self, name: &str) -> Option<&Requirement> {
        self.workspace_dependencies.get(&RequirementKey::new(None, name))
    }

    /// The directory that a `[patch]` puts in place of `package` from `source`.
    pub(super) fn patched_path(&self, source: Option<&str>, package: &str) -> Option<&Path> {
        let source = source.map_or("crates-io", normalize_source);
        for (key, patch) in &self.patches {
            let patched_package = patch.package.as_ref().unwrap_or(&key.name);
            if key.qualifier.as_deref() == Some(source) && patched_package == package {
                return patch.path.as_deref();
            }
        }
        None
    }
}

impl RequirementKey {
    fn new(qualifier: Option<&str>, name: &str) -> Self {
        Self { qualifier: qualifier.map(str::to_owned), name: name.to_owned() }
    }
}

/// Removes the endings of a git URL that cargo ignores.
fn normalize_source(source: &str) -> &str {
    source.trim_end_matches('/').trim_end_matches(".git")
}

/// Joins as cargo does: `..` removes the name before it, even if that names a symlink.
fn join_lexically(directory: &Path, written: &str) -> PathBuf {
    let mut path = directory.to_owned();
    for component in Path::new(written).components() {
        match component {
            Component::ParentDir => {
                path.pop();
            }
            Component::CurDir => {}
            other => path.push(other),
        }
    }
    path
}
