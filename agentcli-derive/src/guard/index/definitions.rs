//! The entries of the index's tables.

use std::collections::HashMap;

use super::items::Visibility;
use super::table::Id;
use crate::guard::source::{Excerpt, Mark};

/// A module, or anything else that introduces names: a block, an impl or a list of generics.
#[derive(Default)]
pub(crate) struct Scope {
    /// `None` for the root of a crate.
    pub(super) parent: Option<Id<Scope>>,
    /// `None` unless this is a module or the root of a crate.
    pub(super) module_name: Option<String>,
    pub(crate) is_in_dependency: bool,
    /// Inside a macro's rule, the scope of the outermost call. A recursive call uses the same
    /// scope again, so that following a recursive macro comes to an end.
    pub(crate) macro_call_site: Option<Id<Scope>>,
    /// Inside a macro's rule, the crate root that `$crate` stands for.
    pub(super) macro_crate: Option<Id<Scope>>,
    /// A name has several bindings if it is in several namespaces, or under several `cfg`s.
    pub(super) names: HashMap<String, Vec<Binding>>,
    pub(super) globs: Vec<GlobImport>,
}

/// One declaration or import of a name.
pub(super) struct Binding {
    pub(super) visibility: Visibility,
    pub(super) referent: Referent,
}

/// What a binding refers to.
#[derive(Clone)]
pub(super) enum Referent {
    Definition(Definition),
    /// The path of a `use`, which is resolved at each lookup.
    Import(Vec<String>),
}

/// `use path::*`.
pub(super) struct GlobImport {
    pub(super) visibility: Visibility,
    pub(super) path: Vec<String>,
    /// What `path` stands for. It is filled in by linking.
    pub(super) targets: Vec<Definition>,
}

/// What a path can stand for.
#[derive(Clone)]
pub(crate) enum Definition {
    Module(Id<Scope>),
    Function(Id<Function>),
    Macro(Id<MacroDef>),
    Type(Id<TypeDef>),
    /// A variant or an associated item, by name. Whether it exists has not been checked.
    Member(Id<TypeDef>, String),
    /// A type alias or `Self`, with the type that it stands for.
    Alias(ScopedCode),
    /// A generic parameter, with its bounds.
    GenericParameter(ScopedCode),
    /// Anything outside the package, by its full path.
    Foreign(String),
}

/// Code together with the scope in which its names are looked up.
#[derive(Clone)]
pub(crate) struct ScopedCode {
    pub(crate) code: Excerpt,
    pub(crate) scope: Id<Scope>,
}

/// A function, a const or a static. Naming any of them may run its body.
#[derive(Clone)]
pub(crate) struct Function {
    pub(crate) name: String,
    /// The impl or trait that the function is in.
    pub(crate) owner: Option<Id<ImplBlock>>,
    /// The function is `pub`, with no restriction.
    pub(crate) is_exported: bool,
    pub(crate) scope: Id<Scope>,
    /// The parameters with their parentheses. A const or a static has none.
    pub(crate) parameters: Option<Excerpt>,
    pub(crate) return_type: Excerpt,
    pub(crate) body: Excerpt,
}

/// A struct, an enum, a union or a trait.
pub(crate) struct TypeDef {
    pub(crate) kind: TypeKind,
    /// The fields or variants, with their brackets.
    pub(crate) contents: ScopedCode,
    pub(crate) marks: Vec<Mark>,
    /// The impls for this type. A trait has exactly one, which is its own body.
    pub(super) impls: Vec<Id<ImplBlock>>,
    /// For a trait, the impls of that trait.
    pub(super) implementors: Vec<Id<ImplBlock>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TypeKind {
    /// A struct or a union.
    Struct,
    Enum,
    Trait,
}

/// An impl block, or the body of a trait.
pub(crate) struct ImplBlock {
    /// The impl has `#[agentcli::command]`, and so is checked when that attribute expands.
    pub(super) is_command: bool,
    /// The impl is of no trait, and no macro can have changed it.
    pub(crate) is_plain: bool,
    pub(crate) self_type: ScopedCode,
    pub(super) self_name: String,
    /// The path of the trait as written. It is empty for an inherent impl.
    pub(super) trait_path: Vec<String>,
    pub(super) functions: Vec<Id<Function>>,
    /// The package's types that the impl is for. A blanket impl or one for a foreign type has none.
    pub(super) self_types: Vec<Id<TypeDef>>,
    /// The trait, if it is one of the package's.
    pub(super) local_trait: Option<Id<TypeDef>>,
}

/// A `macro_rules!` definition.
pub(crate) struct MacroDef {
    pub(crate) name: String,
    pub(crate) scope: Id<Scope>,
    /// The macro has `#[macro_export]`.
    pub(super) is_exported: bool,
    /// All the rules, with the brackets around them.
    pub(crate) rules: Excerpt,
}
