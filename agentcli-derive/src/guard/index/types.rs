//! Works out which of the package's types a written type stands for.

use super::PackageIndex;
use super::definitions::{Definition, Function, Scope, ScopedCode, TypeDef};
use super::resolve::Namespace;
use super::table::Id;
use crate::guard::source::{Cursor, Token};

/// How many aliases, bounds and brackets one type may lead into. Circular ones reach this limit.
const MAX_STEPS: usize = 64;

/// The package's types that a value is or holds.
///
/// Wrappers are ignored, so `Guard`, `&Guard` and `Result<Vec<Guard>>` give the same set. The
/// default, empty set describes a value that is known to be wholly foreign.
#[derive(Clone, Default)]
pub(crate) struct TypeSet {
    pub(crate) local: Vec<Id<TypeDef>>,
    /// The value may have any other type as well.
    pub(crate) is_unknown: bool,
    /// The value is or holds an `agentcli::App`.
    pub(crate) has_app: bool,
}

impl TypeSet {
    pub(crate) fn unknown() -> Self {
        Self { is_unknown: true, ..Self::default() }
    }

    pub(crate) fn insert(&mut self, id: Id<TypeDef>) {
        if !self.local.contains(&id) {
            self.local.push(id);
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        for &id in &other.local {
            self.insert(id);
        }
        self.is_unknown |= other.is_unknown;
        self.has_app |= other.has_app;
    }

    /// Whether the set has some of the package's types, and the value can have no other.
    pub(crate) fn is_known_local(&self) -> bool {
        !self.local.is_empty() && !self.is_unknown
    }
}

impl PackageIndex {
    /// The types that the tokens of a written type mention.
    pub(crate) fn types_in(&self, written: &[Token], scope: Id<Scope>) -> TypeSet {
        let mut steps_left = MAX_STEPS;
        self.collect_types(written, scope, &mut steps_left)
    }

    pub(crate) fn return_types(&self, function: Id<Function>) -> TypeSet {
        let Function { return_type, scope, .. } = &self.functions[function];
        self.types_in(&return_type.tokens(), *scope)
    }

    /// Whether any parameter of `function` is an `impl Read`, a `StdinLock` or the like.
    pub(crate) fn takes_a_reader(&self, function: Id<Function>) -> bool {
        let Function { parameters: Some(parameters), scope, .. } = &self.functions[function] else {
            return false;
        };
        let is_generic_reader = |token: &Token| {
            self.resolve(*scope, &[token.text], Namespace::Type).iter().any(has_reader_bound)
        };
        parameters.inner_tokens().iter().any(|token| is_reader(token) || is_generic_reader(token))
    }

    fn collect_types(
        &self,
        written: &[Token],
        scope: Id<Scope>,
        steps_left: &mut usize,
    ) -> TypeSet {
        if *steps_left == 0 {
            return TypeSet::unknown();
        }
        *steps_left -= 1;

        let mut types = TypeSet::default();
        let mut cursor = Cursor::new(written);
        while let Some(token) = cursor.peek() {
            if !cursor.next_is_path() {
                if token.is_group() {
                    types.merge(&self.collect_types(&token.inner(), scope, steps_left));
                }
                cursor.advance();
                continue;
            }

            let path = cursor.take_path();
            let definitions = self.resolve(scope, &path.segments, Namespace::Type);
            let is_placeholder = path.name().starts_with(['_', '$']);
            types.is_unknown |= definitions.is_empty() || is_placeholder;
            for definition in definitions {
                match definition {
                    Definition::Type(id) => {
                        types.insert(id);
                        // A type's own methods hide those of its generic arguments, so these are
                        // skipped. But a dependency's wrapper must not hide the package's types.
                        if !self.is_dependency_type(id, scope) {
                            cursor.take_generics();
                        }
                    }
                    Definition::Alias(ScopedCode { code, scope }) => {
                        types.merge(&self.collect_types(&code.tokens(), scope, steps_left));
                    }
                    Definition::GenericParameter(ScopedCode { code, scope }) => {
                        let bounds = code.tokens();
                        let traits = self.collect_types(&bounds, scope, steps_left);
                        types.is_unknown |= traits.local.is_empty() && !has_path_bound(&bounds);
                        types.merge(&traits);
                    }
                    Definition::Foreign(path) => types.has_app |= path == "agentcli::App",
                    _ => types.is_unknown = true,
                }
            }
        }
        types
    }
}

fn is_reader(token: &Token) -> bool {
    token.text.ends_with("Read") || token.is("StdinLock")
}

fn has_reader_bound(definition: &Definition) -> bool {
    match definition {
        Definition::GenericParameter(bounds) => bounds.code.tokens().iter().any(is_reader),
        _ => false,
    }
}

/// Whether the bounds are like `AsRef<Path>`, so that any method called on the value is a path's.
fn has_path_bound(bounds: &[Token]) -> bool {
    bounds.iter().any(|token| token.text.ends_with("Path") || token.text.ends_with("PathBuf"))
}
