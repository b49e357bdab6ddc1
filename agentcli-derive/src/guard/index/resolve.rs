//! Resolves a path in a scope to what it stands for.
//!
//! A path can have several answers. Every `cfg` alternative counts, and a glob import from a
//! foreign crate may or may not supply a name. A name that is found nowhere is taken to be foreign.

use super::PackageIndex;
use super::definitions::{Binding, Definition, Function, MacroDef, Referent, Scope, ScopedCode};
use super::items::Visibility;
use super::table::Id;
use crate::guard::source::Cursor;

/// How many imports and aliases one lookup may follow. Only circular ones, which do not compile,
/// come near this limit.
const MAX_STEPS: usize = 256;

/// How many answers a path may have. A name with two bindings doubles the number each time that it
/// occurs in a path.
const MAX_ANSWERS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    fn contains(self, definition: &Definition) -> bool {
        match definition {
            Definition::Foreign(_) => true,
            Definition::Macro(_) => self == Self::Macro,
            Definition::Function(_) => self == Self::Value,
            Definition::Module(_) | Definition::GenericParameter(_) => self == Self::Type,
            // The name of a type or a variant may also be its constructor.
            Definition::Type(_) | Definition::Member(..) | Definition::Alias(_) => {
                self != Self::Macro
            }
        }
    }

    /// The namespace of a segment that `later_segments` follow, in a path of this namespace.
    fn for_segment_before(self, later_segments: &[&str]) -> Self {
        if later_segments.is_empty() { self } else { Self::Type }
    }
}

impl PackageIndex {
    pub(crate) fn resolve(
        &self,
        scope: Id<Scope>,
        path: &[&str],
        namespace: Namespace,
    ) -> Vec<Definition> {
        Resolver::new(self).resolve_path(scope, path, namespace)
    }

    /// Like [`Self::resolve`], but a glob import from a foreign crate supplies no names.
    pub(super) fn resolve_without_guessing(
        &self,
        scope: Id<Scope>,
        path: &[&str],
        namespace: Namespace,
    ) -> Vec<Definition> {
        let mut resolver = Resolver { guesses_at_foreign_globs: false, ..Resolver::new(self) };
        resolver.resolve_path(scope, path, namespace)
    }

    /// What a written type stands for, once references, generic arguments and aliases are stripped.
    pub(crate) fn resolve_type(&self, written: &ScopedCode) -> Vec<Definition> {
        Resolver::new(self).resolve_type(written)
    }

    /// The package's macros that `path!` may call.
    pub(crate) fn resolve_macro(&self, scope: Id<Scope>, path: &[&str]) -> Vec<Id<MacroDef>> {
        let mut macros = Vec::new();
        if self.macros.is_empty() {
            return macros;
        }
        for definition in self.resolve(scope, path, Namespace::Macro) {
            match definition {
                Definition::Macro(id) => macros.push(id),
                Definition::Foreign(name) => macros.extend(self.unimported_macros(scope, &name)),
                _ => {}
            }
        }
        macros
    }

    /// The macros called `name` that `scope` may see without an import.
    fn unimported_macros(&self, scope: Id<Scope>, name: &str) -> Vec<Id<MacroDef>> {
        let mut macros: Vec<_> =
            self.macros.ids().filter(|&id| self.macros[id].name == name).collect();

        // A macro is visible in all the modules below its definition.
        for ancestor in self.ancestors(scope) {
            let is_defined_there = |id: &Id<MacroDef>| self.macros[*id].scope == ancestor;
            if macros.iter().any(is_defined_there) {
                macros.retain(is_defined_there);
                return macros;
            }
        }

        // `#[macro_use]` can bring in a macro from any other module.
        macros.retain(|&id| {
            let definition = &self.macros[id];
            let is_in_module = self.scopes[definition.scope].module_name.is_some();
            let is_in_same_crate = self.crate_root(definition.scope) == self.crate_root(scope);
            is_in_module && (definition.is_exported || is_in_same_crate)
        });
        macros
    }

    /// The `main` function of the crate itself.
    pub(crate) fn main_function(&self) -> Option<Id<Function>> {
        // The crate itself is loaded directly after the dependencies.
        let root = self.scopes.ids().find(|&scope| !self.scopes[scope].is_in_dependency)?;
        match self.resolve(root, &["main"], Namespace::Value).first()? {
            Definition::Function(main) => Some(*main),
            _ => None,
        }
    }
}

pub(super) fn as_strs(path: &[String]) -> Vec<&str> {
    path.iter().map(String::as_str).collect()
}

/// The state of one lookup.
struct Resolver<'p> {
    package: &'p PackageIndex,
    /// The imports that are being followed. Without this, `use log::log` would find itself.
    open_imports: Vec<&'p Binding>,
    steps_left: usize,
    guesses_at_foreign_globs: bool,
}

/// The outcome of looking for one name in one scope.
#[derive(Default)]
struct ScopeLookup {
    found: Vec<Definition>,
    /// What the name would be if a glob import from a foreign crate supplied it.
    guesses: Vec<Definition>,
}

/// Which of a scope's names a lookup can see.
#[derive(Clone, Copy)]
enum Access {
    All,
    NotPrivate,
}

impl Access {
    fn can_see(self, visibility: Visibility) -> bool {
        matches!(self, Self::All) || !visibility.is_private()
    }
}

impl<'p> Resolver<'p> {
    fn new(package: &'p PackageIndex) -> Self {
        Self {
            package,
            open_imports: Vec::new(),
            steps_left: MAX_STEPS,
            guesses_at_foreign_globs: true,
        }
    }

    fn resolve_path(
        &mut self,
        scope: Id<Scope>,
        path: &[&str],
        namespace: Namespace,
    ) -> Vec<Definition> {
        let package = self.package;
        let module = |scope| vec![Definition::Module(scope)];
        let (mut answers, mut remaining) = match path {
            [] => return Vec::new(),
            ["::", name, after @ ..] => (self.find_crate(scope, name, Namespace::Type), after),
            ["crate", after @ ..] => (module(package.crate_root(scope)), after),
            ["$crate", after @ ..] => (module(package.dollar_crate(scope)), after),
            ["self", after @ ..] => (module(package.enclosing_module(scope)), after),
            ["super", ..] => (module(package.enclosing_module(scope)), path),
            [name, after @ ..] => {
                (self.find_first_segment(scope, name, namespace.for_segment_before(after)), after)
            }
        };

        while let [name, after @ ..] = remaining {
            let mut children = Vec::new();
            for parent in answers {
                self.find_child(parent, name, namespace.for_segment_before(after), &mut children);
            }
            children.truncate(MAX_ANSWERS);
            answers = children;
            remaining = after;
        }
        answers
    }

    /// Adds to `answers` what `parent::name` stands for.
    fn find_child(
        &mut self,
        parent: Definition,
        name: &str,
        namespace: Namespace,
        answers: &mut Vec<Definition>,
    ) {
        match parent {
            Definition::Module(module) if name == "super" => {
                if let Some(outer) = self.package.scopes[module].parent {
                    answers.push(Definition::Module(self.package.enclosing_module(outer)));
                }
            }
            Definition::Module(module) => {
                let ScopeLookup { found, guesses } = self.find_in_scope(module, name, namespace);
                answers.extend(if found.is_empty() { guesses } else { found });
            }
            Definition::Foreign(mut path) => {
                path.push_str("::");
                path.push_str(name);
                answers.push(Definition::Foreign(path));
            }
            Definition::Type(id) => answers.push(Definition::Member(id, name.to_owned())),
            Definition::Alias(written) | Definition::GenericParameter(written) => {
                for definition in self.resolve_type(&written) {
                    if !matches!(definition, Definition::GenericParameter(_)) {
                        self.find_child(definition, name, namespace, answers);
                    }
                }
            }
            Definition::Function(_) | Definition::Macro(_) | Definition::Member(..) => {}
        }
    }

    /// Looks for the first name of a path: in the enclosing blocks, then in the module, and then
    /// among the crates.
    fn find_first_segment(
        &mut self,
        start: Id<Scope>,
        name: &str,
        namespace: Namespace,
    ) -> Vec<Definition> {
        let mut answers = Vec::new();
        let mut scope = start;
        loop {
            let ScopeLookup { found, guesses } = self.find_in_scope(scope, name, namespace);
            if !found.is_empty() {
                answers.extend(found);
                return answers;
            }
            answers.extend(guesses);

            // A module does not see the names of the module around it.
            match self.package.scopes[scope] {
                Scope { module_name: None, parent: Some(parent), .. } => scope = parent,
                _ => break,
            }
        }
        answers.extend(self.find_crate(start, name, namespace));
        answers
    }

    fn find_crate(
        &mut self,
        scope: Id<Scope>,
        name: &str,
        namespace: Namespace,
    ) -> Vec<Definition> {
        let package = self.package;
        if let Some(prelude) = package.extern_preludes.get(&package.crate_root(scope))
            && let Some(bindings) = prelude.get(name)
        {
            let found = self.follow_bindings(bindings, scope, namespace, Access::All);
            if !found.is_empty() {
                return found;
            }
        }
        vec![Definition::Foreign(name.to_owned())]
    }

    /// Looks among the names of `start`, and then breadth first through its glob imports.
    fn find_in_scope(&mut self, start: Id<Scope>, name: &str, namespace: Namespace) -> ScopeLookup {
        let package = self.package;
        let mut lookup = ScopeLookup::default();
        // Scopes stay in the queue after their turn, so that none is searched twice.
        let mut queue = vec![start];
        let mut searched = 0;
        while let Some(&id) = queue.get(searched) {
            searched += 1;
            let scope = &package.scopes[id];
            let bindings = scope.names.get(name);
            if bindings.is_none() && scope.globs.is_empty() {
                continue;
            }
            let is_inside = package.ancestors(start).any(|ancestor| ancestor == id);
            let access = if is_inside { Access::All } else { Access::NotPrivate };

            // A scope's own names hide those of its globs.
            if let Some(bindings) = bindings {
                let found = self.follow_bindings(bindings, id, namespace, access);
                if !found.is_empty() {
                    lookup.found.extend(found);
                    continue;
                }
            }

            let globs = scope.globs.iter().filter(|glob| access.can_see(glob.visibility));
            for target in globs.flat_map(|glob| &glob.targets) {
                match target {
                    Definition::Module(module) if !queue.contains(module) => queue.push(*module),
                    Definition::Foreign(_) if self.guesses_at_foreign_globs => {
                        self.find_child(target.clone(), name, namespace, &mut lookup.guesses);
                    }
                    Definition::Type(id) if package.has_variant(*id, name) => {
                        self.find_child(target.clone(), name, namespace, &mut lookup.found);
                    }
                    _ => {}
                }
            }
        }
        lookup
    }

    /// What the bindings of one name in `scope` stand for.
    fn follow_bindings(
        &mut self,
        bindings: &'p [Binding],
        scope: Id<Scope>,
        namespace: Namespace,
        access: Access,
    ) -> Vec<Definition> {
        let mut found = Vec::new();
        for binding in bindings {
            if !access.can_see(binding.visibility) {
                continue;
            }
            match &binding.referent {
                Referent::Definition(definition) => {
                    if namespace.contains(definition) {
                        found.push(definition.clone());
                    }
                }
                Referent::Import(path) => {
                    if !self.is_open(binding) && self.take_step() {
                        self.open_imports.push(binding);
                        found.extend(self.resolve_path(scope, &as_strs(path), namespace));
                        self.open_imports.pop();
                    }
                }
            }
        }
        found
    }

    fn is_open(&self, import: &Binding) -> bool {
        self.open_imports.iter().any(|&open| std::ptr::eq(open, import))
    }

    /// Counts one step, and returns whether the lookup may go on.
    fn take_step(&mut self) -> bool {
        self.steps_left = self.steps_left.saturating_sub(1);
        self.steps_left > 0
    }

    /// Resolves each path in `written` that is outside all brackets, as in `dyn A<T> + B`.
    fn resolve_type(&mut self, written: &ScopedCode) -> Vec<Definition> {
        let mut answers = Vec::new();
        let tokens = written.code.tokens();
        let mut cursor = Cursor::new(&tokens);
        while !cursor.is_at_end() && self.take_step() {
            cursor.take_type_until(|token| token.is_name() || token.is("::"));
            let path = cursor.take_path();
            for definition in self.resolve_path(written.scope, &path.segments, Namespace::Type) {
                match definition {
                    Definition::Alias(aliased) => answers.extend(self.resolve_type(&aliased)),
                    other => answers.push(other),
                }
            }
        }
        answers
    }
}
