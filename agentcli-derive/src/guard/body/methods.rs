//! Scans what follows a dot: fields and method calls.

use super::reachable::Reachable;
use super::value::ExprValue;
use super::{Scanner, foreign};
use crate::guard::index::{Receivers, TypeKind, TypeSet};
use crate::guard::source::{Cursor, Token, TokenKind};

impl<'s> Scanner<'_, 's> {
    /// Scans what follows `receiver.name`.
    pub(super) fn scan_member(
        &mut self,
        receiver: ExprValue,
        name: &Token<'s>,
        cursor: &mut Cursor<'_, 's>,
    ) -> ExprValue {
        let generics = if cursor.eat("::") { cursor.take_generics() } else { &[] };
        let Some(parentheses) = cursor.eat_kind(TokenKind::Parens) else {
            return self.field_value(receiver, name.text);
        };
        let arguments = self.scan_method_arguments(parentheses, receiver.types.clone());
        if let Some(value) = self.use_local_method(&receiver.types, name, &arguments) {
            return value;
        }

        self.add_foreign_method_steps(&receiver, name, &arguments);
        let tracked = self.use_foreign_method(&receiver, name.text, &arguments);
        let mut types = foreign::method_result_types(receiver.types, name.text, &arguments);
        if !generics.is_empty() {
            types.merge(&self.use_generic_arguments(name, generics));
        }
        ExprValue { types, tracked }
    }

    /// A foreign method may make a value of any type in its `::<..>`. Returns those types.
    fn use_generic_arguments(&mut self, method: &Token, generics: &[Token]) -> TypeSet {
        let types = self.package.types_in(generics, self.scope);
        self.refer_to_derived(&types, method.start);
        if method.is("parse") {
            self.refer_to_members(&types, "from_str", method.start);
        }
        types
    }

    fn field_value(&self, owner: ExprValue, name: &str) -> ExprValue {
        if name == "await" {
            return owner;
        }
        for &id in &owner.types.local {
            if let Some(types) = self.package.field_types(id, None, name) {
                return types.into();
            }
        }
        // A part of a plain tuple may have any of the types in the tuple.
        if name.starts_with(char::is_numeric) {
            return owner.types.into();
        }
        ExprValue::unknown()
    }

    /// Refers to the package's methods that the call may run. Returns the call's value if the
    /// method is surely one of the package's, and `None` if it may be foreign.
    fn use_local_method(
        &mut self,
        receiver: &TypeSet,
        name: &Token,
        arguments: &[ExprValue],
    ) -> Option<ExprValue> {
        if !self.package.has_member_named(name.text) {
            return None;
        }
        let count = Some(arguments.len());
        let offset = name.start;

        let mut results = Vec::new();
        let mut may_be_any_type = receiver.is_unknown;
        for &id in &receiver.local {
            let mut methods = self.package.members(id, name.text);
            methods.retain(|&method| self.package.method_argument_count(method) == count);
            let is_trait = self.package.types[id].kind == TypeKind::Trait;

            if methods.is_empty() {
                // The method may belong to a supertrait, or to the target of a `Deref`.
                may_be_any_type |= is_trait || !self.package.members(id, "deref").is_empty();
            } else if is_trait {
                let receivers = Receivers::Implementing(id);
                self.refer_to_unresolved_call(name.text, receivers, count, offset);
                results.push(self.package.return_types(methods[0]).into());
            } else {
                for method in methods {
                    self.add_local_call_steps(method, arguments, offset);
                    self.refer_to(Reachable::Function(method), offset);
                    results.push(self.package.return_types(method).into());
                }
            }
        }
        if !results.is_empty() {
            return Some(ExprValue::any_of(results));
        }

        let receivers = if may_be_any_type { Receivers::Any } else { Receivers::WithoutOwnMethod };
        self.refer_to_unresolved_call(name.text, receivers, count, offset);
        None
    }
}
