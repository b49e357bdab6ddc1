//! The things of a package that a body can lead to. Each becomes a node of the call graph.

use crate::guard::index::{Function, Id, MacroDef, Scope, TypeDef, UnresolvedCall};

/// Only the first two variants have code. The others stand between a body and the functions that
/// it may run without naming them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Reachable {
    Function(Id<Function>),
    MacroRule(MacroRule),
    /// A call that leads to each function that it may run.
    UnresolvedCall(UnresolvedCall),
    /// The body constructs a value of this type, so its `Drop` and the like will run.
    Constructed(Id<TypeDef>),
    /// A derive, such as clap's or serde's, makes a value of this type, and so also makes values of
    /// its fields' types.
    Derived(Id<TypeDef>),
    /// A value of this type exists, so it may be the receiver of an unresolved call.
    ValueExists(Id<TypeDef>),
}

/// One rule of a `macro_rules!`, as it is called from one scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct MacroRule {
    pub(crate) definition: Id<MacroDef>,
    /// The position, among the tokens of the definition, of the group after the rule's `=>`.
    pub(crate) transcriber_index: usize,
    /// The scope in which the rule's names resolve.
    pub(crate) call_site: Id<Scope>,
}
