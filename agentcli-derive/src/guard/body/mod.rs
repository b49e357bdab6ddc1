//! Scans one function body, or one rule of a macro, for its [`BodyFacts`].
//!
//! The [`Scanner`] is a recursive descent parser that builds no tree. Each `scan_` method takes
//! some syntax from a cursor, records what it finds, and returns what is known of the value. The
//! methods are grouped by the syntax that they handle:
//!
//! | File | Syntax |
//! |---|---|
//! | `statements` | Blocks, `let` and assignment |
//! | `control` | `if`, `match`, loops and closures |
//! | `expressions` | Operators, literals and suffixes |
//! | `calls` | Paths, calls and struct literals |
//! | `foreign` | Calls of other crates' functions and methods, where the hazards are |
//! | `methods` | Fields and method calls |
//! | `patterns` | Patterns and parameters |
//! | `macros`, `splice` | Macro calls |
//! | `steps` | The calls that matter for the check of stdin |

mod calls;
mod control;
mod expressions;
mod facts;
mod foreign;
mod macro_rules;
mod macros;
mod methods;
mod patterns;
mod reachable;
mod splice;
mod statements;
mod steps;
mod timeline;
mod value;

use self::facts::Reference;
pub(crate) use self::facts::{BodyFacts, Finding};
pub(crate) use self::reachable::{MacroRule, Reachable};
pub(crate) use self::timeline::{StepAction, Timeline, TimelineStep, returns_or_exits};
use self::value::ExprValue;
use super::hazard::Hazard;
use super::index::{Function, Id, PackageIndex, Receivers, Scope, TypeSet, UnresolvedCall};
use super::source::Excerpt;

pub(crate) fn scan_function(package: &mut PackageIndex, id: Id<Function>) -> BodyFacts {
    let function = package.functions[id].clone();
    let mut scanner = Scanner::new(package, &function.body, function.scope);
    if let Some(parameters) = &function.parameters {
        scanner.bind_parameters(&parameters.inner_tokens());
    }
    scanner.scan_statements(&function.body.tokens());
    scanner.facts
}

pub(crate) fn scan_macro_rule(package: &mut PackageIndex, rule: MacroRule) -> BodyFacts {
    let definition = package.macros[rule.definition].rules.clone();
    let transcriber = definition.inner_tokens()[rule.transcriber_index];
    let scope = package.add_macro_rule_scope(rule.definition, rule.call_site);
    let mut scanner = Scanner::new(package, &definition, scope);
    scanner.scan_block(&transcriber);
    scanner.facts
}

/// Walks the tokens of a body in order. It accepts anything, since macro input need not be Rust.
struct Scanner<'p, 's> {
    /// Scanning adds to the index the items that are declared inside the body.
    package: &'p mut PackageIndex,
    /// The code that the tokens come from.
    code: &'s Excerpt,
    scope: Id<Scope>,
    /// The variables in scope, innermost last.
    variables: Vec<Variable<'s>>,
    /// The types for a closure's parameters that have no annotation. In `a.map(|b| ..)`, `b` is
    /// taken to have the types of `a`.
    closure_parameter_types: TypeSet,
    /// The offset of each `Command::new` whose value was passed to a function.
    commands_passed_on: Vec<usize>,
    depth: usize,
    facts: BodyFacts,
}

struct Variable<'s> {
    name: &'s str,
    value: ExprValue,
}

impl<'p, 's> Scanner<'p, 's> {
    fn new(package: &'p mut PackageIndex, code: &'s Excerpt, scope: Id<Scope>) -> Self {
        Self {
            package,
            code,
            scope,
            variables: Vec::new(),
            closure_parameter_types: TypeSet::unknown(),
            commands_passed_on: Vec::new(),
            depth: 0,
            facts: BodyFacts::default(),
        }
    }

    /// Runs `scan`, and then forgets the variables and items that it declared.
    fn scoped<T>(&mut self, scan: impl FnOnce(&mut Self) -> T) -> T {
        let outer_variables = self.variables.len();
        let outer_scope = self.scope;
        let result = scan(self);
        self.variables.truncate(outer_variables);
        self.scope = outer_scope;
        result
    }

    fn variable(&mut self, name: &str) -> Option<&mut ExprValue> {
        let variable = self.variables.iter_mut().rfind(|variable| variable.name == name)?;
        Some(&mut variable.value)
    }

    fn refer_to(&mut self, target: Reachable, offset: usize) {
        self.facts.references.push(Reference { target, offset });
    }

    /// Refers to the functions called `name` of each of `types`.
    fn refer_to_members(&mut self, types: &TypeSet, name: &str, offset: usize) {
        for &id in &types.local {
            for function in self.package.members(id, name) {
                self.refer_to(Reachable::Function(function), offset);
            }
        }
    }

    /// Records that a value of each of `types` may be made by code that the guard cannot see. This
    /// is assumed wherever a body names a type for inference, as in `from_str::<Config>(..)`.
    fn refer_to_derived(&mut self, types: &TypeSet, offset: usize) {
        for &id in &types.local {
            self.refer_to(Reachable::Derived(id), offset);
        }
    }

    fn refer_to_unresolved_call(
        &mut self,
        name: &str,
        receivers: Receivers,
        argument_count: Option<usize>,
        offset: usize,
    ) {
        if self.package.has_member_named(name) {
            let call = UnresolvedCall { name: name.to_owned(), receivers, argument_count };
            self.refer_to(Reachable::UnresolvedCall(call), offset);
        }
    }

    /// Records a hazard. A token gets one finding, even if it resolves in several ways.
    fn add_finding(&mut self, hazard: Hazard, offset: usize, culprit: &str) {
        if self.facts.findings.iter().any(|finding| finding.offset == offset) {
            return;
        }
        self.facts.findings.push(Finding {
            hazard,
            offset,
            culprit: culprit.to_owned(),
            may_get_directory_elsewhere: hazard == Hazard::Command,
        });
    }
}
