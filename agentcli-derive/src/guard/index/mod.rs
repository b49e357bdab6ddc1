//! What a package declares: its scopes, names, functions, types and impls. Bodies stay unread.

mod files;
mod items;
mod members;
mod outline;
#[cfg(test)]
mod parity;
mod resolve;
mod table;
mod types;

use std::collections::HashMap;

use super::source::{Excerpt, Mark, Tests};
pub(crate) use files::{Dependency, Files, Library, Roots};
pub(crate) use items::partition;
pub(crate) use members::{Dispatch, Receivers};
pub(crate) use resolve::Namespace;
pub(crate) use table::{Id, Table};
pub(crate) use types::{Case, Field, Types};

/// One crate, the library of its package if that is another crate, and any dependencies that are
/// read as if they were part of it.
pub(crate) struct Package {
    pub(crate) files: Files,
    pub(crate) tests: Tests,
    /// Test-only code that was left out.
    pub(crate) skipped: Vec<Excerpt>,
    /// The text of each module and block, outer ones first.
    pub(crate) extents: Vec<(Excerpt, Id<Scope>)>,
    /// The type after each `#[agentcli::command] impl`.
    pub(crate) commands: Vec<Snippet>,
    pub(crate) scopes: Table<Scope>,
    pub(crate) functions: Table<Function>,
    pub(crate) types: Table<Type>,
    pub(crate) impls: Table<Impl>,
    pub(crate) macros: Table<Macro>,
    /// Functions of impls and traits, by name.
    members: HashMap<String, Vec<Id<Function>>>,
    /// By a crate's root, its names for other crates, which all of its modules see.
    crates: HashMap<Id<Scope>, HashMap<String, Vec<Binding>>>,
}

/// A module, or whatever else introduces names: a block, an impl, a list of generics.
pub(crate) struct Scope {
    pub(crate) parent: Option<Id<Scope>>,
    pub(crate) module_name: Option<String>,
    pub(crate) in_dependency: bool,
    /// Anywhere in a macro's rule, the scope of the call. A recursive macro keeps it, and so ends.
    pub(crate) call_site: Option<Id<Scope>>,
    /// Anywhere in a macro's rule, the root that `$crate` stands for.
    macro_crate: Option<Id<Scope>>,
    names: HashMap<String, Vec<Binding>>,
    globs: Vec<Glob>,
}

struct Binding {
    public: bool,
    meaning: Meaning,
}

enum Meaning {
    Is(Definition),
    Import(Vec<String>),
}

struct Glob {
    public: bool,
    path: Vec<String>,
    targets: Vec<Definition>,
}

/// What a path can stand for.
#[derive(Clone)]
pub(crate) enum Definition {
    Module(Id<Scope>),
    Function(Id<Function>),
    Macro(Id<Macro>),
    Type(Id<Type>),
    /// A variant or an associated item, by name.
    Member(Id<Type>, String),
    /// A type alias or `Self`.
    Alias(Snippet),
    /// A generic parameter, with its bounds.
    Parameter(Snippet),
    /// Anything outside the package, by its full path.
    Foreign(String),
}

/// Code together with the scope that its names are looked up in.
#[derive(Clone)]
pub(crate) struct Snippet {
    pub(crate) code: Excerpt,
    pub(crate) scope: Id<Scope>,
}

/// A function, or a const or static: naming either may run its body.
#[derive(Clone)]
pub(crate) struct Function {
    pub(crate) name: String,
    pub(crate) owner: Option<Id<Impl>>,
    /// It is `pub`, with no restriction.
    pub(crate) is_exported: bool,
    pub(crate) scope: Id<Scope>,
    /// With their parentheses.
    pub(crate) parameters: Option<Excerpt>,
    pub(crate) returns: Excerpt,
    pub(crate) body: Excerpt,
}

/// A struct, an enum, a union or a trait.
pub(crate) struct Type {
    pub(crate) kind: TypeKind,
    /// The bracketed fields or variants.
    pub(crate) contents: Snippet,
    pub(crate) marks: Vec<Mark>,
    impls: Vec<Id<Impl>>,
    /// For a trait, the impls of it.
    implementors: Vec<Id<Impl>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TypeKind {
    Struct,
    Enum,
    Trait,
}

/// An impl block, or the body of a trait.
pub(crate) struct Impl {
    /// It has `#[agentcli::command]`, and so is checked by its own attribute.
    pub(crate) is_command: bool,
    /// It is of no trait, and no macro has a say in it.
    pub(crate) is_plain: bool,
    pub(crate) self_type: Snippet,
    self_name: String,
    trait_path: Vec<String>,
    functions: Vec<Id<Function>>,
    /// The package's types that it is for: none for a foreign type or a blanket impl.
    types: Vec<Id<Type>>,
    /// The trait, if that is one of the package's.
    local_trait: Option<Id<Type>>,
}

/// A `macro_rules!` definition.
pub(crate) struct Macro {
    pub(crate) name: String,
    pub(crate) scope: Id<Scope>,
    is_exported: bool,
    /// With their brackets.
    pub(crate) rules: Excerpt,
}

impl Package {
    pub(crate) fn empty(tests: Tests) -> Self {
        Self {
            files: Files::default(),
            tests,
            skipped: Vec::new(),
            extents: Vec::new(),
            commands: Vec::new(),
            scopes: Table::default(),
            functions: Table::default(),
            types: Table::default(),
            impls: Table::default(),
            macros: Table::default(),
            members: HashMap::new(),
            crates: HashMap::new(),
        }
    }

    pub(crate) fn add_scope(&mut self, parent: Option<Id<Scope>>, name: Option<&str>) -> Id<Scope> {
        self.scopes.add(Scope {
            parent,
            module_name: name.map(str::to_owned),
            in_dependency: parent.is_some_and(|parent| self.scopes[parent].in_dependency),
            call_site: parent.and_then(|parent| self.scopes[parent].call_site),
            macro_crate: parent.and_then(|parent| self.scopes[parent].macro_crate),
            names: HashMap::new(),
            globs: Vec::new(),
        })
    }

    /// A scope for a rule of a macro that is called in `call_site`.
    pub(crate) fn add_rule_scope(&mut self, of: Id<Macro>, call_site: Id<Scope>) -> Id<Scope> {
        let scope = self.add_scope(Some(call_site), None);
        self.scopes[scope].call_site = Some(call_site);
        // A macro that stands in another's rule was written in the crate of that one.
        let home = self.macros[of].scope;
        let root = self.scopes[home].macro_crate.unwrap_or_else(|| self.crate_root(home));
        self.scopes[scope].macro_crate = Some(root);
        scope
    }

    fn name_crate(&mut self, root: Id<Scope>, name: &str, meaning: Meaning) {
        let bindings = self.crates.entry(root).or_default().entry(name.to_owned());
        bindings.or_default().push(Binding { public: true, meaning });
    }

    /// `scope` and all that enclose it, innermost first.
    fn ancestors(&self, scope: Id<Scope>) -> impl Iterator<Item = Id<Scope>> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    fn crate_root(&self, scope: Id<Scope>) -> Id<Scope> {
        self.ancestors(scope).last().unwrap_or(scope)
    }

    /// Whether code in `scope` is the package's own, and the type is a path dependency's.
    fn is_from_dependency(&self, id: Id<Type>, scope: Id<Scope>) -> bool {
        let home = self.types[id].contents.scope;
        self.scopes[home].in_dependency && !self.scopes[scope].in_dependency
    }

    /// The path of an item called `name` in `scope`, from the crate's root.
    pub(crate) fn path_to<'p>(&'p self, scope: Id<Scope>, name: &'p str) -> Vec<&'p str> {
        let modules = self.ancestors(scope);
        let mut path: Vec<_> =
            modules.filter_map(|scope| self.scopes[scope].module_name.as_deref()).collect();
        path.reverse();
        path.push(name);
        path
    }

    /// The name of the type or trait that a function belongs to.
    pub(crate) fn owner_name(&self, function: Id<Function>) -> Option<&str> {
        Some(&self.impls[self.functions[function].owner?].self_name)
    }
}
