//! Records `macro_rules!` definitions, and guesses at the items that a macro call declares.

use super::{ItemContext, Outliner};
use crate::guard::index::definitions::{Definition, MacroDef};
use crate::guard::index::items::{Item, ItemKind, Visibility};
use crate::guard::source::{Attributes, Token};

impl Outliner<'_> {
    pub(super) fn record_macro_rules(&mut self, item: &Item, context: ItemContext) {
        let [_bang, name, rules] = item.tokens else {
            return;
        };
        let is_exported = item.attributes.has_macro_export;
        let id = self.package.macros.add(MacroDef {
            name: name.text.to_owned(),
            scope: context.scope,
            is_exported,
            rules: context.code.covering(&[*rules]),
        });
        if is_exported {
            let root = self.package.crate_root(context.scope);
            self.define(root, name.text, Visibility::Public, Definition::Macro(id));
        }
        self.define(context.scope, name.text, Visibility::Private, Definition::Macro(id));
    }

    pub(super) fn record_macro_call(&mut self, item: &Item, context: ItemContext) {
        let [.., name, _bang, input] = item.tokens else {
            return;
        };
        let input = input.inner();
        if name.is("include")
            && let Some(path) = included_path(&input)
        {
            self.record_include(&path, context);
        } else if self.macro_declares_modules(name.text) {
            self.record_each_name_as_module(&input, context);
        } else {
            // Most macros in item position pass items through, so the input is read as items.
            self.record_items(&input, ItemContext { is_in_macro_input: true, ..context });
        }
    }

    /// Whether a macro of the package writes `mod $name;`, as one that lists commands often does.
    fn macro_declares_modules(&self, name: &str) -> bool {
        let macros = &self.package.macros;
        macros
            .ids()
            .filter(|&id| macros[id].name == name)
            .any(|id| macros[id].rules.text().split(';').any(ends_with_mod_variable))
    }

    fn record_each_name_as_module(&mut self, input: &[Token], context: ItemContext) {
        for name in input.iter().filter(|token| token.is_name()) {
            let declaration = Item {
                attributes: Attributes::default(),
                visibility: Visibility::Public,
                kind: ItemKind::Module,
                tokens: &[*name],
            };
            self.record_module(&declaration, context);
        }
    }
}

/// The path in the input of `include!`, if it is written as a literal.
fn included_path(input: &[Token]) -> Option<String> {
    match input {
        [literal] | [literal, _] => literal.string_value(),
        _ => None,
    }
}

/// Whether `statement` ends with `mod $name`.
fn ends_with_mod_variable(statement: &str) -> bool {
    let Some((_, name)) = statement.rsplit_once("mod $") else { return false };
    name.chars().all(|c| c.is_alphanumeric() || c == '_')
}
