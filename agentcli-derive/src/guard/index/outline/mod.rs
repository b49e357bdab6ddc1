//! Records the items of modules and blocks.

pub(super) mod modules;
mod signatures;

use std::path::PathBuf;

use super::{
    Binding, Definition, Glob, Id, Impl, Macro, Meaning, Package, Scope, Snippet, TypeKind,
    items::{Item, ItemKind},
    outline::modules::Directories,
};
use crate::guard::{
    MAX_NESTING,
    source::{Attributes, Cursor, Excerpt, Kind, Token, split},
};

pub(super) struct Outliner<'p> {
    pub(super) package: &'p mut Package,
    /// The files being read, since a `#[path]` can lead in a circle.
    open_files: Vec<Option<PathBuf>>,
    depth: usize,
}

/// Where items stand.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) code: &'a Excerpt,
    pub(super) scope: Id<Scope>,
    pub(super) owner: Option<Id<Impl>>,
    pub(super) in_macro_input: bool,
    /// Several under conditional paths; none in a block.
    pub(super) directories: &'a [Directories],
}

impl Place<'_> {
    pub(super) fn snippet(&self, tokens: &[Token]) -> Snippet {
        Snippet { code: self.code.covering(tokens), scope: self.scope }
    }
}

impl Package {
    /// Opens a scope for items that are met after loading: a block's, or the attribute's input.
    pub(crate) fn declare(
        &mut self,
        items: &[Item],
        code: &Excerpt,
        outer: Id<Scope>,
    ) -> Id<Scope> {
        let impls = self.impls.len();
        let scope = self.add_scope(Some(outer), None);
        self.extents.push((code.clone(), scope));
        let place = Place { code, scope, owner: None, in_macro_input: false, directories: &[] };
        let mut outliner = Outliner::new(self);
        for item in items {
            outliner.item(item, place);
        }
        self.link(scope.index(), impls);
        scope
    }
}

impl<'p> Outliner<'p> {
    pub(super) fn new(package: &'p mut Package) -> Self {
        Self { package, open_files: Vec::new(), depth: 0 }
    }

    /// Reads a file's items into `scope`.
    pub(super) fn file(&mut self, code: &Excerpt, scope: Id<Scope>, directories: Directories) {
        if !self.open_files.contains(&code.source.file) {
            self.open_files.push(code.source.file.clone());
            let place = Place {
                code,
                scope,
                owner: None,
                in_macro_input: false,
                directories: &[directories],
            };
            self.package.extents.push((code.clone(), scope));
            self.items(&code.tokens(), place);
            self.open_files.pop();
        }
    }

    pub(super) fn items(&mut self, tokens: &[Token], place: Place) {
        let tests = self.package.tests;
        let mut cursor = Cursor::new(tokens);
        if self.depth > MAX_NESTING || Attributes::take_inner(&mut cursor, tests).disabled {
            self.package.skipped.push(place.code.covering(tokens));
            return;
        }
        self.depth += 1;
        while cursor.peek().is_some() {
            if let Some(item) = Item::take(&mut cursor, tests) {
                self.item(&item, place);
            } else if let Some(stray) = cursor.advance()
                && stray.kind == Kind::Braces
            {
                // A branch of `cfg_if!`, or the like.
                self.items(&stray.inner(), place);
            }
        }
        self.depth -= 1;
    }

    fn item(&mut self, item: &Item, place: Place) {
        if item.attributes.disabled {
            self.package.skipped.push(place.code.covering(item.tokens));
            return;
        }
        match item.kind {
            ItemKind::Alias => self.alias(item, place),
            ItemKind::Constant => self.constant(item, place),
            ItemKind::Enum => self.data_type(item, TypeKind::Enum, place),
            ItemKind::Extern => self.external(item, place),
            ItemKind::Function => self.function(item, place),
            ItemKind::Impl => self.impl_block(item, place),
            ItemKind::MacroCall => self.macro_call(item, place),
            ItemKind::MacroRules => self.macro_rules(item, place),
            ItemKind::Module => self.module(item, place),
            ItemKind::Struct => self.data_type(item, TypeKind::Struct, place),
            ItemKind::Trait => self.trait_block(item, place),
            ItemKind::Use => self.import(Cursor::new(item.tokens), &[], item.public, place.scope),
        }
    }

    pub(super) fn define(&mut self, scope: Id<Scope>, name: &str, public: bool, is: Definition) {
        self.bind(scope, name, public, Meaning::Is(is));
    }

    fn bind(&mut self, scope: Id<Scope>, name: &str, public: bool, meaning: Meaning) {
        let bindings = self.package.scopes[scope].names.entry(name.to_owned());
        bindings.or_default().push(Binding { public, meaning });
    }

    /// One branch of a `use` tree, below `prefix`.
    fn import(&mut self, mut tree: Cursor, prefix: &[String], public: bool, scope: Id<Scope>) {
        let mut path = prefix.to_vec();
        path.extend(tree.path().segments.into_iter().map(str::to_owned));
        if let Some(branches) = tree.eat_kind(Kind::Braces) {
            self.depth += 1;
            if self.depth <= MAX_NESTING {
                for branch in split(&branches.inner()) {
                    self.import(branch, &path, public, scope);
                }
            }
            self.depth -= 1;
        } else if tree.eat("*") {
            let targets = Vec::new();
            let globs = &mut self.package.scopes[scope].globs;
            globs.push(Glob { public, path, targets });
        } else {
            if !prefix.is_empty() {
                path.pop_if(|last| last == "self");
            }
            let name = match tree.rest {
                [_as, name] => name.text.to_owned(),
                _ => path.last().cloned().unwrap_or_default(),
            };
            self.bind(scope, &name, public, Meaning::Import(path));
        }
    }

    /// `extern crate`, or a block of C functions, which count as libc's.
    fn external(&mut self, item: &Item, place: Place) {
        match item.tokens {
            [keyword, name, rename @ ..] if keyword.is("crate") => {
                let meaning = || match name.text {
                    "self" => Meaning::Is(Definition::Module(place.scope)),
                    name => Meaning::Import(vec!["::".to_owned(), name.to_owned()]),
                };
                let alias = rename.last().unwrap_or(name).text;
                self.bind(place.scope, alias, item.public, meaning());
                if alias != name.text && self.package.scopes[place.scope].parent.is_none() {
                    self.package.name_crate(place.scope, alias, meaning());
                }
            }
            [.., block] => {
                for function in super::partition(&block.inner(), self.package.tests).0 {
                    if let Some(name) = function.tokens.iter().find(|token| token.is_name()) {
                        for symbol in function.attributes.link_names.each() {
                            let path = format!("libc::{}", symbol.unwrap_or(name.text));
                            self.define(
                                place.scope,
                                name.text,
                                function.public,
                                Definition::Foreign(path),
                            );
                        }
                    }
                }
            }
            [] => {}
        }
    }

    fn macro_rules(&mut self, item: &Item, place: Place) {
        let [_bang, name, rules] = item.tokens else {
            return;
        };
        let definition = Definition::Macro(self.package.macros.add(Macro {
            name: name.text.to_owned(),
            scope: place.scope,
            is_exported: item.attributes.macro_export,
            rules: place.code.covering(&[*rules]),
        }));
        if item.attributes.macro_export {
            let root = self.package.crate_root(place.scope);
            self.define(root, name.text, true, definition.clone());
        }
        self.define(place.scope, name.text, false, definition);
    }

    /// Macros in item position mostly pass items through, so their input is read as items.
    fn macro_call(&mut self, item: &Item, place: Place) {
        let [.., name, _bang, input] = item.tokens else {
            return;
        };
        let input = input.inner();
        if name.is("include")
            && let [path] | [path, _] = input.as_slice()
            && let Some(path) = path.unescaped()
        {
            self.include(&path, place);
        } else if self.declares_modules(name.text) {
            for name in input.iter().filter(|token| token.is_name()) {
                let (attributes, tokens) = (Attributes::default(), &[*name]);
                self.module(
                    &Item {
                        attributes,
                        public: true,
                        is_exported: false,
                        kind: ItemKind::Module,
                        tokens,
                    },
                    place,
                );
            }
        } else {
            self.items(&input, Place { in_macro_input: true, ..place });
        }
    }

    /// Whether one of the package's macros writes `mod $name;`, as lists of commands often do.
    fn declares_modules(&self, name: &str) -> bool {
        let macros = &self.package.macros;
        let mut named = macros.ids().filter(|&id| macros[id].name == name);
        named.any(|id| macros[id].rules.text().split(';').any(ends_with_module_variable))
    }
}

fn ends_with_module_variable(statement: &str) -> bool {
    let variable = statement.rsplit_once("mod $").map(|(_, variable)| variable);
    variable.is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_'))
}
