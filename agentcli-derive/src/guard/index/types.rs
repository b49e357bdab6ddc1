//! What the syntax tells of a value's type.

use super::{
    Definition, Function, Id, Namespace, Package, Scope, Snippet, Type, TypeKind,
    items::take_visibility,
};
use crate::guard::source::{Attributes, Cursor, Kind, Mark, Token, split, split_types};

/// The package's types that a value is or holds. Wrappers are ignored, so that `Guard`,
/// `&Guard` and `Result<Vec<Guard>>` are all the same; the default is a foreign type.
#[derive(Clone, Default)]
pub(crate) struct Types {
    pub(crate) local: Vec<Id<Type>>,
    /// It may be any other type as well.
    pub(crate) unknown: bool,
    /// It is or holds an `agentcli::App`.
    pub(crate) app: bool,
}

impl Types {
    pub(crate) fn unknown() -> Self {
        let unknown = true;
        Self { unknown, ..Self::default() }
    }

    pub(crate) fn of(id: Id<Type>) -> Self {
        let local = vec![id];
        Self { local, ..Self::default() }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for id in &other.local {
            if !self.local.contains(id) {
                self.local.push(*id);
            }
        }
        self.unknown |= other.unknown;
        self.app |= other.app;
    }
}

/// A struct, or one variant of an enum.
#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) marks: Vec<Mark>,
    pub(crate) fields: Vec<Field>,
}

#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) marks: Vec<Mark>,
    pub(crate) types: Types,
}

/// Steps into aliases, bounds and brackets that one type may take; circular ones use them up.
const FUEL: usize = 64;

impl Package {
    /// The types that a written type mentions.
    pub(crate) fn types_in(&self, written: &[Token], scope: Id<Scope>) -> Types {
        self.collect_types(written, scope, &mut { FUEL })
    }

    pub(crate) fn types_of(&self, written: &Snippet) -> Types {
        self.types_in(&written.code.tokens(), written.scope)
    }

    pub(crate) fn return_types(&self, function: Id<Function>) -> Types {
        let Function { returns, scope, .. } = &self.functions[function];
        self.types_in(&returns.tokens(), *scope)
    }

    /// Whether a parameter is an `impl Read`, a `StdinLock` or the like.
    pub(crate) fn takes_a_reader(&self, function: Id<Function>) -> bool {
        let Function { parameters: Some(parameters), scope, .. } = &self.functions[function] else {
            return false;
        };
        let is_reader = |token: &Token| token.text.ends_with("Read") || token.is("StdinLock");
        let is_bound_to_read = |definition: &Definition| match definition {
            Definition::Parameter(bounds) => bounds.code.tokens().iter().any(is_reader),
            _ => false,
        };
        parameters.tokens().iter().flat_map(Token::inner).any(|token| {
            is_reader(&token)
                || self.resolve(*scope, &[token.text], Namespace::Type).iter().any(is_bound_to_read)
        })
    }

    fn collect_types(&self, written: &[Token], scope: Id<Scope>, fuel: &mut usize) -> Types {
        let Some(left) = fuel.checked_sub(1) else {
            return Types::unknown();
        };
        *fuel = left;
        let mut types = Types::default();
        let mut cursor = Cursor::new(written);
        while let Some(token) = cursor.peek() {
            if !cursor.sees_path() {
                if token.is_group() {
                    types.merge(&self.collect_types(&token.inner(), scope, fuel));
                }
                cursor.advance();
                continue;
            }
            let path = cursor.path();
            let definitions = self.resolve(scope, &path.segments, Namespace::Type);
            types.unknown |= definitions.is_empty() || path.name().starts_with(['_', '$']);
            for definition in definitions {
                match definition {
                    Definition::Type(id) => {
                        types.merge(&Types::of(id));
                        // Its own methods hide those of its arguments, but a dependency's type
                        // must not hide the package's.
                        if !self.is_from_dependency(id, scope) {
                            cursor.generics();
                        }
                    }
                    Definition::Alias(Snippet { code, scope }) => {
                        types.merge(&self.collect_types(&code.tokens(), scope, fuel));
                    }
                    Definition::Parameter(Snippet { code, scope }) => {
                        let bounds = self.collect_types(&code.tokens(), scope, fuel);
                        types.unknown |=
                            bounds.local.is_empty() && !stands_for_a_path(&code.tokens());
                        types.merge(&bounds);
                    }
                    Definition::Foreign(path) => types.app |= path == "agentcli::App",
                    _ => types.unknown = true,
                }
            }
        }
        types
    }

    pub(crate) fn has_variant(&self, id: Id<Type>, name: &str) -> bool {
        self.types[id].kind == TypeKind::Enum && self.fields_of(id, Some(name)).is_some()
    }

    /// The types of a field, named or numbered, of a struct or of one variant of an enum.
    pub(crate) fn field(&self, id: Id<Type>, variant: Option<&str>, name: &str) -> Option<Types> {
        let group = self.fields_of(id, variant)?;
        let fields = group.inner();
        split_types(&fields).enumerate().find_map(|(index, mut field)| {
            Attributes::take(&mut field, self.tests);
            take_visibility(&mut field);
            let matches = match group.kind {
                Kind::Braces => field.eat(name) && field.eat(":"),
                _ => name.parse() == Ok(index),
            };
            matches.then(|| self.types_in(field.rest, self.types[id].contents.scope))
        })
    }

    /// The types of all fields of all variants.
    pub(crate) fn field_types(&self, id: Id<Type>) -> Vec<Id<Type>> {
        let mut types = Types::default();
        for field in self.cases(id).iter().flat_map(|case| &case.fields) {
            types.merge(&field.types);
        }
        types.local
    }

    /// The variants of an enum; a struct is one case.
    pub(crate) fn cases(&self, id: Id<Type>) -> Vec<Case> {
        let Type { kind, contents: Snippet { code, scope }, .. } = &self.types[id];
        let case = |marks, group: Option<&Token>| {
            let tokens = group.map(Token::inner).unwrap_or_default();
            let fields = split_types(&tokens).map(|mut field| {
                let marks = Attributes::take(&mut field, self.tests).marks;
                take_visibility(&mut field);
                if matches!(field.rest, [_, colon, ..] if colon.is(":")) {
                    field.advance();
                }
                Field { marks, types: self.types_in(field.rest, *scope) }
            });
            Case { marks, fields: fields.collect() }
        };
        let contents = code.tokens();
        if *kind != TypeKind::Enum {
            return vec![case(Vec::new(), contents.first())];
        }
        let variants: Vec<_> = contents.iter().flat_map(Token::inner).collect();
        let cases = split(&variants).map(|mut variant| {
            let marks = Attributes::take(&mut variant, self.tests).marks;
            case(marks, variant.rest.get(1))
        });
        cases.collect()
    }

    /// The group that holds the fields; for a unit variant, its name.
    fn fields_of(&self, id: Id<Type>, variant: Option<&str>) -> Option<Token<'_>> {
        let Type { kind, contents, .. } = &self.types[id];
        let contents = *contents.code.tokens().first()?;
        if *kind != TypeKind::Enum {
            return Some(contents);
        }
        split(&contents.inner()).find_map(|mut part| {
            Attributes::take(&mut part, self.tests);
            let name = part.advance().filter(|name| Some(name.text) == variant)?;
            Some(*part.peek().unwrap_or(name))
        })
    }
}

/// Whether bounds are like `AsRef<Path>`, so that the methods called on the value are a path's.
fn stands_for_a_path(bounds: &[Token]) -> bool {
    bounds.iter().any(|token| token.text.ends_with("Path") || token.text.ends_with("PathBuf"))
}
