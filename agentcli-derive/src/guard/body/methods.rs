//! What follows a dot: fields and method calls.

use super::{Origin, Scanner, Value};
use crate::guard::{
    hazard,
    index::{Receivers, TypeKind, Types},
    source::{Cursor, Kind, Token},
};

impl<'s> Scanner<'_, 's> {
    pub(super) fn member(
        &mut self,
        receiver: Value,
        name: &Token<'s>,
        cursor: &mut Cursor<'_, 's>,
    ) -> Value {
        let generics = if cursor.eat("::") { cursor.generics() } else { &[] };
        let Some(group) = cursor.eat_kind(Kind::Parens) else {
            return self.field(receiver, name.text);
        };
        let arguments = self.arguments(group, Some(&receiver.types));
        if let Some(value) = self.own_method(&receiver.types, name, &arguments) {
            return value;
        }
        self.foreign_method_step(&receiver, name, &arguments);
        let origin = self.follow(&receiver, name.text, &arguments);
        let mut types = result_types(receiver.types, name.text, &arguments);
        if !generics.is_empty() {
            let named = self.package.types_in(generics, self.scope);
            self.derive(&named, name.at);
            if name.is("parse") {
                self.refer_to_members(&named, "from_str", name.at);
            }
            types.merge(&named);
        }
        Value { types, origin }
    }

    fn field(&self, owner: Value, name: &str) -> Value {
        if name == "await" {
            return owner;
        }
        let mut owners = owner.types.local.iter();
        match owners.find_map(|&id| self.package.field(id, None, name)) {
            Some(types) => types.into(),
            None if name.starts_with(char::is_numeric) => owner.types.into(),
            None => Value::unknown(),
        }
    }

    /// Follows the call into the package. There is a value if it is surely the package's method.
    fn own_method(&mut self, receiver: &Types, name: &Token, arguments: &[Value]) -> Option<Value> {
        if !self.package.has_member_named(name.text) {
            return None;
        }
        let count = Some(arguments.len());
        let mut results = Vec::new();
        let mut is_open = receiver.unknown;
        for &id in &receiver.local {
            let mut methods = self.package.members(id, name.text);
            methods.retain(|&method| self.package.method_arguments(method) == count);
            if self.package.types[id].kind != TypeKind::Trait {
                is_open |= methods.is_empty() && !self.package.members(id, "deref").is_empty();
                for method in methods {
                    self.own_call_step(method, arguments, name.at);
                    results.push(self.invoke(method, name.at));
                }
            } else if let Some(&declared) = methods.first() {
                self.dispatch(name.text, Receivers::Implementing(id), count, name.at);
                results.push(self.package.return_types(declared).into());
            } else {
                // It may be a supertrait's.
                is_open = true;
            }
        }
        if !results.is_empty() {
            return Some(Value::any_of(results));
        }
        let receivers = if is_open { Receivers::Any } else { Receivers::Extended };
        self.dispatch(name.text, receivers, count, name.at);
        None
    }

    /// Applies a foreign method to paths, children and stdin, and gives the origin of its result.
    fn follow(&mut self, receiver: &Value, method: &str, arguments: &[Value]) -> Origin {
        match (receiver.origin, method, arguments) {
            (Origin::Child(child), "current_dir", [directory]) => {
                self.body.findings.retain(|finding| finding.at != child);
                self.opens(directory);
            }
            (Origin::Child(child), "spawn" | "output" | "status" | "exec", []) => {
                self.launch(child);
            }
            (_, "current_dir", [_]) => self.body.directs_a_child = true,
            (Origin::Opener, "open" | "create", [path]) => {
                self.opens(path);
                // For `OpenOptions`, `create` only sets an option.
                return Origin::Opener;
            }
            (Origin::Child(_) | Origin::Opener, ..) => return receiver.origin,
            (Origin::Stdin, "by_ref" | "chain" | "lock" | "take", _) => return Origin::Stdin,
            (_, _, []) if hazard::touches_disk(method) => self.opens(receiver),
            _ => {}
        }
        Origin::Other
    }

    /// A child that is started here, and that no other function has seen, has no directory.
    fn launch(&mut self, child: usize) {
        let mut findings = self.body.findings.iter_mut();
        if let Some(finding) = findings.find(|finding| finding.at == child) {
            finding.escapes = self.lent.contains(&child);
        }
    }
}

/// A foreign method is taken to return what its receiver holds, unless it is known to map.
fn result_types(mut receiver: Types, method: &str, arguments: &[Value]) -> Types {
    match method {
        "map" | "map_or" | "map_or_else" | "and_then" | "filter_map" | "find_map" | "flat_map"
        | "then" | "then_some" | "fold" | "with" | "spawn" => receiver = Types::default(),
        "zip" | "chain" | "or" | "or_else" | "unwrap_or" | "unwrap_or_else" | "get_or_init"
        | "or_insert" | "or_insert_with" => {}
        _ => return receiver,
    }
    for argument in arguments {
        receiver.merge(&argument.types);
    }
    receiver
}
