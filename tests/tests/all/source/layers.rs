//! The runtime's modules import only from the rows above their own in docs/architecture.md.

use super::{source_dir, sources};
use proc_macro2::{TokenStream, TokenTree};
use std::collections::BTreeMap;
use std::fs;

/// Each top-level module with the number of its row.
fn rows() -> BTreeMap<&'static str, usize> {
    let page = include_str!("../../../../docs/architecture.md");
    let table = page.split_once("## Layers").unwrap().1.split("```").nth(1).unwrap();
    let mut rows = BTreeMap::new();
    for (number, row) in table.lines().skip(1).enumerate() {
        let names = row.split_once("  ").unwrap().0;
        rows.extend(names.split(", ").filter(|name| !name.is_empty()).map(|name| (name, number)));
    }
    rows
}

/// The first name of each path that starts at the crate's root, `depth` modules above `tokens`.
fn names_at_root(tokens: TokenStream, depth: usize, found: &mut Vec<String>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut climbed = 0;
    for (at, token) in tokens.iter().enumerate() {
        let is_at_root = match token {
            TokenTree::Group(group) => {
                // The body of an inline `mod NAME { .. }` is one module deeper.
                let is_module = at >= 2 && tokens[at - 2].to_string() == "mod";
                names_at_root(group.stream(), depth + usize::from(is_module), found);
                false
            }
            TokenTree::Ident(word) => {
                climbed = if word == "super" { climbed + 1 } else { 0 };
                word == "crate" || climbed == depth
            }
            _ => false,
        };
        // `::` is two tokens, so what follows `crate` or the last `super` is three further on.
        match tokens.get(at + 3).filter(|_| is_at_root) {
            Some(TokenTree::Group(list)) => {
                let list = list.stream().to_string();
                let items = list
                    .split(',')
                    .filter_map(|item| item.split([' ', ':']).find(|word| !word.is_empty()));
                found.extend(items.map(str::to_owned));
            }
            other => found.extend(other.map(ToString::to_string)),
        }
    }
}

#[test]
fn each_module_imports_only_from_the_rows_above_it() {
    let rows = rows();
    let root = source_dir("agentcli");
    let mut unseen = rows.clone();
    let mut imports = 0;
    for file in sources(root.clone()).iter().filter(|file| !file.ends_with("src/lib.rs")) {
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let module = path.iter().next().unwrap().to_str().unwrap();
        let row = rows.get(module).unwrap_or_else(|| panic!("`{module}` has no row"));
        unseen.remove(module);
        let depth = path.iter().filter(|step| *step != "mod").count();
        let mut names = Vec::new();
        names_at_root(fs::read_to_string(file).unwrap().parse().unwrap(), depth, &mut names);
        for name in names.iter().filter(|name| *name != module) {
            // A name that lib.rs re-exports has no row: it would hide where it comes from.
            let is_above = rows.get(name.as_str()).is_some_and(|other| other < row);
            assert!(is_above, "{} may not use `crate::{name}`", path.display());
            imports += 1;
        }
    }
    assert!(unseen.is_empty() && imports > 100, "{imports} imports, and no files for {unseen:?}");
}
