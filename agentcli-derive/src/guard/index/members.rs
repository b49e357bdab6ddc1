//! Which functions a method call or an associated path can lead to.

use super::{
    Definition, Function, Id, Impl, Namespace, Package, Type, TypeKind, resolve::borrowed,
};
use crate::guard::source::split_types;

/// A call whose receiver's type is not one known type of the package.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Dispatch {
    pub(crate) name: String,
    pub(crate) receivers: Receivers,
    /// The number of arguments after the receiver, if written as a method call.
    pub(crate) arguments: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Receivers {
    Any,
    /// Whatever implements this trait.
    Implementing(Id<Type>),
    /// Only an extension trait or a blanket impl can supply the method.
    Extended,
}

impl Package {
    pub(super) fn link_impl(&mut self, id: Id<Impl>) {
        for head in self.heads(&self.impls[id].self_type) {
            if let Definition::Type(self_type) = head {
                self.impls[id].types.push(self_type);
                self.types[self_type].impls.push(id);
            }
        }
        let block = &self.impls[id];
        let path = borrowed(&block.trait_path);
        for definition in self.resolve(block.self_type.scope, &path, Namespace::Type) {
            if let Definition::Type(local_trait) = definition {
                self.impls[id].local_trait = Some(local_trait);
                self.types[local_trait].implementors.push(id);
            }
        }
    }

    pub(crate) fn has_member_named(&self, name: &str) -> bool {
        self.members.contains_key(name)
    }

    fn defined_in(&self, block: Id<Impl>, name: &str) -> impl Iterator<Item = Id<Function>> {
        let functions = self.impls[block].functions.iter().copied();
        functions.filter(move |&id| self.functions[id].name == name)
    }

    /// A type's functions of that name: its own, or else those of its traits, defaults included.
    pub(crate) fn members(&self, id: Id<Type>, name: &str) -> Vec<Id<Function>> {
        let (mut inherent, mut from_traits) = (Vec::new(), Vec::new());
        for &block in &self.types[id].impls {
            let defined: Vec<_> = self.defined_in(block, name).collect();
            match self.impls[block].local_trait {
                _ if self.impls[block].trait_path.is_empty() => inherent.extend(defined),
                Some(local_trait) if defined.is_empty() => {
                    for &declaration in &self.types[local_trait].impls {
                        from_traits.extend(self.defined_in(declaration, name));
                    }
                }
                _ => from_traits.extend(defined),
            }
        }
        if inherent.is_empty() { from_traits } else { inherent }
    }

    /// The functions of that name in a type's impls of one trait, for `<Type as Trait>::name`.
    pub(crate) fn trait_members(&self, id: Id<Type>, of: &str, name: &str) -> Vec<Id<Function>> {
        let blocks = self.types[id].impls.iter().copied();
        blocks
            .filter(|&block| self.impls[block].trait_path.last().is_some_and(|last| last == of))
            .flat_map(|block| self.defined_in(block, name))
            .collect()
    }

    /// The methods that run without being named: those of other crates' traits, such as `Drop`,
    /// `Display` and `Iterator`.
    pub(crate) fn implicit_methods(&self, id: Id<Type>) -> Vec<Id<Function>> {
        let blocks = self.types[id].impls.iter().map(|&block| &self.impls[block]);
        blocks
            .filter(|block| self.is_of_foreign_trait(block))
            .flat_map(|block| block.functions.iter().copied())
            .filter(|&function| self.method_arguments(function).is_some())
            .collect()
    }

    /// A path dependency's trait counts, since calls of it may be in a crate that is not read.
    fn is_of_foreign_trait(&self, block: &Impl) -> bool {
        match block.local_trait {
            Some(id) => self.is_from_dependency(id, block.self_type.scope),
            None => !block.trait_path.is_empty(),
        }
    }

    /// The number of parameters after `self`; `None` if there is no `self`.
    pub(crate) fn method_arguments(&self, function: Id<Function>) -> Option<usize> {
        let parameters = self.functions[function].parameters.as_ref()?.tokens();
        let parameters = parameters.first()?.inner();
        let mut parameters = split_types(&parameters);
        let first = parameters.next()?.until(|token| token.is(":"));
        first.last()?.is("self").then(|| parameters.count())
    }

    /// Each function that the call may run, with the type that its receiver would have.
    pub(crate) fn candidates(&self, call: &Dispatch) -> Vec<(Id<Function>, Option<Id<Type>>)> {
        let mut candidates = Vec::new();
        for &function in self.members.get(&call.name).into_iter().flatten() {
            if call.arguments.is_some() && call.arguments != self.method_arguments(function) {
                continue;
            }
            for block in self.impls_that_use(function) {
                let Impl { types, local_trait, .. } = &self.impls[block];
                match call.receivers {
                    Receivers::Implementing(wanted) if *local_trait != Some(wanted) => {}
                    _ if types.is_empty() => {
                        candidates.extend(local_trait.map(|_| (function, None)));
                    }
                    Receivers::Extended => {}
                    _ => candidates.extend(types.iter().map(|&id| (function, Some(id)))),
                }
            }
        }
        candidates
    }

    /// A function's own impl; for a default method, the impls that do not replace it.
    fn impls_that_use(&self, function: Id<Function>) -> Vec<Id<Impl>> {
        let Function { owner, name, .. } = &self.functions[function];
        let Some(owner) = *owner else {
            return Vec::new();
        };
        match self.impls[owner].types[..] {
            [id] if self.types[id].kind == TypeKind::Trait => {
                let blocks = self.types[id].implementors.iter().copied();
                let keeps = |&block: &_| self.defined_in(block, name).next().is_none();
                blocks.filter(keeps).collect()
            }
            _ => vec![owner],
        }
    }
}
