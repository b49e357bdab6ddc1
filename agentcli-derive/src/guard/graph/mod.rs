//! What leads to what. Each body is read once, when it is first reached, and kept for the
//! package's other commands.

pub(super) mod cache;
pub(super) mod routes;

use std::{collections::HashMap, sync::Arc};

use crate::guard::{
    body::{BodyFacts, Reference, Target},
    graph::routes::Routes,
    index::{Function, Id, Package, Table},
    source::{Source, Token},
};

pub(crate) struct Graph {
    pub(crate) package: Package,
    pub(crate) nodes: Table<Node>,
    ids: HashMap<Target, Id<Node>>,
    routes: Option<Routes>,
    /// By word. Many commands ask about the same few.
    mentions: HashMap<String, Mentions>,
}

#[derive(Default)]
struct Mentions {
    /// How many of the package's functions were looked at.
    searched: usize,
    bodies: Vec<Arc<BodyFacts>>,
}

pub(crate) struct Node {
    pub(crate) target: Target,
    /// Where its code is, if it has any.
    pub(crate) source: Option<Arc<Source>>,
    /// It is in a `#[agentcli::command]` impl.
    pub(crate) in_command: bool,
    body: Option<Arc<BodyFacts>>,
    edges: Option<Arc<[Edge]>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) to: Id<Node>,
    /// The offset in the source of the node that it leaves.
    pub(crate) at: usize,
    /// It counts only once this node is reached as well.
    pub(crate) needs: Option<Id<Node>>,
}

impl Graph {
    pub(crate) fn new(package: Package) -> Self {
        Self {
            package,
            nodes: Table::default(),
            ids: HashMap::new(),
            routes: None,
            mentions: HashMap::new(),
        }
    }

    pub(crate) fn node(&mut self, target: &Target) -> Id<Node> {
        if let Some(&id) = self.ids.get(target) {
            return id;
        }
        let package = &self.package;
        let (code, owner) = match *target {
            Target::Function(id) => {
                (Some(&package.functions[id].body), package.functions[id].owner)
            }
            Target::Expansion(id, ..) => (Some(&package.macros[id].rules), None),
            _ => (None, None),
        };
        let id = self.nodes.add(Node {
            target: target.clone(),
            source: code.map(|code| Arc::clone(&code.source)),
            in_command: owner.is_some_and(|owner| package.impls[owner].is_command),
            body: None,
            edges: None,
        });
        self.ids.insert(target.clone(), id);
        id
    }

    /// What a message calls it, if it has code.
    pub(crate) fn name_of(&self, id: Id<Node>) -> Option<String> {
        let package = &self.package;
        match self.nodes[id].target {
            Target::Function(id) => Some(match package.owner_name(id) {
                Some(owner) => format!("{owner}::{}", package.functions[id].name),
                None => package.functions[id].name.clone(),
            }),
            Target::Expansion(id, ..) => Some(format!("{}!", package.macros[id].name)),
            _ => None,
        }
    }

    /// Whether its code is in a path dependency.
    pub(crate) fn is_in_dependency(&self, id: Id<Node>) -> bool {
        let scope = match self.nodes[id].target {
            Target::Function(function) => self.package.functions[function].scope,
            Target::Expansion(definition, ..) => self.package.macros[definition].scope,
            _ => return false,
        };
        self.package.scopes[scope].in_dependency
    }

    pub(crate) fn edges(&mut self, id: Id<Node>) -> Arc<[Edge]> {
        if let Some(edges) = &self.nodes[id].edges {
            return Arc::clone(edges);
        }
        let mut edges = Vec::new();
        for reference in &self.body(id).references {
            edges.push(Edge { to: self.node(&reference.target), at: reference.at, needs: None });
        }
        for (target, needs) in self.implied_by(&self.nodes[id].target) {
            let to = self.node(&target);
            let needs = needs.map(|needs| self.node(&needs));
            edges.push(Edge { to, at: 0, needs });
        }
        Arc::clone(self.nodes[id].edges.insert(edges.into()))
    }

    /// Where a target without code leads, each with its condition.
    fn implied_by(&self, target: &Target) -> Vec<(Target, Option<Target>)> {
        let (id, targets): (_, Vec<_>) = match target {
            Target::Function(_) | Target::Expansion(..) | Target::Present(_) => return Vec::new(),
            Target::Dispatch(call) => {
                let candidates = self.package.candidates(call).into_iter();
                return candidates
                    .map(|(method, on)| (Target::Function(method), on.map(Target::Present)))
                    .collect();
            }
            &Target::Built(id) => {
                let methods = self.package.implicit_methods(id).into_iter();
                (id, methods.map(Target::Function).collect())
            }
            &Target::Derived(id) => {
                let fields = self.package.field_types(id).into_iter();
                (id, fields.map(Target::Derived).collect())
            }
        };
        let targets = targets.into_iter().chain([Target::Present(id)]);
        targets.map(|target| (target, None)).collect()
    }

    pub(crate) fn function_body(&mut self, function: Id<Function>) -> Arc<BodyFacts> {
        let id = self.node(&Target::Function(function));
        self.body(id)
    }

    /// The bodies of the functions that mention `word`, nested ones included.
    pub(crate) fn bodies_with(&mut self, word: &str) -> Vec<Arc<BodyFacts>> {
        let mut mentions = self.mentions.remove(word).unwrap_or_default();
        while let Some(function) = self.package.functions.ids_from(mentions.searched).next() {
            mentions.searched += 1;
            if self.package.functions[function].body.mentions(word) {
                mentions.bodies.push(self.function_body(function));
            }
        }
        let bodies = mentions.bodies.clone();
        self.mentions.insert(word.to_owned(), mentions);
        bodies
    }

    /// Whether any code of the package may name a function.
    pub(crate) fn may_be_called(&mut self, function: Id<Function>) -> bool {
        let name = self.package.functions[function].name.clone();
        let arguments = self.package.method_arguments(function);
        let names_it = |reference: &Reference| match &reference.target {
            Target::Function(id) => *id == function,
            // The receiver's type is only a guess, so it rules nothing out.
            Target::Dispatch(call) => {
                call.name == name && (call.arguments.is_none() || call.arguments == arguments)
            }
            _ => false,
        };
        if self.bodies_with(&name).iter().any(|body| body.references.iter().any(names_it)) {
            return true;
        }
        // A macro's receiver is known only where it is called.
        let uses = [format!(".{name}("), format!("::{name}")];
        let macros = &self.package.macros;
        macros.ids().any(|id| uses.iter().any(|text| macros[id].rules.mentions(text)))
    }

    pub(crate) fn routes(&mut self) -> &Routes {
        let routes = self.routes.take().unwrap_or_else(|| Routes::of(self));
        self.routes.insert(routes)
    }

    pub(crate) fn body(&mut self, id: Id<Node>) -> Arc<BodyFacts> {
        let Self { package, nodes, .. } = self;
        let Node { target, body, .. } = &mut nodes[id];
        Arc::clone(body.get_or_insert_with(|| {
            Arc::new(match *target {
                Target::Function(function) => BodyFacts::of_function(package, function),
                Target::Expansion(id, index, scope) => {
                    let rules = &package.macros[id].rules;
                    let tokens: Vec<_> = rules.tokens().iter().flat_map(Token::inner).collect();
                    let rule = rules.covering(&tokens[index..=index]);
                    let inside = package.add_rule_scope(id, scope);
                    BodyFacts::of_rule(package, &rule, inside)
                }
                _ => BodyFacts::default(),
            })
        }))
    }
}
