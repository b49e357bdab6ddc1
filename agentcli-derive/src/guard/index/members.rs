//! Finds the functions that a method call or a path such as `Type::name` may run.

use super::PackageIndex;
use super::definitions::{Function, ImplBlock, TypeDef, TypeKind};
use super::table::Id;
use crate::guard::source::split_type_commas;

/// A call whose receiver is not known to have one particular type of the package.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct UnresolvedCall {
    pub(crate) name: String,
    pub(crate) receivers: Receivers,
    /// The number of arguments after the receiver, if the call is written as a method call.
    pub(crate) argument_count: Option<usize>,
}

/// The types that the receiver of an [`UnresolvedCall`] may have.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Receivers {
    Any,
    /// Any type that implements this trait.
    Implementing(Id<TypeDef>),
    /// A type without a method of that name in its own impls. Only a blanket impl, or an impl of
    /// the package's trait for a foreign type, can supply the method.
    WithoutOwnMethod,
}

/// A function that an [`UnresolvedCall`] may run.
pub(crate) struct Candidate {
    pub(crate) function: Id<Function>,
    /// The type that the receiver would have, if it is one of the package's.
    pub(crate) receiver: Option<Id<TypeDef>>,
}

impl PackageIndex {
    pub(crate) fn has_member_named(&self, name: &str) -> bool {
        self.members_by_name.contains_key(name)
    }

    /// A type's functions called `name`. Inherent functions hide those from traits.
    pub(crate) fn members(&self, id: Id<TypeDef>, name: &str) -> Vec<Id<Function>> {
        let mut inherent = Vec::new();
        let mut from_traits = Vec::new();
        for &block in &self.types[id].impls {
            let ImplBlock { trait_path, local_trait, .. } = &self.impls[block];
            let defined: Vec<_> = self.functions_in(block, name).collect();
            if trait_path.is_empty() {
                inherent.extend(defined);
            } else if !defined.is_empty() {
                from_traits.extend(defined);
            } else if let Some(local_trait) = *local_trait {
                // The impl keeps the trait's default method, if there is one.
                for &trait_body in &self.types[local_trait].impls {
                    from_traits.extend(self.functions_in(trait_body, name));
                }
            }
        }
        if inherent.is_empty() { from_traits } else { inherent }
    }

    /// A command's hooks called `name`. There are several if they are under different `cfg`s.
    pub(crate) fn hooks(&self, command: Id<TypeDef>, name: &str) -> Vec<Id<Function>> {
        let mut hooks = self.members(command, name);
        hooks.retain(|&function| self.is_in_command_impl(function));
        hooks
    }

    /// The functions that `<Type as Trait>::name` stands for, without the trait's defaults.
    pub(crate) fn trait_members(
        &self,
        id: Id<TypeDef>,
        trait_name: &str,
        name: &str,
    ) -> Vec<Id<Function>> {
        let mut functions = Vec::new();
        for &block in &self.types[id].impls {
            if self.impls[block].trait_path.last().is_some_and(|last| last == trait_name) {
                functions.extend(self.functions_in(block, name));
            }
        }
        functions
    }

    /// A type's methods that may run without the package naming them. These are the methods of
    /// foreign traits, such as `Drop`, `Display` and `Iterator`.
    pub(crate) fn implicit_methods(&self, id: Id<TypeDef>) -> Vec<Id<Function>> {
        self.types[id]
            .impls
            .iter()
            .map(|&block| &self.impls[block])
            .filter(|block| self.is_of_foreign_trait(block))
            .flat_map(|block| block.functions.iter().copied())
            .filter(|&function| self.method_argument_count(function).is_some())
            .collect()
    }

    /// A path dependency's trait counts as foreign, since calls of its methods may be in a crate
    /// that was not indexed.
    fn is_of_foreign_trait(&self, block: &ImplBlock) -> bool {
        match block.local_trait {
            Some(id) => self.is_dependency_type(id, block.self_type.scope),
            None => !block.trait_path.is_empty(),
        }
    }

    /// The number of parameters after `self`. Returns `None` if the function is not a method.
    pub(crate) fn method_argument_count(&self, function: Id<Function>) -> Option<usize> {
        let tokens = self.functions[function].parameters.as_ref()?.inner_tokens();
        let mut parameters = split_type_commas(&tokens);
        let first_pattern = parameters.next()?.take_until(|token| token.is(":"));
        if !first_pattern.last()?.is("self") {
            return None;
        }
        Some(parameters.count())
    }

    /// Whether the number of arguments in `call` lets it be a call of `function`.
    pub(crate) fn fits_argument_count(
        &self,
        call: &UnresolvedCall,
        function: Id<Function>,
    ) -> bool {
        call.argument_count.is_none() || call.argument_count == self.method_argument_count(function)
    }

    pub(crate) fn candidates(&self, call: &UnresolvedCall) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        let Some(functions) = self.members_by_name.get(&call.name) else { return candidates };
        for &function in functions {
            if !self.fits_argument_count(call, function) {
                continue;
            }
            for block in self.impls_that_use(function) {
                let ImplBlock { self_types, local_trait, .. } = &self.impls[block];
                if let Receivers::Implementing(wanted) = call.receivers
                    && *local_trait != Some(wanted)
                {
                    continue;
                }

                if self_types.is_empty() && local_trait.is_some() {
                    candidates.push(Candidate { function, receiver: None });
                } else if call.receivers != Receivers::WithoutOwnMethod {
                    for &self_type in self_types {
                        candidates.push(Candidate { function, receiver: Some(self_type) });
                    }
                }
            }
        }
        candidates
    }

    /// The impl that `function` is in. For a trait's default method, the impls that do not override
    /// it.
    fn impls_that_use(&self, function: Id<Function>) -> Vec<Id<ImplBlock>> {
        let Function { owner, name, .. } = &self.functions[function];
        let Some(owner) = *owner else {
            return Vec::new();
        };
        match self.impls[owner].self_types[..] {
            [id] if self.types[id].kind == TypeKind::Trait => {
                let mut blocks = self.types[id].implementors.clone();
                blocks.retain(|&block| self.functions_in(block, name).next().is_none());
                blocks
            }
            _ => vec![owner],
        }
    }

    fn functions_in(&self, block: Id<ImplBlock>, name: &str) -> impl Iterator<Item = Id<Function>> {
        let functions = &self.impls[block].functions;
        functions.iter().copied().filter(move |&id| self.functions[id].name == name)
    }
}
