//! Reads one body: what it names, what it does wrong, and in which order it acts.

mod calls;
mod control;
mod expressions;
mod macros;
mod methods;
mod patterns;
mod splice;
mod steps;
mod timeline;
mod value;

use super::{
    hazard::Hazard,
    index::{Dispatch, Function, Id, Macro, Package, Scope, Type, Types},
    source::{Cursor, Excerpt},
};
pub(crate) use timeline::{Action, Step, Timeline, leaves};
use value::{Origin, Value};

#[derive(Default)]
pub(crate) struct BodyFacts {
    pub(crate) references: Vec<Reference>,
    pub(crate) findings: Vec<Finding>,
    /// It sets the directory of a `Command` that may have been made elsewhere.
    pub(crate) directs_a_child: bool,
    /// The types that it gives to `App::new`.
    pub(crate) app_roots: Vec<Id<Type>>,
    pub(crate) sets_in_process: bool,
    pub(crate) timeline: Timeline,
}

pub(crate) struct Reference {
    pub(crate) target: Target,
    pub(crate) at: usize,
}

/// Something of the package that a body can lead to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Target {
    Function(Id<Function>),
    /// One rule of a macro, whose names resolve where it is called.
    Expansion(Id<Macro>, usize, Id<Scope>),
    Dispatch(Dispatch),
    /// A value is made here, so its `Drop` and the like will run.
    Built(Id<Type>),
    /// A value comes from a derive, and with it values of its fields' types.
    Derived(Id<Type>),
    /// A value exists, so a call on an unknown receiver may be a call on it.
    Present(Id<Type>),
}

#[derive(Clone)]
pub(crate) struct Finding {
    pub(crate) hazard: Hazard,
    pub(crate) at: usize,
    /// The function or literal, as a message names it.
    pub(crate) culprit: String,
    /// A `Command` that leaves the body, and may get its directory elsewhere.
    pub(crate) escapes: bool,
}

impl BodyFacts {
    pub(crate) fn of_function(package: &mut Package, id: Id<Function>) -> Self {
        let function = package.functions[id].clone();
        let mut scanner = Scanner::new(package, &function.body, function.scope);
        if let Some(parameters) = &function.parameters {
            scanner.bind_parameters(&parameters.tokens());
        }
        scanner.statements(&function.body.tokens());
        scanner.body
    }

    pub(crate) fn of_rule(package: &mut Package, rule: &Excerpt, inside: Id<Scope>) -> Self {
        let mut scanner = Scanner::new(package, rule, inside);
        if let Some(rule) = rule.tokens().first() {
            scanner.block(rule);
        }
        scanner.body
    }
}

/// Walks the tokens of a body in order. It accepts anything, as macro input need not be Rust.
struct Scanner<'p, 's> {
    package: &'p mut Package,
    code: &'s Excerpt,
    scope: Id<Scope>,
    /// Variables in scope, innermost last.
    locals: Vec<(&'s str, Value)>,
    /// What the parameters of a closure are, going by the method that it is passed to.
    closure_input: Types,
    /// The children that were handed to a function.
    lent: Vec<usize>,
    depth: usize,
    body: BodyFacts,
}

impl<'p, 's> Scanner<'p, 's> {
    fn new(package: &'p mut Package, code: &'s Excerpt, scope: Id<Scope>) -> Self {
        Self {
            package,
            code,
            scope,
            locals: Vec::new(),
            closure_input: Types::unknown(),
            lent: Vec::new(),
            depth: 0,
            body: BodyFacts::default(),
        }
    }

    fn refer(&mut self, target: Target, at: usize) {
        self.body.references.push(Reference { target, at });
    }

    fn find(&mut self, hazard: Hazard, at: usize, culprit: &str) {
        if !self.body.findings.iter().any(|finding| finding.at == at) {
            self.body.findings.push(Finding {
                hazard,
                at,
                culprit: culprit.to_owned(),
                escapes: hazard == Hazard::Command,
            });
        }
    }

    /// The system resolves this path against the process's directory.
    fn opens(&mut self, path: &Value) {
        if let Origin::RelativeLiteral(at) = path.origin {
            self.find(Hazard::RelativePath, at, self.code.source.token_at(at));
        }
    }

    /// Runs `read`, then forgets the variables that it declared.
    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let (locals, scope) = (self.locals.len(), self.scope);
        let result = read(self);
        self.locals.truncate(locals);
        self.scope = scope;
        result
    }

    /// Takes the attributes that come next; true if they rule out what follows.
    fn sees_disabled(&self, cursor: &mut Cursor) -> bool {
        super::source::Attributes::take(cursor, self.package.tests).disabled
    }
}
