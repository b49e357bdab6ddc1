//! Within a folder, no files or subfolders import each other, directly or through others.
//!
//! A folder's own `mod.rs` does not count, since it is there to tie them together. Nor do tests.

use super::{source_dir, sources};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use syn::{Item, UseTree};

/// A path from the crate's root, such as `["args", "scan"]`.
type ItemPath = Vec<String>;

/// Each module that has a file, with the paths that it imports.
struct Imports(BTreeMap<ItemPath, Vec<ItemPath>>);

impl Imports {
    fn of_package(package: &str) -> Self {
        let root = source_dir(package);
        let mut modules = BTreeMap::new();
        for file in sources(root.clone()) {
            let relative = file.strip_prefix(&root).unwrap().with_extension("");
            let steps = relative.iter().map(|step| step.to_str().unwrap().to_owned());
            let module: ItemPath = steps.filter(|step| step != "mod" && step != "lib").collect();
            if module.iter().any(|step| step == "tests") {
                continue;
            }
            let mut imported = Vec::new();
            for item in syn::parse_file(&fs::read_to_string(&file).unwrap()).unwrap().items {
                if let Item::Use(import) = item {
                    flatten(&import.tree, module.clone(), &mut imported);
                }
            }
            modules.insert(module, imported);
        }
        Self(modules)
    }

    /// The module that defines `item`, following what a folder re-exports from its own files.
    fn home_of(&self, item: &[String]) -> ItemPath {
        let depth = (0..=item.len()).rfind(|depth| self.0.contains_key(&item[..*depth])).unwrap();
        let (module, rest) = item.split_at(depth);
        let Some(name) = rest.first() else { return module.to_vec() };
        let reexport = self.0[module].iter().find(|path| {
            let is_in_child =
                path.len() > depth + 1 && path.starts_with(module) && self.has(&path[..=depth]);
            is_in_child && path.last() == Some(name)
        });
        match reexport {
            Some(path) => self.home_of(path),
            None => module.to_vec(),
        }
    }

    fn has(&self, module: &[String]) -> bool {
        self.0.contains_key(module)
    }

    /// Each import, as one between two files or subfolders of the same folder.
    fn between_siblings(&self) -> BTreeSet<(String, String)> {
        let mut edges = BTreeSet::new();
        for (module, imported) in &self.0 {
            for item in imported {
                let home = self.home_of(item);
                if let Some(fork) = module.iter().zip(&home).position(|(a, b)| a != b) {
                    edges.insert((module[..=fork].join("/"), home[..=fork].join("/")));
                }
            }
        }
        edges
    }
}

/// Adds each path in `tree`, which starts at `prefix`.
fn flatten(tree: &UseTree, mut prefix: ItemPath, paths: &mut Vec<ItemPath>) {
    match tree {
        UseTree::Path(step) => {
            match step.ident.to_string().as_str() {
                "crate" => prefix.clear(),
                "super" => drop(prefix.pop()),
                "self" => {}
                name => prefix.push(name.to_owned()),
            }
            flatten(&step.tree, prefix, paths);
        }
        UseTree::Name(syn::UseName { ident }) | UseTree::Rename(syn::UseRename { ident, .. }) => {
            prefix.push(ident.to_string());
            paths.push(prefix);
        }
        UseTree::Glob(_) => paths.push(prefix),
        UseTree::Group(group) => {
            for tree in &group.items {
                flatten(tree, prefix.clone(), paths);
            }
        }
    }
}

/// The edges that lie on a cycle or between two: what is left when all loose ends are taken away.
fn cyclic(mut edges: BTreeSet<(String, String)>) -> BTreeSet<(String, String)> {
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| {
            before.iter().any(|(_, end)| end == from) && before.iter().any(|(start, _)| start == to)
        });
        if edges == before {
            return edges;
        }
    }
}

#[test]
fn no_two_files_of_a_folder_import_each_other() {
    let mut cycles = BTreeSet::new();
    for package in ["agentcli", "agentcli-derive"] {
        let edges = Imports::of_package(package).between_siblings();
        assert!(edges.len() > 50, "only {} imports were found in {package}", edges.len());
        cycles.extend(cyclic(edges).into_iter().map(|(from, to)| format!("{from} -> {to}")));
    }
    assert!(cycles.is_empty(), "{cycles:#?}");
}
