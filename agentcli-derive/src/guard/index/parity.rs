//! Holds the outline to syn's reading of the same crates: this workspace's and some large ones.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use serde_json::Value;
use syn::{
    Attribute, Expr, ForeignItem, Ident, ImplItem, Item, Lit, Meta, TraitItem, UseTree, Visibility,
    ext::IdentExt,
    parse::{ParseStream, Parser},
    punctuated::Punctuated,
};

use super::{Definition, Function, Meaning, Package, Roots, TypeKind};
use crate::guard::source::{Kind, Tests, Token};

const DEPENDENCIES: [&str; 7] =
    ["clap_builder", "libc", "regex-automata", "rustix", "serde_json", "syn", "tokio"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    module: Vec<String>,
    name: String,
    public: bool,
    meaning: Seen,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Seen {
    Alias,
    Enum,
    Foreign,
    /// Counting the braces in a body shows that no literal or comment has led the lexer astray.
    Function {
        braces: usize,
    },
    Glob(Vec<String>),
    Import(Vec<String>),
    Macro,
    Member {
        braces: usize,
    },
    Module,
    Struct,
    Trait,
}

#[test]
fn the_outline_is_syns() {
    let mut compared = 0;
    for root in crate_roots() {
        let mut syns = SynOutline::default();
        let directory = root.parent().unwrap();
        syns.file(
            &root,
            &Site { module: Vec::new(), beside: directory.into(), home: directory.into() },
        );
        let ours = outline(&root);
        let missed: Vec<_> = syns.entries.difference(&ours).collect();
        let invented: Vec<_> =
            ours.difference(&syns.entries).filter(|entry| !syns.is_blind_to(entry)).collect();
        assert!(
            missed.is_empty() && invented.is_empty(),
            "{}: missed {missed:?}, invented {invented:?}",
            root.display()
        );
        compared += syns.entries.len();
    }
    assert!(compared > 50_000, "only {compared} entries");
}

fn crate_roots() -> Vec<PathBuf> {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--locked", "--filter-platform=host-tuple"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let targets = |package: &Value| package["targets"].as_array().unwrap().clone();
    let own = packages.iter().filter(|package| package["source"].is_null()).flat_map(targets);
    let libraries = DEPENDENCIES.map(|name| {
        let package = packages.iter().rfind(|package| package["name"] == name).expect(name);
        targets(package).into_iter().find(|target| target["kind"][0] == "lib").expect(name)
    });
    own.chain(libraries).map(|target| target["src_path"].as_str().unwrap().into()).collect()
}

fn outline(root: &Path) -> BTreeSet<Entry> {
    fn braces(tokens: &[Token]) -> usize {
        tokens
            .iter()
            .map(|token| usize::from(token.kind == Kind::Braces) + braces(&token.inner()))
            .sum()
    }
    let roots = Roots::of_file(root);
    let package = Package::load(&roots, Tests::Keep);
    let plain = |name: &str| name.trim_start_matches("r#").to_owned();
    let path = |path: &[String]| path.iter().map(|name| plain(name)).collect();
    let mut entries = BTreeSet::new();
    let mut add = |scope, name: &str, public, meaning| {
        let path = package.path_to(scope, name);
        let module = path[1..path.len() - 1].iter().map(|name| plain(name)).collect();
        entries.insert(Entry { module, name: plain(name), public, meaning });
    };
    for scope in package.scopes.ids().filter(|&id| package.scopes[id].module_name.is_some()) {
        for glob in &package.scopes[scope].globs {
            add(scope, "*", glob.public, Seen::Glob(path(&glob.path)));
        }
        for (name, bindings) in &package.scopes[scope].names {
            for binding in bindings {
                let meaning = match &binding.meaning {
                    Meaning::Import(from) => Seen::Import(path(from)),
                    Meaning::Is(Definition::Module(_)) => Seen::Module,
                    Meaning::Is(Definition::Macro(_)) => Seen::Macro,
                    Meaning::Is(Definition::Foreign(_)) => Seen::Foreign,
                    Meaning::Is(Definition::Function(id)) => {
                        Seen::Function { braces: braces(&package.functions[*id].body.tokens()) }
                    }
                    Meaning::Is(Definition::Type(id)) => match package.types[*id].kind {
                        TypeKind::Struct => Seen::Struct,
                        TypeKind::Enum => Seen::Enum,
                        TypeKind::Trait => Seen::Trait,
                    },
                    Meaning::Is(_) => Seen::Alias,
                };
                add(scope, name, binding.public, meaning);
            }
        }
    }
    for Function { name, owner, scope, body, .. } in
        package.functions.ids().map(|id| &package.functions[id])
    {
        if owner.is_some() {
            add(*scope, name, false, Seen::Member { braces: braces(&body.tokens()) });
        }
    }
    entries
}

#[derive(Default)]
struct SynOutline {
    entries: BTreeSet<Entry>,
    modules: BTreeSet<Vec<String>>,
    /// Modules with a macro call that syn cannot read as items, where the guard may find more.
    opaque: BTreeSet<Vec<String>>,
}

#[derive(Clone)]
struct Site {
    module: Vec<String>,
    /// Where a `#[path]` starts.
    beside: PathBuf,
    /// Where `name.rs` is.
    home: PathBuf,
}

impl SynOutline {
    fn add(&mut self, site: &Site, name: &impl ToString, visibility: &Visibility, meaning: Seen) {
        let name = name.to_string().trim_start_matches("r#").to_owned();
        let public = !matches!(visibility, Visibility::Inherited);
        self.entries.insert(Entry { module: site.module.clone(), name, public, meaning });
    }

    /// Whether the entry stands beside an opaque macro call, or in a module that one declares.
    fn is_blind_to(&self, entry: &Entry) -> bool {
        let mut modules = (0..=entry.module.len()).rev().map(|len| &entry.module[..len]);
        let nearest = modules.find(|&module| self.modules.contains(module));
        nearest.is_some_and(|module| self.opaque.contains(module))
    }

    fn file(&mut self, path: &Path, site: &Site) {
        if let Ok(text) = fs::read_to_string(path) {
            syn::parse_file(&text)
                .unwrap_or_else(|fault| panic!("{}: {fault}", path.display()))
                .items
                .iter()
                .for_each(|item| self.item(item, site));
        }
    }

    fn give_up_on(&mut self, site: &Site) {
        self.opaque.insert(site.module.clone());
    }

    fn item(&mut self, item: &Item, site: &Site) {
        self.modules.insert(site.module.clone());
        if is_in_no_build(item) {
            return;
        }
        let function =
            |body: &dyn ToTokens| Seen::Function { braces: braces(body.to_token_stream()) };
        match item {
            Item::Const(it) => self.add(site, &it.ident, &it.vis, function(&it.expr)),
            Item::Enum(it) => self.add(site, &it.ident, &it.vis, Seen::Enum),
            Item::ExternCrate(it) => {
                let name = it.rename.as_ref().map_or(&it.ident, |(_, name)| name);
                let path = vec!["::".to_owned(), it.ident.to_string()];
                self.add(
                    site,
                    name,
                    &it.vis,
                    if it.ident == "self" { Seen::Module } else { Seen::Import(path) },
                );
            }
            Item::Fn(it) => self.add(site, &it.sig.ident, &it.vis, function(&it.block)),
            Item::ForeignMod(it) => it.items.iter().for_each(|item| match item {
                ForeignItem::Fn(it) => self.add(site, &it.sig.ident, &it.vis, Seen::Foreign),
                ForeignItem::Static(it) => self.add(site, &it.ident, &it.vis, Seen::Foreign),
                _ => self.give_up_on(site),
            }),
            Item::Impl(it) => it.items.iter().for_each(|item| match item {
                ImplItem::Const(it) => self.member(site, &it.ident, &it.expr),
                ImplItem::Fn(it) => self.member(site, &it.sig.ident, &it.block),
                ImplItem::Type(_) => {}
                _ => self.give_up_on(site),
            }),
            Item::Macro(it) => self.macro_item(it, site),
            Item::Mod(it) => self.module(it, site),
            Item::Static(it) => self.add(site, &it.ident, &it.vis, function(&it.expr)),
            Item::Struct(it) => self.add(site, &it.ident, &it.vis, Seen::Struct),
            Item::Trait(it) => {
                self.add(site, &it.ident, &it.vis, Seen::Trait);
                it.items.iter().for_each(|item| match item {
                    TraitItem::Const(it) => {
                        self.member(site, &it.ident, &it.default.as_ref().map(|(_, value)| value))
                    }
                    TraitItem::Fn(it) => self.member(site, &it.sig.ident, &it.default),
                    TraitItem::Type(_) => {}
                    _ => self.give_up_on(site),
                });
            }
            Item::Type(it) => self.add(site, &it.ident, &it.vis, Seen::Alias),
            Item::Union(it) => self.add(site, &it.ident, &it.vis, Seen::Struct),
            Item::Use(it) => {
                let start = it.leading_colon.map(|_| "::".to_owned());
                self.import(&it.tree, start.into_iter().collect(), &it.vis, site);
            }
            _ => self.give_up_on(site),
        }
    }

    fn member(&mut self, site: &Site, name: &Ident, body: &impl ToTokens) {
        self.add(
            site,
            name,
            &Visibility::Inherited,
            Seen::Member { braces: braces(body.to_token_stream()) },
        );
    }

    fn macro_item(&mut self, item: &syn::ItemMacro, site: &Site) {
        if let Some(name) = &item.ident {
            self.add(site, name, &Visibility::Inherited, Seen::Macro);
            if item.attrs.iter().any(|attribute| attribute.path().is_ident("macro_export")) {
                let root = Site { module: Vec::new(), ..site.clone() };
                self.add(&root, name, &syn::parse_quote!(pub), Seen::Macro);
            }
        } else if item.mac.path.segments.last().is_some_and(|last| last.ident == "cfg_if") {
            for token in item.mac.tokens.clone() {
                if let TokenTree::Group(branch) = token
                    && branch.delimiter() == Delimiter::Brace
                {
                    self.macro_input(branch.stream(), site);
                }
            }
        } else {
            self.macro_input(item.mac.tokens.clone(), site);
        }
    }

    fn macro_input(&mut self, input: TokenStream, site: &Site) {
        if let Ok(input) = syn::parse2::<syn::File>(input) {
            input.items.iter().for_each(|item| self.item(item, site));
        } else {
            self.give_up_on(site);
        }
    }

    fn import(
        &mut self,
        tree: &UseTree,
        mut path: Vec<String>,
        visibility: &Visibility,
        site: &Site,
    ) {
        let (last, rename) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.unraw().to_string());
                return self.import(&step.tree, path, visibility, site);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.import(tree, path.clone(), visibility, site));
            }
            UseTree::Glob(_) => return self.add(site, &"*", visibility, Seen::Glob(path)),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(name) => (&name.ident, Some(name.rename.to_string())),
        };
        if last != "self" || path.is_empty() {
            path.push(last.unraw().to_string());
        }
        let name = rename.unwrap_or_else(|| path.last().unwrap().clone());
        self.add(site, &name, visibility, Seen::Import(path));
    }

    fn module(&mut self, item: &syn::ItemMod, outer: &Site) {
        self.add(outer, &item.ident, &item.vis, Seen::Module);
        let name = item.ident.unraw().to_string();
        let home = outer.home.join(&name);
        let module = [outer.module.clone(), vec![name]].concat();
        let site = |beside: &Path, home: &Path| Site {
            module: module.clone(),
            beside: beside.into(),
            home: home.into(),
        };
        let paths = item.attrs.iter().flat_map(|attribute| paths(&attribute.meta));
        let paths: Vec<_> = paths.map(|path| outer.beside.join(path)).collect();
        let is_usual = !item.attrs.iter().map(Attribute::path).any(|name| name.is_ident("path"));
        if let Some((_, items)) = &item.content {
            for directory in paths.iter().chain(is_usual.then_some(&home)) {
                for item in items {
                    self.item(item, &site(directory, directory));
                }
            }
            return;
        }
        for file in paths.iter().chain(is_usual.then_some(&home.join("mod.rs"))) {
            let directory = file.parent().unwrap();
            self.file(file, &site(directory, directory));
        }
        if is_usual {
            self.file(&home.with_extension("rs"), &site(&outer.home, &home));
        }
    }
}

fn is_in_no_build(item: &Item) -> bool {
    let leading =
        |input: ParseStream| Ok((Attribute::parse_outer(input)?, input.parse::<TokenStream>()?));
    let (attributes, _) = leading.parse2(item.to_token_stream()).unwrap();
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let mut conditions = lists.filter(|list| list.path.is_ident("cfg"));
    conditions.any(|list| matches!(list.tokens.to_string().as_str(), "false" | "any ()"))
}

/// The paths that an attribute may give a module.
fn paths(meta: &Meta) -> Vec<String> {
    match meta {
        Meta::NameValue(pair) if pair.path.is_ident("path") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. }) => vec![path.value()],
            _ => Vec::new(),
        },
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            let parts = list.parse_args_with(Punctuated::<Meta, syn::Token![,]>::parse_terminated);
            parts.unwrap().iter().skip(1).flat_map(paths).collect()
        }
        _ => Vec::new(),
    }
}

fn braces(tokens: TokenStream) -> usize {
    let count = |token| match token {
        TokenTree::Group(group) => {
            usize::from(group.delimiter() == Delimiter::Brace) + braces(group.stream())
        }
        _ => 0,
    };
    tokens.into_iter().map(count).sum()
}
