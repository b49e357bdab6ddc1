//! Name resolution: from a path in a scope to what it stands for.
//!
//! A path can have several answers, as every `cfg` alternative counts and a glob of another
//! crate may or may not supply a name.

use super::{Binding, Definition, Function, Id, Macro, Meaning, Package, Scope, Snippet};
use crate::guard::source::Cursor;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Namespace {
    Type,
    Value,
    Macro,
}

impl Namespace {
    fn holds(self, definition: &Definition) -> bool {
        match definition {
            Definition::Foreign(_) => true,
            Definition::Macro(_) => self == Self::Macro,
            Definition::Function(_) => self == Self::Value,
            Definition::Module(_) | Definition::Parameter(_) => self == Self::Type,
            Definition::Type(_) | Definition::Member(..) | Definition::Alias(_) => {
                self != Self::Macro
            }
        }
    }
}

impl Package {
    pub(crate) fn resolve(
        &self,
        scope: Id<Scope>,
        path: &[&str],
        ns: Namespace,
    ) -> Vec<Definition> {
        Resolver::new(self).path(scope, path, ns)
    }

    /// The `main` of the crate itself, which is the first that is no dependency.
    pub(crate) fn main(&self) -> Option<Id<Function>> {
        let root = self.scopes.ids().find(|&scope| !self.scopes[scope].in_dependency)?;
        match self.resolve(root, &["main"], Namespace::Value).first()? {
            Definition::Function(main) => Some(*main),
            _ => None,
        }
    }

    /// What a type stands for once references, generic arguments and aliases are stripped.
    pub(crate) fn heads(&self, written: &Snippet) -> Vec<Definition> {
        Resolver::new(self).heads(written)
    }

    /// The package's macros that `path!` may call.
    pub(crate) fn resolve_macro(&self, scope: Id<Scope>, path: &[&str]) -> Vec<Id<Macro>> {
        if self.macros.len() == 0 {
            return Vec::new();
        }
        let mut found = Vec::new();
        for definition in self.resolve(scope, path, Namespace::Macro) {
            match definition {
                Definition::Macro(id) => found.push(id),
                Definition::Foreign(name) => found.extend(self.textual_macros(scope, &name)),
                _ => {}
            }
        }
        found
    }

    /// A macro needs no import in the modules below it, nor anywhere after `#[macro_use]`.
    fn textual_macros(&self, scope: Id<Scope>, name: &str) -> Vec<Id<Macro>> {
        let ids = self.macros.ids();
        let mut named: Vec<_> = ids.filter(|&id| self.macros[id].name == name).collect();
        let defines = |scope| named.iter().any(|&id| self.macros[id].scope == scope);
        match self.ancestors(scope).find(|&scope| defines(scope)) {
            Some(nearest) => named.retain(|&id| self.macros[id].scope == nearest),
            None => named.retain(|&id| {
                let Macro { scope: home, is_exported, .. } = self.macros[id];
                self.scopes[home].module_name.is_some()
                    && (is_exported || self.crate_root(home) == self.crate_root(scope))
            }),
        }
        named
    }

    /// Connects what was added from the given scope and impl onwards.
    pub(super) fn link(&mut self, first_scope: usize, first_impl: usize) {
        // Twice, since one glob's path can start with a name that another supplies.
        for _ in 0..2 {
            for scope in self.scopes.ids_from(first_scope) {
                for index in 0..self.scopes[scope].globs.len() {
                    self.scopes[scope].globs[index].targets.clear();
                    let path = borrowed(&self.scopes[scope].globs[index].path);
                    let mut targets = self.resolve(scope, &path, Namespace::Type);
                    // Guesses built on other globs would multiply with each further glob.
                    targets.retain(|target| !matches!(target, Definition::Foreign(_)));
                    if targets.is_empty() {
                        targets = Resolver::certain(self).path(scope, &path, Namespace::Type);
                    }
                    self.scopes[scope].globs[index].targets = targets;
                }
            }
        }
        for id in self.impls.ids_from(first_impl) {
            self.link_impl(id);
        }
    }
}

pub(super) fn borrowed(path: &[String]) -> Vec<&str> {
    path.iter().map(String::as_str).collect()
}

/// Imports and aliases that one lookup may follow. Only circular ones, which do not compile,
/// come near it.
const FUEL: usize = 256;

struct Resolver<'p> {
    package: &'p Package,
    /// The imports being followed: `use log::log` must not find itself.
    following: Vec<&'p Binding>,
    fuel: usize,
    guessing: bool,
}

/// The outcome of looking for one name in one scope.
#[derive(Default)]
struct Lookup {
    found: Vec<Definition>,
    /// What globs of other crates would make of the name.
    guesses: Vec<Definition>,
}

impl<'p> Resolver<'p> {
    fn new(package: &'p Package) -> Self {
        Self { package, following: Vec::new(), fuel: FUEL, guessing: true }
    }

    fn certain(package: &'p Package) -> Self {
        let guessing = false;
        Self { guessing, ..Self::new(package) }
    }

    fn path(&mut self, scope: Id<Scope>, path: &[&str], ns: Namespace) -> Vec<Definition> {
        let namespace_before = |rest: &[&str]| if rest.is_empty() { ns } else { Namespace::Type };
        let package = self.package;
        let module = |scope| vec![Definition::Module(scope)];
        let (mut current, mut rest) = match path {
            [] => return Vec::new(),
            ["::", name, rest @ ..] => (self.other_crate(scope, name, Namespace::Type), rest),
            ["crate", rest @ ..] => (module(package.crate_root(scope)), rest),
            ["$crate", rest @ ..] => {
                let root = package.scopes[scope].macro_crate;
                (module(root.unwrap_or_else(|| package.crate_root(scope))), rest)
            }
            ["self", rest @ ..] => (module(self.module_of(scope)), rest),
            ["super", ..] => (module(self.module_of(scope)), path),
            [name, rest @ ..] => (self.lexical(scope, name, namespace_before(rest)), rest),
        };
        while let [name, after @ ..] = rest {
            let mut next = Vec::new();
            for parent in current {
                self.child(parent, name, namespace_before(after), &mut next);
            }
            // A name with two meanings doubles the answers each time that it comes up.
            next.truncate(FUEL);
            (current, rest) = (next, after);
        }
        current
    }

    fn module_of(&self, scope: Id<Scope>) -> Id<Scope> {
        let mut scopes = self.package.ancestors(scope);
        let module = scopes.find(|&scope| self.package.scopes[scope].module_name.is_some());
        module.unwrap_or(scope)
    }

    fn child(&mut self, parent: Definition, name: &str, ns: Namespace, out: &mut Vec<Definition>) {
        match parent {
            Definition::Module(module) if name == "super" => {
                let outer = self.package.scopes[module].parent;
                out.extend(outer.map(|scope| Definition::Module(self.module_of(scope))));
            }
            Definition::Module(module) => {
                let Lookup { found, guesses } = self.in_scope(module, name, ns);
                out.extend(if found.is_empty() { guesses } else { found });
            }
            Definition::Foreign(mut path) => {
                path.push_str("::");
                path.push_str(name);
                out.push(Definition::Foreign(path));
            }
            Definition::Type(id) => out.push(Definition::Member(id, name.to_owned())),
            Definition::Alias(written) | Definition::Parameter(written) => {
                for head in self.heads(&written) {
                    if !matches!(head, Definition::Parameter(_)) {
                        self.child(head, name, ns, out);
                    }
                }
            }
            Definition::Function(_) | Definition::Macro(_) | Definition::Member(..) => {}
        }
    }

    /// A path's first name: in the enclosing blocks, then the module, then among crates.
    fn lexical(&mut self, from: Id<Scope>, name: &str, ns: Namespace) -> Vec<Definition> {
        let mut all = Vec::new();
        let mut next = Some(from);
        while let Some(scope) = next {
            let Lookup { found, guesses } = self.in_scope(scope, name, ns);
            if !found.is_empty() {
                all.extend(found);
                return all;
            }
            all.extend(guesses);
            let scope = &self.package.scopes[scope];
            next = scope.parent.filter(|_| scope.module_name.is_none());
        }
        all.extend(self.other_crate(from, name, ns));
        all
    }

    fn other_crate(&mut self, from: Id<Scope>, name: &str, ns: Namespace) -> Vec<Definition> {
        let crates = self.package.crates.get(&self.package.crate_root(from));
        let found = self.meanings(crates.and_then(|crates| crates.get(name)), from, ns, true);
        if found.is_empty() { vec![Definition::Foreign(name.to_owned())] } else { found }
    }

    /// A scope's own names, and failing those the names that its globs lead to.
    fn in_scope(&mut self, origin: Id<Scope>, name: &str, ns: Namespace) -> Lookup {
        let package = self.package;
        let mut lookup = Lookup::default();
        let mut queue = vec![origin];
        let mut done = 0;
        while let Some(&id) = queue.get(done) {
            done += 1;
            let scope = &package.scopes[id];
            let bindings = scope.names.get(name);
            if bindings.is_none() && scope.globs.is_empty() {
                continue;
            }
            let sees_private = package.ancestors(origin).any(|outer| outer == id);
            let own = self.meanings(bindings, id, ns, sees_private);
            if !own.is_empty() {
                lookup.found.extend(own);
                continue;
            }
            let globs = scope.globs.iter();
            let visible = globs.filter(|glob| glob.public || sees_private);
            for target in visible.flat_map(|glob| &glob.targets) {
                match target {
                    Definition::Module(module) if !queue.contains(module) => queue.push(*module),
                    Definition::Foreign(_) if self.guessing => {
                        self.child(target.clone(), name, ns, &mut lookup.guesses);
                    }
                    Definition::Type(id) if package.has_variant(*id, name) => {
                        self.child(target.clone(), name, ns, &mut lookup.found);
                    }
                    _ => {}
                }
            }
        }
        lookup
    }

    fn meanings(
        &mut self,
        bindings: Option<&'p Vec<Binding>>,
        scope: Id<Scope>,
        ns: Namespace,
        sees_private: bool,
    ) -> Vec<Definition> {
        let mut found = Vec::new();
        let Some(bindings) = bindings else {
            return found;
        };
        for binding in bindings {
            match &binding.meaning {
                _ if !binding.public && !sees_private => {}
                Meaning::Is(definition) if ns.holds(definition) => found.push(definition.clone()),
                Meaning::Import(path) if !self.is_following(binding) && self.spend() => {
                    self.following.push(binding);
                    found.extend(self.path(scope, &borrowed(path), ns));
                    self.following.pop();
                }
                _ => {}
            }
        }
        found
    }

    fn is_following(&self, binding: &Binding) -> bool {
        let mut following = self.following.iter();
        following.any(|&other| std::ptr::eq(other, binding))
    }

    fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }

    fn heads(&mut self, written: &Snippet) -> Vec<Definition> {
        let mut heads = Vec::new();
        let tokens = written.code.tokens();
        let mut cursor = Cursor::new(&tokens);
        while cursor.peek().is_some() && self.spend() {
            cursor.type_until(|token| token.is_name() || token.is("::"));
            let path = cursor.path();
            for definition in self.path(written.scope, &path.segments, Namespace::Type) {
                match definition {
                    Definition::Alias(aliased) => heads.extend(self.heads(&aliased)),
                    other => heads.push(other),
                }
            }
        }
        heads
    }
}
