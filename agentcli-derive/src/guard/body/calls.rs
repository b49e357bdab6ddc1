//! Paths in expressions: variables, function values, calls and struct literals.

use super::{Origin, Scanner, Target, Value, expressions::Position, splice::is_variable};
use crate::guard::{
    hazard::{self, Hazard},
    index::{Definition, Dispatch, Function, Id, Namespace, Receivers, Type, TypeKind, Types},
    source::{Cursor, Kind, Path, Token},
};

/// A path where it is used. Naming a function counts as calling it.
struct Use<'a, 's> {
    path: &'a Path<'s>,
    /// The parentheses of the call, if it is one.
    call: Option<&'a Token<'s>>,
    arguments: &'a [Value],
}

impl<'s> Scanner<'_, 's> {
    /// An expression that starts with a path.
    pub(super) fn named(&mut self, cursor: &mut Cursor<'_, 's>, position: Position) -> Value {
        let path = cursor.path();
        match (cursor.rest, &path.segments[..]) {
            ([bang, input, rest @ ..], _) if bang.is("!") && input.is_group() => {
                cursor.rest = rest;
                return self.macro_call(&path, input);
            }
            ([fields, rest @ ..], _)
                if fields.kind == Kind::Braces && position != Position::Condition =>
            {
                cursor.rest = rest;
                return self.struct_literal(&path, fields);
            }
            ([equals, rest @ ..], [name]) if equals.is("=") => {
                cursor.rest = rest;
                self.assignment(name, cursor);
                return Value::default();
            }
            // A field's name, in a struct literal or a macro's input.
            ([colon, rest @ ..], [_]) if colon.is(":") => {
                cursor.rest = rest;
                return self.expression(cursor, Position::Value);
            }
            (_, [name]) => {
                if let Some((_, local)) = self.locals.iter().rfind(|local| local.0 == *name) {
                    return local.clone();
                }
            }
            _ => {}
        }
        let definitions = self.package.resolve(self.scope, &path.segments, Namespace::Value);
        self.call(&path, definitions, cursor)
    }

    /// A path that a macro puts together.
    pub(super) fn mention(&mut self, path: &Path) {
        let usage = Use { path, call: None, arguments: &[] };
        for definition in self.package.resolve(self.scope, &path.segments, Namespace::Value) {
            self.use_definition(definition, &usage);
        }
    }

    /// `<Type>::name` or `<Type as Trait>::name`.
    pub(super) fn qualified(&mut self, cursor: &mut Cursor<'_, 's>) -> Value {
        let mut qualifier = Cursor::new(cursor.generics());
        let self_type = qualifier.type_until(|token| token.is("as"));
        let trait_name = qualifier.eat("as").then(|| qualifier.path().name());
        cursor.eat("::");
        let mut path = cursor.path();
        let mut definitions = Vec::new();
        for id in self.package.types_in(self_type, self.scope).local {
            let exact = trait_name.map(|of| self.package.trait_members(id, of, path.name()));
            match exact.filter(|exact| !exact.is_empty()) {
                Some(exact) => definitions.extend(exact.into_iter().map(Definition::Function)),
                None => definitions.push(Definition::Member(id, path.name().to_owned())),
            }
        }
        if definitions.is_empty() {
            let mut whole = Cursor::new(self_type).path();
            whole.segments.append(&mut path.segments);
            whole.offsets.append(&mut path.offsets);
            definitions = self.package.resolve(self.scope, &whole.segments, Namespace::Value);
            path = whole;
        }
        self.call(&path, definitions, cursor)
    }

    /// The values in a group. `receiver` is what the parameters of closures among them get.
    pub(super) fn arguments(&mut self, group: &Token<'s>, receiver: Option<&Types>) -> Vec<Value> {
        let input = receiver.cloned().unwrap_or_else(Types::unknown);
        let outer = std::mem::replace(&mut self.closure_input, input);
        let arguments = self.sequence(&group.inner());
        self.closure_input = outer;
        for argument in &arguments {
            if let Origin::Child(child) = argument.origin {
                self.lent.push(child);
            }
        }
        arguments
    }

    fn call(
        &mut self,
        path: &Path<'s>,
        definitions: Vec<Definition>,
        cursor: &mut Cursor<'_, 's>,
    ) -> Value {
        let call = cursor.eat_kind(Kind::Parens);
        let arguments = call.map(|group| self.arguments(group, None));
        let usage = Use { path, call, arguments: arguments.as_deref().unwrap_or_default() };
        let generics = self.package.types_in(&path.generics, self.scope);
        self.derive(&generics, path.at());
        let mut result = Value::default();
        if definitions.is_empty() || path.segments.len() > 1 && is_variable(path.segments[0]) {
            // `T::name`, where only the caller knows `T`.
            self.dispatch(path.name(), Receivers::Any, None, path.at());
            result = Value::unknown();
        }
        for definition in definitions {
            let value = self.use_definition(definition, &usage);
            result.types.merge(&value.types);
            if result.origin == Origin::Other {
                result.origin = value.origin;
            }
        }
        result
    }

    fn use_definition(&mut self, definition: Definition, usage: &Use) -> Value {
        let at = usage.path.at();
        match definition {
            Definition::Function(function) => self.use_function(function, usage),
            Definition::Foreign(function) => self.foreign(&function, usage),
            Definition::Member(id, name) => self.associated(id, &name, usage),
            other => self.build(&other, at).into(),
        }
    }

    fn use_function(&mut self, function: Id<Function>, usage: &Use) -> Value {
        if usage.call.is_some() {
            self.own_call_step(function, usage.arguments, usage.path.at());
        }
        self.invoke(function, usage.path.at())
    }

    /// A call of one of the package's functions.
    pub(super) fn invoke(&mut self, function: Id<Function>, at: usize) -> Value {
        self.refer(Target::Function(function), at);
        self.package.return_types(function).into()
    }

    pub(super) fn dispatch(
        &mut self,
        name: &str,
        receivers: Receivers,
        arguments: Option<usize>,
        at: usize,
    ) {
        if self.package.has_member_named(name) {
            let call = Dispatch { name: name.to_owned(), receivers, arguments };
            self.refer(Target::Dispatch(call), at);
        }
    }

    /// `Type::name`: a function, a variant, or something that a derive supplies.
    fn associated(&mut self, id: Id<Type>, name: &str, usage: &Use) -> Value {
        let at = usage.path.at();
        if self.package.types[id].kind == TypeKind::Trait {
            self.dispatch(name, Receivers::Implementing(id), None, at);
            return Value::unknown();
        }
        let functions = self.package.members(id, name);
        if !functions.is_empty() {
            let calls = functions.into_iter();
            return Value::any_of(calls.map(|id| self.use_function(id, usage)));
        }
        if !name.starts_with(char::is_uppercase) {
            self.dispatch(name, Receivers::Extended, None, at);
            self.refer(Target::Derived(id), at);
        }
        self.build(&Definition::Type(id), at).into()
    }

    fn struct_literal(&mut self, path: &Path, fields: &Token<'s>) -> Value {
        self.arguments(fields, None);
        let mut types = Types::default();
        for definition in self.package.resolve(self.scope, &path.segments, Namespace::Type) {
            types.merge(&self.build(&definition, path.at()));
        }
        types.into()
    }

    /// A value of the type, or of the variant's enum, is made.
    fn build(&mut self, definition: &Definition, at: usize) -> Types {
        let mut types = Types::default();
        match definition {
            Definition::Type(id) | Definition::Member(id, _) => {
                self.refer(Target::Built(*id), at);
                types.local.push(*id);
            }
            Definition::Alias(written) => {
                for head in self.package.heads(written) {
                    types.merge(&self.build(&head, at));
                }
            }
            _ => {}
        }
        types
    }

    /// A function of another crate, by its full path.
    fn foreign(&mut self, function: &str, usage: &Use) -> Value {
        let Use { path, arguments, .. } = *usage;
        match Hazard::of(function) {
            Some(Hazard::Command) => {
                let at = *path.offsets.iter().nth_back(1).unwrap_or(&path.at());
                self.find(Hazard::Command, at, function);
                return Origin::Child(at).into();
            }
            Some(hazard) => self.find(hazard, path.at(), function),
            None => {}
        }
        self.foreign_call_step(function, arguments, path.at());
        if function == "agentcli::App::new" {
            self.body.app_roots.extend(self.package.types_in(&path.generics, self.scope).local);
            return Types { app: true, ..Types::default() }.into();
        }
        if hazard::reads_variable(function)
            && let Some([name]) = usage.call.map(Token::inner).as_deref()
            && name.string() == Some("PWD")
        {
            self.find(Hazard::CurrentDir, name.at, "$PWD");
        }
        for &index in hazard::path_arguments(function) {
            if let Some(argument) = arguments.get(index) {
                self.opens(argument);
            }
        }
        foreign_result(function, arguments)
    }
}

fn foreign_result(function: &str, arguments: &[Value]) -> Value {
    let mut segments = function.rsplit("::");
    let name = segments.next().unwrap_or_default();
    let parent = segments.next().unwrap_or_default();
    match (parent, name, arguments) {
        ("", "Some" | "Ok", [inner]) | ("Cow", _, [inner]) => inner.clone(),
        (_, "new" | "from", [inner]) if is_wrapper(parent) => inner.clone(),
        ("", "None" | "Err", _) => Value::default(),
        _ if hazard::is_stdin(function) => Value { origin: Origin::Stdin, ..Value::unknown() },
        // A `BufReader`, a decoder or the like.
        (_, "new" | "with_capacity", [.., inner]) if inner.is_stdin() => {
            Value::any_of(arguments.iter().cloned())
        }
        _ if hazard::builds_opener(function) => Origin::Opener.into(),
        // The constructor of a type that holds none of the package's.
        _ if parent.starts_with(char::is_uppercase) && !is_generic(parent) => {
            Value::any_of(arguments.iter().cloned()).types.into()
        }
        _ => Value::unknown(),
    }
}

/// Whether a foreign type stands for the value that it is made from.
fn is_wrapper(name: &str) -> bool {
    const PATHS: [&str; 4] = ["Path", "PathBuf", "Utf8Path", "Utf8PathBuf"];
    PATHS.contains(&name) || matches!(name, "Box" | "Rc" | "Arc" | "String" | "OsStr" | "OsString")
}

/// Whether a foreign type or trait is, going by its name, one that can hold or make any type.
fn is_generic(name: &str) -> bool {
    const ENDINGS: [&str; 14] = [
        "Vec", "Map", "Set", "Deque", "List", "Heap", "Queue", "Cell", "Lock", "Mutex", "Box",
        "Rc", "Arc", "Default",
    ];
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}
