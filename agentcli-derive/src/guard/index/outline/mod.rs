//! Walks the items of files and blocks, and records them in the index.
//!
//! This file has the walk. Each of `modules`, `imports`, `signatures` and `macros` records some
//! kinds of item.

mod directories;
mod imports;
mod macros;
mod modules;
mod signatures;

use std::path::{Path, PathBuf};

use self::directories::ModuleDirectories;
use super::PackageIndex;
use super::definitions::{Binding, Definition, ImplBlock, Referent, Scope, ScopedCode, TypeKind};
use super::items::{Item, ItemKind, Visibility};
use super::table::Id;
use crate::guard::MAX_NESTING;
use crate::guard::source::{Attributes, Cursor, Excerpt, Token, TokenKind};

pub(super) struct Outliner<'p> {
    package: &'p mut PackageIndex,
    /// The files that are being read. A `#[path]` or an `include!` can lead in a circle.
    open_files: Vec<Option<PathBuf>>,
    depth: usize,
}

/// What surrounds the items that are being recorded.
#[derive(Clone, Copy)]
struct ItemContext<'a> {
    /// The file or block that the items' tokens come from.
    code: &'a Excerpt,
    scope: Id<Scope>,
    /// The impl or trait that the items are in.
    owner: Option<Id<ImplBlock>>,
    is_in_macro_input: bool,
    /// Where a `mod name;` finds its file. Conditional `#[path]`s give several, and a block has
    /// none.
    directories: &'a [ModuleDirectories],
}

impl<'a> ItemContext<'a> {
    fn new(code: &'a Excerpt, scope: Id<Scope>, directories: &'a [ModuleDirectories]) -> Self {
        Self { code, scope, owner: None, is_in_macro_input: false, directories }
    }

    fn scoped_code(&self, tokens: &[Token]) -> ScopedCode {
        ScopedCode { code: self.code.covering(tokens), scope: self.scope }
    }
}

impl<'p> Outliner<'p> {
    pub(super) fn new(package: &'p mut PackageIndex) -> Self {
        Self { package, open_files: Vec::new(), depth: 0 }
    }

    /// Records in `scope` the items of a crate's root file, or of an included file.
    pub(super) fn record_file_at(&mut self, path: &Path, scope: Id<Scope>) {
        if let Some(code) = self.package.files.read(path) {
            self.record_file(&code, scope, ModuleDirectories::beside(path));
        }
    }

    pub(super) fn record_block(&mut self, items: &[Item], block: &Excerpt, scope: Id<Scope>) {
        self.package.scope_ranges.push(ScopedCode { code: block.clone(), scope });
        for item in items {
            self.record_item(item, ItemContext::new(block, scope, &[]));
        }
    }

    fn record_file(&mut self, code: &Excerpt, scope: Id<Scope>, directories: ModuleDirectories) {
        if self.open_files.contains(&code.source.file) {
            return;
        }
        self.open_files.push(code.source.file.clone());
        self.package.scope_ranges.push(ScopedCode { code: code.clone(), scope });
        self.record_items(&code.tokens(), ItemContext::new(code, scope, &[directories]));
        self.open_files.pop();
    }

    fn record_items(&mut self, tokens: &[Token], context: ItemContext) {
        let test_code = self.package.test_code;
        let mut cursor = Cursor::new(tokens);
        if self.depth > MAX_NESTING || Attributes::take_inner(&mut cursor, test_code).is_disabled {
            self.package.skipped.push(context.code.covering(tokens));
            return;
        }

        self.depth += 1;
        while !cursor.is_at_end() {
            if let Some(item) = Item::take(&mut cursor, test_code) {
                self.record_item(&item, context);
            } else if let Some(stray) = cursor.advance()
                && stray.kind == TokenKind::Braces
            {
                // Braces that belong to no item may hold items, as the branches of `cfg_if!` do.
                self.record_items(&stray.inner(), context);
            }
        }
        self.depth -= 1;
    }

    fn record_item(&mut self, item: &Item, context: ItemContext) {
        if item.attributes.is_disabled {
            self.package.skipped.push(context.code.covering(item.tokens));
            return;
        }
        match item.kind {
            ItemKind::Alias => self.record_alias(item, context),
            ItemKind::Constant => self.record_constant(item, context),
            ItemKind::Enum => self.record_type(item, TypeKind::Enum, context),
            ItemKind::Extern => self.record_extern(item, context),
            ItemKind::Function => self.record_function(item, context),
            ItemKind::Impl => self.record_impl(item, context),
            ItemKind::MacroCall => self.record_macro_call(item, context),
            ItemKind::MacroRules => self.record_macro_rules(item, context),
            ItemKind::Module => self.record_module(item, context),
            ItemKind::Struct => self.record_type(item, TypeKind::Struct, context),
            ItemKind::Trait => self.record_trait(item, context),
            ItemKind::Use => self.record_use(item, context),
        }
    }

    fn define(
        &mut self,
        scope: Id<Scope>,
        name: &str,
        visibility: Visibility,
        definition: Definition,
    ) {
        self.bind(scope, name, visibility, Referent::Definition(definition));
    }

    fn bind(&mut self, scope: Id<Scope>, name: &str, visibility: Visibility, referent: Referent) {
        let names = &mut self.package.scopes[scope].names;
        names.entry(name.to_owned()).or_default().push(Binding { visibility, referent });
    }
}
