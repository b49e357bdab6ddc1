//! What follows a dot: fields and method calls.

use super::{Origin, Scanner, Sink, Value};
use crate::guard::{
    hazard,
    package::{Receivers, TypeKind, Types},
    text::{Cursor, Kind, Token},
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
        let origin = self.follow(&receiver, name.text, &arguments);
        let is_trimmed = is_trimmed(&receiver, name.text, &arguments);
        let mut types = result_types(receiver.types, name.text, &arguments);
        if !generics.is_empty() {
            let named = self.package.types_in(generics, self.scope);
            self.derive(&named, name.at);
            if name.is("parse") {
                self.refer_to_members(&named, "from_str", name.at);
            }
            types.merge(&named);
        }
        Value { types, origin, is_trimmed }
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
                let calls = methods.into_iter();
                results.extend(calls.map(|method| self.invoke(method, arguments, 1, name.at)));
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

    /// Applies a foreign method to paths and children, and gives the origin of its result.
    fn follow(&mut self, receiver: &Value, method: &str, arguments: &[Value]) -> Origin {
        if only_reads_text(method) {
            self.shown(receiver);
        } else if matches!(method, "arg" | "args") {
            // A child starts a relative path from its own directory.
            self.shown_arguments(arguments);
        }
        match (receiver.origin, method, arguments) {
            (Origin::Child(child), "current_dir", [directory]) => {
                self.withdraw_finding(child);
                self.flow(directory, Sink::Disk);
            }
            (Origin::Child(child), "spawn" | "output" | "status" | "exec", []) => {
                self.launch(child);
            }
            (_, "current_dir", [_]) => self.body.directs_a_child = true,
            (Origin::Opener, "open" | "create", [path]) if path.origin.may_be_relative() => {
                self.flow(path, Sink::Disk);
            }
            (Origin::Child(_) | Origin::Opener, ..) => return receiver.origin,
            (origin, "is_absolute" | "is_relative" | "has_root" | "components", []) => {
                self.examined.push(origin)
            }
            (_, _, []) if hazard::touches_disk(method) => self.flow(receiver, Sink::Disk),
            (_, "eq" | "ne" | "cmp", [other]) => {
                self.used_as_text(receiver);
                self.used_as_text(other);
            }
            (_, "resolve" | "starts_with" | "ends_with" | "strip_prefix" | "contains", [other]) => {
                self.used_as_text(other);
            }
            (_, "push", [tail]) if receiver.types.path => self.used_as_text(tail),
            (origin, "join", [tail]) => {
                self.used_as_text(tail);
                return origin;
            }
            (_, "unwrap_or" | "unwrap_or_else" | "map_or" | "map_or_else", [fallback, ..]) => {
                self.end_loan(fallback);
                if receiver.types.path && method.starts_with("unwrap") {
                    self.made_path(fallback);
                }
                return self.either(vec![receiver.clone(), fallback.clone()]).origin;
            }
            (origin, ..) if keeps_the_path(method) => return origin,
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

/// Whether a method of `Path` only shows it or asks about its spelling.
fn only_reads_text(method: &str) -> bool {
    matches!(
        method,
        "components"
            | "contains"
            | "display"
            | "ends_with"
            | "extension"
            | "file_name"
            | "is_absolute"
            | "is_relative"
            | "starts_with"
            | "to_str"
            | "to_string_lossy"
    )
}

/// Whether the result is what is left of a path.
fn is_trimmed(receiver: &Value, method: &str, arguments: &[Value]) -> bool {
    match (method, arguments) {
        ("parent", []) => true,
        // `str` has this method too, and there the prefix is mostly a literal.
        ("strip_prefix", [prefix]) => {
            receiver.types.path
                || prefix.types.path
                || !matches!(prefix.origin, Origin::Start { .. })
        }
        ("ok" | "map" | "filter" | "unwrap_or" | "unwrap_or_else", _) => receiver.is_trimmed,
        _ => receiver.is_trimmed && keeps_the_path(method),
    }
}

/// Whether the result starts as the receiver does.
fn keeps_the_path(method: &str) -> bool {
    matches!(
        method,
        "as_os_str"
            | "as_path"
            | "as_ref"
            | "as_str"
            | "clone"
            | "expect"
            | "into"
            | "into_iter"
            | "iter"
            | "parent"
            | "to_owned"
            | "to_path_buf"
            | "to_string"
            | "unwrap"
            | "with_extension"
            | "with_file_name"
    )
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
