//! Scans the expressions that start with a path: variables, function values, calls and struct
//! literals.
//!
//! Naming a function counts as reaching it, since a function value may be called anywhere.

use super::Scanner;
use super::expressions::ExprPosition;
use super::foreign::PathUse;
use super::macro_rules::is_metavariable;
use super::reachable::Reachable;
use super::value::{ExprValue, Tracked};
use crate::guard::index::{
    Definition, Function, Id, Namespace, Receivers, TypeDef, TypeKind, TypeSet,
};
use crate::guard::source::{Cursor, Token, TokenKind, WrittenPath};

impl<'s> Scanner<'_, 's> {
    pub(super) fn scan_path_expression(
        &mut self,
        cursor: &mut Cursor<'_, 's>,
        position: ExprPosition,
    ) -> ExprValue {
        let path = cursor.take_path();
        match (&path.segments[..], cursor.remaining) {
            (_, [bang, input, after @ ..]) if bang.is("!") && input.is_group() => {
                cursor.remaining = after;
                return self.scan_macro_call(&path, input);
            }
            (_, [fields, after @ ..])
                if fields.kind == TokenKind::Braces && position != ExprPosition::Condition =>
            {
                cursor.remaining = after;
                return self.scan_struct_literal(&path, fields);
            }
            ([name], [equals, after @ ..]) if equals.is("=") => {
                cursor.remaining = after;
                self.scan_assignment(name, cursor);
                return ExprValue::default();
            }
            // The name is a field's, in a struct literal or in a macro's input.
            ([_], [colon, after @ ..]) if colon.is(":") => {
                cursor.remaining = after;
                return self.scan_expression(cursor, ExprPosition::Nested);
            }
            ([name], _) => {
                if let Some(value) = self.variable(name) {
                    return value.clone();
                }
            }
            _ => {}
        }
        let definitions = self.package.resolve(self.scope, &path.segments, Namespace::Value);
        self.scan_call(&path, definitions, cursor)
    }

    /// Scans `<Type>::name` or `<Type as Trait>::name`, and the call that may follow.
    pub(super) fn scan_qualified_path(&mut self, cursor: &mut Cursor<'_, 's>) -> ExprValue {
        let mut qualifier = Cursor::new(cursor.take_generics());
        let self_type = qualifier.take_type_until(|token| token.is("as"));
        let trait_name =
            if qualifier.eat("as") { Some(qualifier.take_path().name()) } else { None };
        cursor.eat("::");
        let member = cursor.take_path();

        let mut definitions = Vec::new();
        for id in self.package.types_in(self_type, self.scope).local {
            definitions.extend(self.qualified_member(id, trait_name, member.name()));
        }
        if !definitions.is_empty() {
            return self.scan_call(&member, definitions, cursor);
        }

        // The type is none of the package's, so the expression is read as `Type::name`.
        let mut path = Cursor::new(self_type).take_path();
        path.segments.extend(member.segments);
        path.offsets.extend(member.offsets);
        let definitions = self.package.resolve(self.scope, &path.segments, Namespace::Value);
        self.scan_call(&path, definitions, cursor)
    }

    /// What `<Type as Trait>::name` stands for. If no impl of the trait defines `name`, any member
    /// of that name counts.
    fn qualified_member(
        &self,
        id: Id<TypeDef>,
        trait_name: Option<&str>,
        name: &str,
    ) -> Vec<Definition> {
        if let Some(trait_name) = trait_name {
            let functions = self.package.trait_members(id, trait_name, name);
            if !functions.is_empty() {
                return functions.into_iter().map(Definition::Function).collect();
            }
        }
        vec![Definition::Member(id, name.to_owned())]
    }

    /// Uses a path that is not in the body's text, because a macro puts it together.
    pub(super) fn use_spliced_path(&mut self, path: &WrittenPath) {
        let usage = PathUse { path, parentheses: None, arguments: &[] };
        for definition in self.package.resolve(self.scope, &path.segments, Namespace::Value) {
            self.use_definition(definition, &usage);
        }
    }

    /// Scans the arguments in `group`, and returns their values.
    pub(super) fn scan_arguments(&mut self, group: &Token<'s>) -> Vec<ExprValue> {
        self.scan_method_arguments(group, TypeSet::unknown())
    }

    /// Like [`Self::scan_arguments`]. The parameters of a closure among the arguments are taken to
    /// have the `receiver`'s types.
    pub(super) fn scan_method_arguments(
        &mut self,
        group: &Token<'s>,
        receiver: TypeSet,
    ) -> Vec<ExprValue> {
        let outer_types = std::mem::replace(&mut self.closure_parameter_types, receiver);
        let arguments = self.scan_sequence(&group.inner());
        self.closure_parameter_types = outer_types;

        for argument in &arguments {
            if let Tracked::Command { offset } = argument.tracked {
                self.commands_passed_on.push(offset);
            }
        }
        arguments
    }

    /// Scans the arguments after `path`, if it has any, and uses each of its `definitions`.
    fn scan_call(
        &mut self,
        path: &WrittenPath<'s>,
        definitions: Vec<Definition>,
        cursor: &mut Cursor<'_, 's>,
    ) -> ExprValue {
        let parentheses = cursor.eat_kind(TokenKind::Parens);
        let arguments = match parentheses {
            Some(group) => self.scan_arguments(group),
            None => Vec::new(),
        };
        let generic_types = self.package.types_in(&path.generics, self.scope);
        self.refer_to_derived(&generic_types, path.name_offset());

        // In `T::name` or `$type::name`, only the caller knows which type is meant.
        let starts_with_metavariable =
            matches!(path.segments[..], [first, _, ..] if is_metavariable(first));
        let mut result = ExprValue::default();
        if definitions.is_empty() || starts_with_metavariable {
            self.refer_to_unresolved_call(path.name(), Receivers::Any, None, path.name_offset());
            result = ExprValue::unknown();
        }

        let usage = PathUse { path, parentheses, arguments: &arguments };
        for definition in definitions {
            let value = self.use_definition(definition, &usage);
            result.types.merge(&value.types);
            if result.tracked == Tracked::Nothing {
                result.tracked = value.tracked;
            }
        }
        result
    }

    fn use_definition(&mut self, definition: Definition, usage: &PathUse) -> ExprValue {
        match definition {
            Definition::Function(function) => self.use_local_function(function, usage),
            Definition::Foreign(function) => self.use_foreign_function(&function, usage),
            Definition::Member(id, name) => self.use_associated_item(id, &name, usage),
            other => self.construct(&other, usage.path.name_offset()).into(),
        }
    }

    fn use_local_function(&mut self, function: Id<Function>, usage: &PathUse) -> ExprValue {
        let offset = usage.path.name_offset();
        if usage.parentheses.is_some() {
            self.add_local_call_steps(function, usage.arguments, offset);
        }
        self.refer_to(Reachable::Function(function), offset);
        self.package.return_types(function).into()
    }

    /// Uses `Type::name`, which is a function, a variant, or something that a derive supplies.
    fn use_associated_item(&mut self, id: Id<TypeDef>, name: &str, usage: &PathUse) -> ExprValue {
        let offset = usage.path.name_offset();
        if self.package.types[id].kind == TypeKind::Trait {
            self.refer_to_unresolved_call(name, Receivers::Implementing(id), None, offset);
            return ExprValue::unknown();
        }

        let mut results = Vec::new();
        for function in self.package.members(id, name) {
            results.push(self.use_local_function(function, usage));
        }
        if !results.is_empty() {
            return ExprValue::any_of(results);
        }

        // A function that no impl of the type has must come from a blanket impl or from a derive.
        let is_variant = name.starts_with(char::is_uppercase);
        if !is_variant {
            self.refer_to_unresolved_call(name, Receivers::WithoutOwnMethod, None, offset);
            self.refer_to(Reachable::Derived(id), offset);
        }
        self.construct(&Definition::Type(id), offset).into()
    }

    fn scan_struct_literal(&mut self, path: &WrittenPath, fields: &Token<'s>) -> ExprValue {
        self.scan_arguments(fields);
        let mut types = TypeSet::default();
        for definition in self.package.resolve(self.scope, &path.segments, Namespace::Type) {
            types.merge(&self.construct(&definition, path.name_offset()));
        }
        types.into()
    }

    /// Records that a value of a type, or of a variant's enum, is made. Returns the value's types.
    fn construct(&mut self, definition: &Definition, offset: usize) -> TypeSet {
        let mut types = TypeSet::default();
        match definition {
            Definition::Type(id) | Definition::Member(id, _) => {
                self.refer_to(Reachable::Constructed(*id), offset);
                types.insert(*id);
            }
            Definition::Alias(aliased) => {
                for definition in self.package.resolve_type(aliased) {
                    types.merge(&self.construct(&definition, offset));
                }
            }
            _ => {}
        }
        types
    }
}
