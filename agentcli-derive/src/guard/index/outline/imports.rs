//! Records the items that bring in names from elsewhere: `use`, `extern crate` and `extern` blocks.

use super::{ItemContext, Outliner};
use crate::guard::MAX_NESTING;
use crate::guard::index::definitions::{Definition, GlobImport, Referent, Scope};
use crate::guard::index::items::{Item, Visibility, split_block};
use crate::guard::index::table::Id;
use crate::guard::source::{Cursor, Token, TokenKind, split_commas};

impl Outliner<'_> {
    pub(super) fn record_use(&mut self, item: &Item, context: ItemContext) {
        self.record_use_tree(Cursor::new(item.tokens), &[], item.visibility, context.scope);
    }

    /// Records one branch of a `use` tree. `prefix` is the path in front of the enclosing braces.
    fn record_use_tree(
        &mut self,
        mut tree: Cursor,
        prefix: &[String],
        visibility: Visibility,
        scope: Id<Scope>,
    ) {
        let mut path = prefix.to_vec();
        path.extend(tree.take_path().segments.into_iter().map(str::to_owned));

        if let Some(branches) = tree.eat_kind(TokenKind::Braces) {
            self.depth += 1;
            if self.depth <= MAX_NESTING {
                for branch in split_commas(&branches.inner()) {
                    self.record_use_tree(branch, &path, visibility, scope);
                }
            }
            self.depth -= 1;
            return;
        }

        if tree.eat("*") {
            let glob = GlobImport { visibility, path, targets: Vec::new() };
            self.package.scopes[scope].globs.push(glob);
            return;
        }

        // `use a::{self}` imports `a`.
        if !prefix.is_empty() {
            path.pop_if(|last| last == "self");
        }
        let name = match (tree.remaining, path.last()) {
            ([_as, alias], _) => alias.text.to_owned(),
            (_, Some(last)) => last.clone(),
            (_, None) => return,
        };
        self.bind(scope, &name, visibility, Referent::Import(path));
    }

    pub(super) fn record_extern(&mut self, item: &Item, context: ItemContext) {
        match item.tokens {
            [keyword, name, rename @ ..] if keyword.is("crate") => {
                let alias = rename.last().unwrap_or(name);
                self.record_extern_crate(name.text, alias.text, item.visibility, context.scope);
            }
            [.., block] => self.record_extern_block(block, context.scope),
            [] => {}
        }
    }

    /// Records `extern crate name as alias`.
    fn record_extern_crate(
        &mut self,
        name: &str,
        alias: &str,
        visibility: Visibility,
        scope: Id<Scope>,
    ) {
        let referent = match name {
            "self" => Referent::Definition(Definition::Module(scope)),
            _ => Referent::Import(vec!["::".to_owned(), name.to_owned()]),
        };
        // An alias in the crate's root can be used in every module.
        let is_crate_root = self.package.scopes[scope].parent.is_none();
        if is_crate_root && alias != name {
            self.package.add_extern_name(scope, alias, referent.clone());
        }
        self.bind(scope, alias, visibility, referent);
    }

    /// Records each C function as libc's function of the same symbol, so that a hand-written
    /// declaration of `chdir` is recognised.
    fn record_extern_block(&mut self, block: &Token, scope: Id<Scope>) {
        for function in split_block(&block.inner(), self.package.test_code).items {
            let Some(name) = function.tokens.iter().find(|token| token.is_name()) else { continue };
            for link_name in function.attributes.link_names.alternatives() {
                let path = format!("libc::{}", link_name.unwrap_or(name.text));
                self.define(scope, name.text, function.visibility, Definition::Foreign(path));
            }
        }
    }
}
