//! Records what a package declares, and answers questions about it. Function bodies stay unread.
//!
//! `load` reads the crates, `outline` records their items as `definitions`, and `link` connects
//! glob imports and impls to what they name. After that:
//!
//! - `resolve` says what a path stands for,
//! - `members` says which functions a method call may run,
//! - `types` and `fields` say which of the package's types a value may hold.
//!
//! "The package" always means all the code that was indexed. Everything else is "foreign".

mod definitions;
mod fields;
mod files;
mod items;
mod link;
mod load;
mod members;
mod outline;
#[cfg(test)]
mod parity;
mod resolve;
mod table;
mod types;

use std::collections::HashMap;

use self::definitions::{Binding, ImplBlock, Referent};
pub(crate) use self::definitions::{
    Definition, Function, MacroDef, Scope, ScopedCode, TypeDef, TypeKind,
};
pub(crate) use self::fields::{IndexedField, IndexedVariant};
use self::files::SourceFiles;
use self::items::Visibility;
pub(crate) use self::items::split_block;
pub(crate) use self::members::{Receivers, UnresolvedCall};
pub(crate) use self::resolve::Namespace;
pub(crate) use self::table::{Id, Table};
pub(crate) use self::types::TypeSet;
use super::source::{Excerpt, TestCode};

/// The items of one crate, of its package's library, and of any path dependencies that were chosen.
///
/// The tables keep growing after loading, because scanning a body declares the items inside it.
pub(crate) struct PackageIndex {
    pub(crate) files: SourceFiles,
    pub(crate) test_code: TestCode,
    /// The code that was left out, mostly because it is test-only.
    pub(crate) skipped: Vec<Excerpt>,
    /// The text of each module, and of each block that declares items. Outer ones come first.
    pub(crate) scope_ranges: Vec<ScopedCode>,
    /// The type after each `#[agentcli::command] impl`.
    pub(crate) command_types: Vec<ScopedCode>,
    pub(crate) scopes: Table<Scope>,
    pub(crate) functions: Table<Function>,
    pub(crate) types: Table<TypeDef>,
    pub(crate) impls: Table<ImplBlock>,
    pub(crate) macros: Table<MacroDef>,
    /// The functions of all impls and traits, by name.
    members_by_name: HashMap<String, Vec<Id<Function>>>,
    /// For the root of each crate, its names for other crates. All of its modules see these.
    extern_preludes: HashMap<Id<Scope>, HashMap<String, Vec<Binding>>>,
}

impl PackageIndex {
    pub(crate) fn empty() -> Self {
        Self {
            files: SourceFiles::default(),
            test_code: TestCode::Skip,
            skipped: Vec::new(),
            scope_ranges: Vec::new(),
            command_types: Vec::new(),
            scopes: Table::default(),
            functions: Table::default(),
            types: Table::default(),
            impls: Table::default(),
            macros: Table::default(),
            members_by_name: HashMap::new(),
            extern_preludes: HashMap::new(),
        }
    }

    pub(crate) fn add_crate_scope(&mut self, name: &str) -> Id<Scope> {
        self.scopes.add(Scope { module_name: Some(name.to_owned()), ..Scope::default() })
    }

    fn add_module_scope(&mut self, parent: Id<Scope>, name: &str) -> Id<Scope> {
        let scope = self.add_inner_scope(parent);
        self.scopes[scope].module_name = Some(name.to_owned());
        scope
    }

    /// Adds a scope that sees the names of `parent`, as a block does.
    fn add_inner_scope(&mut self, parent: Id<Scope>) -> Id<Scope> {
        let Scope { is_in_dependency, macro_call_site, macro_crate, .. } = self.scopes[parent];
        self.scopes.add(Scope {
            parent: Some(parent),
            is_in_dependency,
            macro_call_site,
            macro_crate,
            ..Scope::default()
        })
    }

    /// Adds the scope for a rule of a macro that is called in `call_site`.
    pub(crate) fn add_macro_rule_scope(
        &mut self,
        definition: Id<MacroDef>,
        call_site: Id<Scope>,
    ) -> Id<Scope> {
        let macro_crate = self.dollar_crate(self.macros[definition].scope);
        let scope = self.add_inner_scope(call_site);
        self.scopes[scope].macro_call_site = Some(call_site);
        self.scopes[scope].macro_crate = Some(macro_crate);
        scope
    }

    /// Lets every module of the crate at `root` use `name` for another crate.
    fn add_extern_name(&mut self, root: Id<Scope>, name: &str, referent: Referent) {
        let prelude = self.extern_preludes.entry(root).or_default();
        let binding = Binding { visibility: Visibility::Public, referent };
        prelude.entry(name.to_owned()).or_default().push(binding);
    }

    /// `scope` and all the scopes that enclose it, innermost first.
    fn ancestors(&self, scope: Id<Scope>) -> impl Iterator<Item = Id<Scope>> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    fn crate_root(&self, mut scope: Id<Scope>) -> Id<Scope> {
        while let Some(parent) = self.scopes[scope].parent {
            scope = parent;
        }
        scope
    }

    /// The innermost module that is or encloses `scope`.
    fn enclosing_module(&self, mut scope: Id<Scope>) -> Id<Scope> {
        while let Scope { module_name: None, parent: Some(parent), .. } = self.scopes[scope] {
            scope = parent;
        }
        scope
    }

    /// The root of the crate that `$crate` stands for in `scope`. Inside a macro's rule, that is
    /// the crate where the rule was written, and not the crate that calls it.
    fn dollar_crate(&self, scope: Id<Scope>) -> Id<Scope> {
        self.scopes[scope].macro_crate.unwrap_or_else(|| self.crate_root(scope))
    }

    /// Whether the type belongs to a path dependency, while the code in `used_in` does not.
    fn is_dependency_type(&self, id: Id<TypeDef>, used_in: Id<Scope>) -> bool {
        let defined_in = self.types[id].contents.scope;
        self.scopes[defined_in].is_in_dependency && !self.scopes[used_in].is_in_dependency
    }

    /// The full path of an item called `name` in `scope`, starting with the crate's name.
    pub(crate) fn full_path<'p>(&'p self, scope: Id<Scope>, name: &'p str) -> Vec<&'p str> {
        let mut path: Vec<_> = self
            .ancestors(scope)
            .filter_map(|scope| self.scopes[scope].module_name.as_deref())
            .collect();
        path.reverse();
        path.push(name);
        path
    }

    /// The name of the type or trait that a function belongs to.
    pub(crate) fn owner_name(&self, function: Id<Function>) -> Option<&str> {
        let owner = self.functions[function].owner?;
        Some(&self.impls[owner].self_name)
    }

    /// Whether a function is in an impl under `#[agentcli::command]`.
    pub(crate) fn is_in_command_impl(&self, function: Id<Function>) -> bool {
        self.functions[function].owner.is_some_and(|owner| self.impls[owner].is_command)
    }
}
