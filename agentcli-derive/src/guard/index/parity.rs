//! Tests that the index has the same items as syn finds, in this workspace and in some large
//! crates.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use serde_json::Value;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Expr, ForeignItem, Ident, ImplItem, Item, Lit, Meta, TraitItem, UseTree, Visibility,
};

use super::PackageIndex;
use super::definitions::{Definition, Function, Referent, Scope, TypeKind};
use super::table::Id;
use crate::guard::source::{CrateRoots, TestCode, Token, TokenKind};

const DEPENDENCIES: [&str; 7] =
    ["clap_builder", "libc", "regex-automata", "rustix", "serde_json", "syn", "tokio"];

/// One declared or imported name, in a form that both readers can produce.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct OutlineEntry {
    module: Vec<String>,
    name: String,
    is_public: bool,
    kind: EntryKind,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum EntryKind {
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
        let mut expected = SynOutline::default();
        let directory = root.parent().unwrap();
        let context = ModuleContext {
            module: Vec::new(),
            for_path_attribute: directory.into(),
            for_name: directory.into(),
        };
        expected.add_file(&root, &context);
        let actual = guard_outline(&root);
        let missed: Vec<_> = expected.entries.difference(&actual).collect();
        let invented: Vec<_> = actual
            .difference(&expected.entries)
            .filter(|entry| !expected.is_blind_to(entry))
            .collect();
        assert!(
            missed.is_empty() && invented.is_empty(),
            "{}: missed {missed:?}, invented {invented:?}",
            root.display()
        );
        compared += expected.entries.len();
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

/// The entries that the guard's index has for the crate at `root`.
fn guard_outline(root: &Path) -> BTreeSet<OutlineEntry> {
    let package = PackageIndex::load(&CrateRoots::single(root), TestCode::Keep);
    let mut entries = BTreeSet::new();
    for scope in package.scopes.ids().filter(|&id| package.scopes[id].module_name.is_some()) {
        for glob in &package.scopes[scope].globs {
            let entry = guard_entry(&package, scope, "*", EntryKind::Glob(unraw_path(&glob.path)));
            entries.insert(OutlineEntry { is_public: !glob.visibility.is_private(), ..entry });
        }
        for (name, bindings) in &package.scopes[scope].names {
            for binding in bindings {
                let kind = referent_kind(&package, &binding.referent);
                let entry = guard_entry(&package, scope, name, kind);
                entries
                    .insert(OutlineEntry { is_public: !binding.visibility.is_private(), ..entry });
            }
        }
    }
    for id in package.functions.ids() {
        let Function { name, owner, scope, body, .. } = &package.functions[id];
        if owner.is_some() {
            let kind = EntryKind::Member { braces: count_guard_braces(&body.tokens()) };
            entries.insert(guard_entry(&package, *scope, name, kind));
        }
    }
    entries
}

/// A private entry for `name` in `scope`.
fn guard_entry(
    package: &PackageIndex,
    scope: Id<Scope>,
    name: &str,
    kind: EntryKind,
) -> OutlineEntry {
    let path = package.full_path(scope, name);
    let module = unraw_path(&path[1..path.len() - 1]);
    OutlineEntry { module, name: unraw(name), is_public: false, kind }
}

fn referent_kind(package: &PackageIndex, referent: &Referent) -> EntryKind {
    let definition = match referent {
        Referent::Import(path) => return EntryKind::Import(unraw_path(path)),
        Referent::Definition(definition) => definition,
    };
    match *definition {
        Definition::Module(_) => EntryKind::Module,
        Definition::Macro(_) => EntryKind::Macro,
        Definition::Foreign(_) => EntryKind::Foreign,
        Definition::Function(id) => {
            EntryKind::Function { braces: count_guard_braces(&package.functions[id].body.tokens()) }
        }
        Definition::Type(id) => match package.types[id].kind {
            TypeKind::Struct => EntryKind::Struct,
            TypeKind::Enum => EntryKind::Enum,
            TypeKind::Trait => EntryKind::Trait,
        },
        _ => EntryKind::Alias,
    }
}

fn count_guard_braces(tokens: &[Token]) -> usize {
    tokens
        .iter()
        .map(|token| {
            usize::from(token.kind == TokenKind::Braces) + count_guard_braces(&token.inner())
        })
        .sum()
}

fn unraw(name: &str) -> String {
    name.trim_start_matches("r#").to_owned()
}

fn unraw_path(path: &[impl AsRef<str>]) -> Vec<String> {
    path.iter().map(|name| unraw(name.as_ref())).collect()
}

/// Collects the entries that syn finds in a crate.
#[derive(Default)]
struct SynOutline {
    entries: BTreeSet<OutlineEntry>,
    modules: BTreeSet<Vec<String>>,
    /// Modules with a macro call that syn cannot read as items, where the guard may find more.
    opaque: BTreeSet<Vec<String>>,
}

/// The module that syn's items are in, and where its submodules' files are.
#[derive(Clone)]
struct ModuleContext {
    module: Vec<String>,
    /// The directory that a `#[path]` is relative to.
    for_path_attribute: PathBuf,
    /// The directory that holds `name.rs`.
    for_name: PathBuf,
}

impl SynOutline {
    fn add(
        &mut self,
        context: &ModuleContext,
        name: &impl ToString,
        visibility: &Visibility,
        kind: EntryKind,
    ) {
        let name = unraw(&name.to_string());
        let is_public = !matches!(visibility, Visibility::Inherited);
        self.entries.insert(OutlineEntry { module: context.module.clone(), name, is_public, kind });
    }

    /// Whether the entry stands beside an opaque macro call, or in a module that one declares.
    fn is_blind_to(&self, entry: &OutlineEntry) -> bool {
        let mut modules = (0..=entry.module.len()).rev().map(|len| &entry.module[..len]);
        let nearest = modules.find(|&module| self.modules.contains(module));
        nearest.is_some_and(|module| self.opaque.contains(module))
    }

    fn add_file(&mut self, path: &Path, context: &ModuleContext) {
        let Ok(text) = fs::read_to_string(path) else { return };
        let file =
            syn::parse_file(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        for item in &file.items {
            self.add_item(item, context);
        }
    }

    fn mark_opaque(&mut self, context: &ModuleContext) {
        self.opaque.insert(context.module.clone());
    }

    fn add_item(&mut self, item: &Item, context: &ModuleContext) {
        self.modules.insert(context.module.clone());
        if is_in_no_build(item) {
            return;
        }
        let function = |body: &dyn ToTokens| EntryKind::Function {
            braces: count_syn_braces(body.to_token_stream()),
        };
        match item {
            Item::Const(item) => self.add(context, &item.ident, &item.vis, function(&item.expr)),
            Item::Enum(item) => self.add(context, &item.ident, &item.vis, EntryKind::Enum),
            Item::ExternCrate(item) => self.add_extern_crate(item, context),
            Item::Fn(item) => self.add(context, &item.sig.ident, &item.vis, function(&item.block)),
            Item::ForeignMod(item) => self.add_extern_block(item, context),
            Item::Impl(item) => self.add_impl_block(item, context),
            Item::Macro(item) => self.add_macro_item(item, context),
            Item::Mod(item) => self.add_module(item, context),
            Item::Static(item) => self.add(context, &item.ident, &item.vis, function(&item.expr)),
            Item::Struct(item) => self.add(context, &item.ident, &item.vis, EntryKind::Struct),
            Item::Trait(item) => self.add_trait_block(item, context),
            Item::Type(item) => self.add(context, &item.ident, &item.vis, EntryKind::Alias),
            Item::Union(item) => self.add(context, &item.ident, &item.vis, EntryKind::Struct),
            Item::Use(item) => {
                let start = item.leading_colon.map(|_| "::".to_owned());
                self.add_import(&item.tree, start.into_iter().collect(), &item.vis, context);
            }
            _ => self.mark_opaque(context),
        }
    }

    fn add_extern_crate(&mut self, item: &syn::ItemExternCrate, context: &ModuleContext) {
        let name = item.rename.as_ref().map_or(&item.ident, |(_, name)| name);
        let kind = if item.ident == "self" {
            EntryKind::Module
        } else {
            EntryKind::Import(vec!["::".to_owned(), item.ident.to_string()])
        };
        self.add(context, name, &item.vis, kind);
    }

    fn add_extern_block(&mut self, block: &syn::ItemForeignMod, context: &ModuleContext) {
        for item in &block.items {
            match item {
                ForeignItem::Fn(item) => {
                    self.add(context, &item.sig.ident, &item.vis, EntryKind::Foreign)
                }
                ForeignItem::Static(item) => {
                    self.add(context, &item.ident, &item.vis, EntryKind::Foreign)
                }
                _ => self.mark_opaque(context),
            }
        }
    }

    fn add_impl_block(&mut self, block: &syn::ItemImpl, context: &ModuleContext) {
        for item in &block.items {
            match item {
                ImplItem::Const(item) => self.add_member(context, &item.ident, &item.expr),
                ImplItem::Fn(item) => self.add_member(context, &item.sig.ident, &item.block),
                ImplItem::Type(_) => {}
                _ => self.mark_opaque(context),
            }
        }
    }

    fn add_trait_block(&mut self, block: &syn::ItemTrait, context: &ModuleContext) {
        self.add(context, &block.ident, &block.vis, EntryKind::Trait);
        for item in &block.items {
            match item {
                TraitItem::Const(item) => {
                    self.add_member(
                        context,
                        &item.ident,
                        &item.default.as_ref().map(|(_, value)| value),
                    );
                }
                TraitItem::Fn(item) => self.add_member(context, &item.sig.ident, &item.default),
                TraitItem::Type(_) => {}
                _ => self.mark_opaque(context),
            }
        }
    }

    fn add_member(&mut self, context: &ModuleContext, name: &Ident, body: &impl ToTokens) {
        let kind = EntryKind::Member { braces: count_syn_braces(body.to_token_stream()) };
        self.add(context, name, &Visibility::Inherited, kind);
    }

    fn add_macro_item(&mut self, item: &syn::ItemMacro, context: &ModuleContext) {
        if let Some(name) = &item.ident {
            self.add(context, name, &Visibility::Inherited, EntryKind::Macro);
            if item.attrs.iter().any(|attribute| attribute.path().is_ident("macro_export")) {
                let root = ModuleContext { module: Vec::new(), ..context.clone() };
                self.add(&root, name, &syn::parse_quote!(pub), EntryKind::Macro);
            }
        } else if item.mac.path.segments.last().is_some_and(|last| last.ident == "cfg_if") {
            for token in item.mac.tokens.clone() {
                if let TokenTree::Group(branch) = token
                    && branch.delimiter() == Delimiter::Brace
                {
                    self.add_macro_input(branch.stream(), context);
                }
            }
        } else {
            self.add_macro_input(item.mac.tokens.clone(), context);
        }
    }

    fn add_macro_input(&mut self, input: TokenStream, context: &ModuleContext) {
        let Ok(input) = syn::parse2::<syn::File>(input) else { return self.mark_opaque(context) };
        for item in &input.items {
            self.add_item(item, context);
        }
    }

    fn add_import(
        &mut self,
        tree: &UseTree,
        mut path: Vec<String>,
        visibility: &Visibility,
        context: &ModuleContext,
    ) {
        let (last, rename) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.unraw().to_string());
                return self.add_import(&step.tree, path, visibility, context);
            }
            UseTree::Group(group) => {
                for branch in &group.items {
                    self.add_import(branch, path.clone(), visibility, context);
                }
                return;
            }
            UseTree::Glob(_) => return self.add(context, &"*", visibility, EntryKind::Glob(path)),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(name) => (&name.ident, Some(name.rename.to_string())),
        };
        if last != "self" || path.is_empty() {
            path.push(last.unraw().to_string());
        }
        let name = rename.unwrap_or_else(|| path.last().unwrap().clone());
        self.add(context, &name, visibility, EntryKind::Import(path));
    }

    fn add_module(&mut self, item: &syn::ItemMod, outer: &ModuleContext) {
        self.add(outer, &item.ident, &item.vis, EntryKind::Module);
        let name = item.ident.unraw().to_string();
        let directory = outer.for_name.join(&name);
        let module = [outer.module.clone(), vec![name]].concat();
        let inner = |for_path_attribute: &Path, for_name: &Path| ModuleContext {
            module: module.clone(),
            for_path_attribute: for_path_attribute.into(),
            for_name: for_name.into(),
        };
        let mut paths = Vec::new();
        for attribute in &item.attrs {
            paths.extend(
                possible_paths(&attribute.meta)
                    .iter()
                    .map(|path| outer.for_path_attribute.join(path)),
            );
        }
        let has_usual_path = !item.attrs.iter().any(|attribute| attribute.path().is_ident("path"));

        if let Some((_, items)) = &item.content {
            if has_usual_path {
                paths.push(directory);
            }
            for directory in &paths {
                for item in items {
                    self.add_item(item, &inner(directory, directory));
                }
            }
            return;
        }

        if has_usual_path {
            paths.push(directory.join("mod.rs"));
            self.add_file(&directory.with_extension("rs"), &inner(&outer.for_name, &directory));
        }
        for file in &paths {
            let directory = file.parent().unwrap();
            self.add_file(file, &inner(directory, directory));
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
fn possible_paths(meta: &Meta) -> Vec<String> {
    match meta {
        Meta::NameValue(pair) if pair.path.is_ident("path") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. }) => vec![path.value()],
            _ => Vec::new(),
        },
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            let parts = list.parse_args_with(Punctuated::<Meta, syn::Token![,]>::parse_terminated);
            parts.unwrap().iter().skip(1).flat_map(possible_paths).collect()
        }
        _ => Vec::new(),
    }
}

fn count_syn_braces(tokens: TokenStream) -> usize {
    let count = |token| match token {
        TokenTree::Group(group) => {
            usize::from(group.delimiter() == Delimiter::Brace) + count_syn_braces(group.stream())
        }
        _ => 0,
    };
    tokens.into_iter().map(count).sum()
}
