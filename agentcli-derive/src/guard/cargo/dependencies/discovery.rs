//! Follows manifests to the libraries that they name by path, as cargo does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::guard::cargo::manifest::{Manifest, Requirement};
use crate::guard::hazard;
use crate::guard::source::{Dependency, FileStamps};

/// The path dependencies of the package in `directory`, nearest first. A package that cannot be
/// found or read is left out, and is cargo's to report.
pub(super) fn discover(directory: &Path, stamps: &mut FileStamps) -> Vec<Dependency> {
    let mut reader = ManifestReader { stamps, manifests: HashMap::new() };
    let own_package = reader.read(directory);
    let own_workspace = reader.workspace_root(&own_package);

    // A package's number is its position in `packages`, which is also the queue of the search.
    let mut packages = vec![own_package];
    let mut dependencies = Vec::new();
    let mut dependant = 0;
    while let Some(manifest) = packages.get(dependant).cloned() {
        for (key, requirement) in &manifest.dependencies {
            let Some(found) = reader.locate(&manifest, &key.name, requirement, &own_workspace)
            else {
                continue;
            };
            let found_directory = &found.manifest.directory;
            let is_circular =
                found_directory == directory || *found_directory == manifest.directory;
            if is_circular || is_exempt(&found.manifest) {
                continue;
            }
            let Some(mut library) = found.manifest.library() else { continue };
            if found.is_renamed {
                library.name = key.name.replace('-', "_");
            }
            let provider = package_number(&mut packages, found.manifest);
            dependencies.push(Dependency { dependant, provider, library });
        }
        dependant += 1;
    }
    dependencies
}

/// Whether the guard never reads this package's source.
fn is_exempt(package: &Manifest) -> bool {
    // A procedural macro is no part of the program.
    if package.is_proc_macro {
        return true;
    }
    // The framework is trusted, and a system crate's hazards are known by name.
    let Some(name) = &package.package_name else { return false };
    name == "agentcli" || hazard::is_system_crate(name)
}

/// The position of `package` in `packages`. A new package is added at the end.
fn package_number(packages: &mut Vec<Rc<Manifest>>, package: Rc<Manifest>) -> usize {
    if let Some(number) = packages.iter().position(|known| Rc::ptr_eq(known, &package)) {
        return number;
    }
    packages.push(package);
    packages.len() - 1
}

/// Reads each manifest once, so that two `Rc`s are the same package only if they are the same
/// pointer.
struct ManifestReader<'s> {
    stamps: &'s mut FileStamps,
    manifests: HashMap<PathBuf, Rc<Manifest>>,
}

struct LocatedPackage {
    manifest: Rc<Manifest>,
    /// The dependant has chosen its own name for the package.
    is_renamed: bool,
}

impl ManifestReader<'_> {
    /// A directory without a readable manifest gets an empty one.
    fn read(&mut self, directory: &Path) -> Rc<Manifest> {
        let manifest = self.manifests.entry(directory.to_owned()).or_insert_with(|| {
            let text = self.stamps.read_file(&directory.join("Cargo.toml")).unwrap_or_default();
            Rc::new(Manifest::parse(directory, &text))
        });
        Rc::clone(manifest)
    }

    /// The root of a package's workspace. A package outside any workspace is its own root.
    fn workspace_root(&mut self, package: &Rc<Manifest>) -> Rc<Manifest> {
        if let Some(root) = &package.explicit_workspace_root {
            return self.read(root);
        }
        for directory in package.directory.ancestors() {
            let manifest = self.read(directory);
            if manifest.is_workspace_root_for(&package.directory) {
                return manifest;
            }
        }
        Rc::clone(package)
    }

    /// Finds the package that `dependant` requires under `name`, if it is on a path. As in cargo,
    /// only the patches of `built_workspace`, the workspace that is being built, apply.
    fn locate(
        &mut self,
        dependant: &Rc<Manifest>,
        name: &str,
        requirement: &Requirement,
        built_workspace: &Manifest,
    ) -> Option<LocatedPackage> {
        let workspace;
        let requirement = if requirement.is_inherited {
            workspace = self.workspace_root(dependant);
            workspace.workspace_dependency(name)?
        } else {
            requirement
        };

        let package_name = requirement.package.as_deref().unwrap_or(name);
        let directory = match &requirement.path {
            Some(path) => path,
            None => built_workspace.patched_path(requirement.source.as_deref(), package_name)?,
        };
        let is_renamed = requirement.package.is_some();
        Some(LocatedPackage { manifest: self.read(directory), is_renamed })
    }
}
