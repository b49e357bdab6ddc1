//! Follows `mod` declarations and `include!` into their files, for every platform.

use super::directories::{ModuleDirectories, ModuleFile};
use super::{ItemContext, Outliner};
use crate::guard::index::definitions::{Definition, Scope, ScopedCode};
use crate::guard::index::items::Item;
use crate::guard::index::table::Id;
use crate::guard::source::{Attributes, Cursor, Token};

/// Conditional paths on nested inline modules multiply. No real crate comes near this many.
const MAX_DIRECTORIES: usize = 32;

impl Outliner<'_> {
    pub(super) fn record_module(&mut self, item: &Item, context: ItemContext) {
        match item.tokens {
            [name, body] => self.record_inline_module(item, name.text, body, context),
            [name, ..] => self.record_module_files(item, name.text, context),
            [] => {}
        }
    }

    pub(super) fn record_include(&mut self, written_path: &str, context: ItemContext) {
        let Some(including_file) = &context.code.source.file else { return };
        let path = ModuleDirectories::beside(including_file).resolve(written_path);
        self.record_file_at(&path, context.scope);
    }

    fn record_inline_module(
        &mut self,
        item: &Item,
        name: &str,
        body: &Token,
        context: ItemContext,
    ) {
        let tokens = body.inner();
        let inner_attributes =
            Attributes::take_inner(&mut Cursor::new(&tokens), self.package.test_code);
        let mut paths = item.attributes.paths.clone();
        paths.extend(inner_attributes.paths);

        let mut directories = Vec::new();
        for outer in context.directories {
            for path in paths.alternatives() {
                directories.push(outer.for_inline_module(name, path));
            }
        }
        directories.truncate(MAX_DIRECTORIES);

        let scope = self.add_module(item, name, context);
        let code = context.code.covering(item.tokens);
        self.package.scope_ranges.push(ScopedCode { code, scope });
        self.record_items(&tokens, ItemContext { scope, directories: &directories, ..context });
    }

    /// Each platform's file becomes a module of its own, so that the names in one do not hide the
    /// names in another.
    fn record_module_files(&mut self, item: &Item, name: &str, context: ItemContext) {
        let mut has_file = false;
        for outer in context.directories {
            for path_attribute in item.attributes.paths.alternatives() {
                for ModuleFile { path, directories } in outer.module_files(name, path_attribute) {
                    let Some(code) = self.package.files.read(&path) else { continue };
                    let scope = self.add_module(item, name, context);
                    self.record_file(&code, scope, directories);
                    has_file = true;
                    break;
                }
            }
        }
        // An empty module keeps the name from being taken for a foreign crate.
        if !has_file {
            self.add_module(item, name, context);
        }
    }

    fn add_module(&mut self, item: &Item, name: &str, context: ItemContext) -> Id<Scope> {
        let scope = self.package.add_module_scope(context.scope, name);
        self.define(context.scope, name, item.visibility, Definition::Module(scope));
        scope
    }
}
