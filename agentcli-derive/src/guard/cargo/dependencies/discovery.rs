//! Follows manifests to the libraries that they name by path, as cargo does.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use crate::guard::{
    cargo::manifest::{Manifest, Requirement},
    hazard,
    index::{Dependency, Library},
    source::stamps::Stamps,
};

/// Nearest first. What cannot be read or found is left out, and is cargo's to report.
pub(super) fn dependencies(package: &Path, stamps: &mut Stamps) -> Vec<Dependency> {
    let mut reader = Reader { stamps, manifests: HashMap::new() };
    let own = reader.manifest(package);
    let built = reader.workspace(&own);
    let (mut packages, mut dependencies) = (vec![own], Vec::new());
    let mut dependant = 0;
    while let Some(manifest) = packages.get(dependant).cloned() {
        for ((_, key), requirement) in &manifest.dependencies {
            let Some((found, is_renamed)) = reader.locate(&manifest, key, requirement, &built)
            else {
                continue;
            };
            // A procedural macro is no part of the program, and the framework answers for itself.
            let is_followed = !found.is_proc_macro
                && found.name.as_deref() != Some("agentcli")
                && !found.name.as_deref().is_some_and(hazard::is_system_crate)
                && found.directory != package
                && found.directory != manifest.directory;
            if let Some(Library { name, root }) = found.library().filter(|_| is_followed) {
                let known = packages.iter().position(|known| Rc::ptr_eq(known, &found));
                let number = known.unwrap_or(packages.len());
                packages.extend(known.is_none().then_some(found));
                let name = if is_renamed { key.replace('-', "_") } else { name };
                dependencies.push(Dependency {
                    dependant,
                    number,
                    library: Library { name, root },
                });
            }
        }
        dependant += 1;
    }
    dependencies
}

struct Reader<'s> {
    stamps: &'s mut Stamps,
    manifests: HashMap<PathBuf, Rc<Manifest>>,
}

impl Reader<'_> {
    fn manifest(&mut self, directory: &Path) -> Rc<Manifest> {
        let manifest = self.manifests.entry(directory.to_owned()).or_insert_with(|| {
            let text = self.stamps.read(&directory.join("Cargo.toml")).unwrap_or_default();
            Rc::new(Manifest::parse(directory, &text))
        });
        Rc::clone(manifest)
    }

    /// The root of a package's workspace. A package outside any is its own.
    fn workspace(&mut self, package: &Rc<Manifest>) -> Rc<Manifest> {
        if let Some(root) = &package.workspace {
            return self.manifest(root);
        }
        let mut above = package.directory.ancestors().map(|directory| self.manifest(directory));
        above.find(|root| root.is_root_of(&package.directory)).unwrap_or_else(|| Rc::clone(package))
    }

    /// The package that `dependant` calls `key`, and whether that is a name of its choosing.
    /// Only the workspace that is being `built` can patch.
    fn locate(
        &mut self,
        dependant: &Rc<Manifest>,
        key: &str,
        requirement: &Requirement,
        built: &Manifest,
    ) -> Option<(Rc<Manifest>, bool)> {
        let root = requirement.is_inherited.then(|| self.workspace(dependant));
        let Requirement { package, path, source, .. } = match &root {
            Some(root) => root.inheritable.get(&(String::new(), key.to_owned()))?,
            None => requirement,
        };
        let patch = || built.patch(source.as_deref(), package.as_deref().unwrap_or(key));
        Some((self.manifest(path.as_deref().or_else(patch)?), package.is_some()))
    }
}
